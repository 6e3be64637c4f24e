package site

import (
	"fmt"
	"slices"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
	"github.com/rml-notebooks/robustml/rml/claim"
)

// A card is the report on a claim, and the cell that showed it.
type card struct {
	Cell   int          `json:"cell"` // Counted from 1.
	Report claim.Report `json:"report"`
}

// readCards returns a notebook's cards in order, and reserves their anchors so
// that no heading takes one.
func (w *writer) readCards(nb *notebook.Notebook) ([]card, error) {
	var cards []card
	for i, cell := range nb.Cells {
		for _, out := range cell.Outputs {
			if _, ok := out.Data[claim.MediaType]; !ok {
				continue
			}
			r, err := claim.ParseReport([]byte(out.Data.Text(claim.MediaType)))
			if err != nil {
				return nil, fmt.Errorf("cell %d: %w", i+1, err)
			}
			if j := slices.IndexFunc(cards, func(c card) bool { return c.Report.ID == r.ID }); j >= 0 {
				return nil, fmt.Errorf("cell %d and cell %d both show the claim %s: give each card its own ID", cards[j].Cell, i+1, r.ID)
			}
			cards = append(cards, card{Cell: i + 1, Report: r})
			w.reports[out], w.anchors[r.ID] = r, true
		}
	}
	return cards, nil
}
