package site

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/rml/claim"
)

// A card is the report on a claim, and the place that shows it.
type card struct {
	claim.Report
	Sheet *sheet
	place string
}

// Plain reports whether the card's one finding says no more than its verdict.
func (c *card) Plain() bool {
	return len(c.Findings) == 1 && c.Findings[0].Reading == "" && c.Findings[0].Condition == ""
}

type cards []*card

// A ledger gathers the cards of a site.
type ledger struct {
	Cards cards
	byID  map[string]*card
}

// gatherClaims fills the ledger, and adds its page if it has anything to list.
func (s *site) gatherClaims() {
	s.Ledger.byID = map[string]*card{}
	for i := range s.Parts {
		p := &s.Parts[i]
		for _, sh := range p.Chapters {
			for _, c := range sh.cards {
				if other := s.Ledger.byID[c.ID]; other != nil {
					s.faults = append(s.faults, sh.fault(c.place, fmt.Errorf(
						"the claim %s is also in %s, %s: give each card its own ID or, if the claim has moved, render the whole book",
						c.ID, other.Sheet.origin, other.place)))
				}
				s.Ledger.byID[c.ID], p.Cards = c, append(p.Cards, c)
			}
		}
		sortByTitle(p.Cards)
		s.Ledger.Cards = append(s.Ledger.Cards, p.Cards...)
	}
	if len(s.Ledger.Cards) > 0 && !s.Single {
		s.add(newSheet("ledger", ledgerPage, "Claims", "the ledger of claims", ""), ledgerPage)
	}
}

var digits = regexp.MustCompile(`[0-9]+`)

// sortByTitle gathers each kind of claim, such as "Proposition", where the book
// first shows that kind, and orders it by number.
func sortByTitle(entries cards) {
	kind := func(e *card) string { return digits.Split(e.Title, 2)[0] }
	padded := func(e *card) string {
		return digits.ReplaceAllStringFunc(e.Title, func(n string) string { return fmt.Sprintf("%020s", n) })
	}
	rank := map[string]int{}
	for i, e := range slices.Backward(entries) {
		rank[kind(e)] = i
	}
	slices.SortStableFunc(entries, func(a, b *card) int {
		return cmp.Or(cmp.Compare(rank[kind(a)], rank[kind(b)]), strings.Compare(padded(a), padded(b)))
	})
}

// A count says how many claims have a verdict.
type count struct {
	Verdict claim.Verdict
	N       int
}

// Tally counts the claims with each verdict.
func (cs cards) Tally() []count {
	counts := []count{{Verdict: claim.Holds}, {Verdict: claim.Conditional}, {Verdict: claim.Fails}}
	for _, c := range cs {
		counts[slices.IndexFunc(counts, func(n count) bool { return n.Verdict == c.Verdict })].N++
	}
	return counts
}

// data returns the ledger for programs.
func (l ledger) data() ([]byte, error) {
	type line struct {
		ID        string          `json:"id"`
		Title     string          `json:"title"`
		Statement string          `json:"statement"`
		Verdict   claim.Verdict   `json:"verdict"`
		Evidence  string          `json:"evidence"`
		Page      string          `json:"page"`
		Findings  []claim.Summary `json:"findings"`
	}
	lines := []line{}
	for _, c := range l.Cards {
		lines = append(lines, line{c.ID, c.Title, c.Statement, c.Verdict, c.Evidence(), c.Sheet.File, c.Findings})
	}
	data, err := json.MarshalIndent(lines, "", " ")
	return append(data, '\n'), err
}
