package site

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/rml/claim"
)

// A tally sums up the verdicts on one part of a book, which stands for one paper.
type tally struct {
	Title     string
	Groups    []kindCount
	Uncounted string // the cards that it leaves out, in words
}

// A kindCount counts the cards that are judged by one rule.
type kindCount struct {
	kind   claim.Kind
	Title  string
	Counts []count
}

// A count says how many cards have a verdict, and what the verdict means for them.
type count struct {
	Verdict claim.Verdict
	Meaning string
	N       int
}

const noCounterexample = "Cases agree and none contradicts. That is evidence, and not proof."

var (
	theorems = kindCount{claim.Theorem, "Stated formally", []count{
		{Verdict: claim.Holds, Meaning: noCounterexample},
		{Verdict: claim.Fails, Meaning: "A case meets all of its hypotheses, and contradicts it."},
	}}
	heuristics = kindCount{claim.Heuristic, "Argued in passing", []count{
		{Verdict: claim.Holds, Meaning: "Right in at least four cases of five."},
		{Verdict: claim.Conditional, Meaning: "Right in at least half of the cases."},
		{Verdict: claim.Fails, Meaning: "Wrong more often than right."},
	}}
	ownClaims = kindCount{claim.Ours, "", []count{
		{Verdict: claim.Holds, Meaning: noCounterexample},
		{
			Verdict: claim.Conditional,
			Meaning: "It has counterexamples, but holds under a condition or under one of its readings.",
		},
		{Verdict: claim.Fails, Meaning: "It has counterexamples that no stated condition rules out."},
	}}
)

// of returns the group with the cards counted. Beside the number that fail, it says how
// many more do by an error that is counted already.
func (g kindCount) of(cs cards) kindCount {
	g.Counts = slices.Clone(g.Counts)
	for i, n := range g.Counts {
		g.Counts[i].N = len(cs.where(func(c *card) bool { return c.Verdict == n.Verdict && !c.repeats() }))
	}
	for _, more := range some(len(cs.where((*card).repeats)), "more fails", "more fail") {
		g.Counts[len(g.Counts)-1].Meaning += " " + more + " by an error that is already counted."
	}
	return g
}

func (cs cards) where(keep func(*card) bool) cards {
	return slices.DeleteFunc(slices.Clone(cs), func(c *card) bool { return !keep(c) })
}

func (c *card) own() bool { return c.Kind == claim.Ours || c.Kind == "" }

// repeats reports whether a paper's claim fails by the error of another.
func (c *card) repeats() bool { return !c.own() && c.Original != nil }

// Tallies returns a tally for each part that has cards. A book that tests no paper has one
// tally, of its own claims.
func (s *site) Tallies() []tally {
	all := s.Ledger.Cards
	if len(all.where((*card).own)) == len(all) {
		return []tally{{Groups: []kindCount{ownClaims.of(all)}}}
	}
	var tallies []tally
	for _, p := range s.Parts {
		if len(p.Cards) > 0 {
			tallies = append(tallies, p.Cards.tally(p.Title))
		}
	}
	return tallies
}

// tally counts a paper's theorems and heuristics, and each error once.
func (cs cards) tally(title string) tally {
	t := tally{Title: title}
	for _, g := range []kindCount{theorems, heuristics} {
		ofKind := cs.where(func(c *card) bool { return c.Kind == g.kind })
		if len(ofKind.where((*card).repeats)) < len(ofKind) {
			t.Groups = append(t.Groups, g.of(ofKind))
		}
	}
	repeats := cs.where((*card).repeats)
	errata := cs.where(func(c *card) bool { return c.Kind == claim.Erratum && !c.repeats() })
	t.Uncounted = strings.Join(slices.Concat(
		some(len(errata), "slip of the pen", "slips of the pen"),
		some(len(repeats), "claim that repeats another’s error", "claims that repeat another’s error"),
		some(len(cs.where((*card).own)), "statement of our own", "statements of our own"),
	), "; ")
	return t
}

// some returns a number with its noun, or nothing for zero.
func some(n int, one, many string) []string {
	switch n {
	case 0:
		return nil
	case 1:
		return []string{"1 " + one}
	}
	return []string{fmt.Sprint(n, " ", many)}
}

// Badges returns those that the cards have, for the ledger's filter.
func (cs cards) Badges() []string {
	badges := []string{string(claim.Holds), string(claim.Conditional), string(claim.Fails), string(claim.Erratum)}
	return slices.DeleteFunc(badges, func(badge string) bool {
		return !slices.ContainsFunc(cs, func(c *card) bool { return c.Badge() == badge })
	})
}
