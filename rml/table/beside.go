package table

import (
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/rml/internal/column"
)

// findSideBlocks returns the columns that hold a summary or notes beside the table. Such columns
// stand together, reach over only some of the rows from first up to last, and are either set off
// by an empty column or lack a name.
func (t *Table) findSideBlocks(columns []*column.Column, headers []string, first, last int) (side []*column.Column) {
	for start := 0; start < len(columns); start++ {
		var spacers []int
		unnamed := false
		end := start
		for ; end < len(columns) && isShort(columns[end], first, last); end++ {
			switch {
			case strings.TrimSpace(headers[end]) != "":
			case anyFilled(columns[end], first, last):
				unnamed = !t.headless
			default:
				spacers = append(spacers, end)
			}
		}
		switch {
		case spacers != nil && start == 0:
			side = append(side, columns[:slices.Max(spacers)]...)
		case spacers != nil:
			side = append(side, columns[spacers[0]:end]...)
		case unnamed:
			side = append(side, columns[start:end]...)
		}
		start = end
	}
	return side
}

// isShort reports whether a column's filled cells span too few of the rows for it to be a
// variable, whose gaps would be scattered.
func isShort(c *column.Column, first, last int) bool {
	const longest = 0.75 // of the rows
	top, bottom := first, last
	for top < bottom && c.Blank(top) {
		top++
	}
	for top < bottom && c.Blank(bottom-1) {
		bottom--
	}
	return float64(bottom-top) < longest*float64(last-first)
}
