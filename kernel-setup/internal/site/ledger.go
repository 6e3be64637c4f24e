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
	// Original is the card whose error this one repeats, if the site has it.
	Original *card
}

// AddressOf returns that of another card, from this card's page.
func (c *card) AddressOf(other *card) string {
	return address(c.Sheet.File, other.Sheet.File, other.ID)
}

// Plain reports whether the card's one finding says no more than its verdict.
func (c *card) Plain() bool {
	return len(c.Findings) == 1 && c.Findings[0].Reading == "" && c.Findings[0].Condition == ""
}

// Badge returns the word on the card's badge.
func (c *card) Badge() string {
	badge, _, _ := strings.Cut(c.Outcome(), ",")
	return badge
}

// Count says how often a heuristic is right. Other cards have none.
func (c *card) Count() string {
	if c.Kind != claim.Heuristic {
		return ""
	}
	return c.Total().Count()
}

// A reading is a finding as a page shows it.
type reading struct {
	claim.Summary
	Count string
}

// readings shows findings with their counts, or else with badges.
func readings(findings []claim.Summary, counted bool) (all []reading) {
	for _, f := range findings {
		r := reading{Summary: f}
		if counted {
			r.Count = f.Total().Count()
		}
		all = append(all, r)
	}
	return all
}

// Readings returns the findings. A heuristic has one verdict, on all its cases together,
// so its findings show their counts in place of a badge.
func (c *card) Readings() []reading { return readings(c.Findings, c.Kind == claim.Heuristic) }

// RemarkReadings returns the remarks, which have counts and no verdicts.
func (c *card) RemarkReadings() []reading { return readings(c.Remarks, true) }

// RepairReadings returns the repairs.
func (c *card) RepairReadings() []reading { return readings(c.Repairs, false) }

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
					s.faults = append(s.faults, sh.fault(c.place, fmt.Errorf("the claim %s is also in %s, %s: "+
						"give each card its own ID or, if the claim has moved, render the whole book",
						c.ID, other.Sheet.origin, other.place)))
				}
				s.Ledger.byID[c.ID] = c
				p.Cards = append(p.Cards, c)
			}
		}
		sortByTitle(p.Cards)
		s.Ledger.Cards = append(s.Ledger.Cards, p.Cards...)
	}
	for _, c := range s.Ledger.Cards {
		if err := s.linkOriginal(c); err != nil {
			s.faults = append(s.faults, c.Sheet.fault(c.place, err))
		}
	}
	if len(s.Ledger.Cards) > 0 && !s.Single() {
		s.add(newSheet("ledger", ledgerPage, "Claims", "the ledger of claims", ""), ledgerPage)
	}
}

// linkOriginal finds the card whose error c repeats. If that is in a notebook which this site
// leaves out, c is counted itself.
func (s *site) linkOriginal(c *card) error {
	original := s.Ledger.byID[c.SameErrorAs]
	if original == nil {
		return nil
	}
	if original.Verdict != claim.Fails || original.SameErrorAs != "" {
		return fmt.Errorf("the claim %s has the same error as %s, but that is not counted as one: "+
			"name a card that fails in its own right", c.ID, original.ID)
	}
	c.Original = original
	return nil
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

// data returns the ledger for programs.
func (l ledger) data() ([]byte, error) {
	type line struct {
		ID          string          `json:"id"`
		Title       string          `json:"title"`
		Statement   string          `json:"statement"`
		Verdict     claim.Verdict   `json:"verdict"`
		Evidence    string          `json:"evidence"`
		Page        string          `json:"page"`
		Findings    []claim.Summary `json:"findings"`
		Kind        claim.Kind      `json:"kind"`
		Remarks     []claim.Summary `json:"remarks,omitempty"`
		SameErrorAs string          `json:"same_error_as,omitempty"`
	}
	lines := []line{}
	for _, c := range l.Cards {
		lines = append(lines, line{
			c.ID, c.Title, c.Statement, c.Verdict, c.Evidence(), c.Sheet.File, c.Findings,
			cmp.Or(c.Kind, claim.Ours), c.Remarks, c.SameErrorAs,
		})
	}
	data, err := json.MarshalIndent(lines, "", " ")
	return append(data, '\n'), err
}
