// Package column reads a column of cells as numbers, dates or the levels of a category.
// Dataframes and files are both read through it, so a cell means the same on either route.
//
// A [Column] holds the cells as they were written, and its [Survey] says what they mostly
// are. A [Reader] gives their values under the [Conventions] of their table.
package column

import (
	"strings"
	"sync"

	"github.com/go-gota/gota/series"
)

// A Column is a list of cells. Their texts lie in one string, so it gives the garbage
// collector nothing to trace. Once it has been surveyed, it must not be added to.
type Column struct {
	Name      string // tidy, and unlike any other in its table
	Header    string // the name as it was written
	FloatBits int    // 32 or 64 if the source declares the column to hold such floats

	text  strings.Builder
	ends  []int  // where each cell ends in text
	kinds []Kind // cells past its end are untyped
	first int    // how many cells at the start have been cut off

	once   sync.Once
	survey *Survey
}

// FromSeries returns the cells of a dataframe's column, with every digit of its numbers.
func FromSeries(s series.Series) *Column {
	c := &Column{Name: s.Name, Header: s.Name}
	kind := map[series.Type]Kind{series.String: Text, series.Int: Number, series.Bool: Bool}[s.Type()]
	if s.Type() == series.Float {
		c.FloatBits = 64
	}
	for i := range s.Len() {
		switch e := s.Elem(i); {
		case e.IsNA():
			c.Add(Cell{Kind: Null})
		case c.FloatBits != 0:
			c.Add(FloatCell(e.Float(), c.FloatBits))
		default:
			c.Add(Cell{e.String(), kind})
		}
	}
	return c
}

// Len returns the number of cells.
func (c *Column) Len() int { return len(c.ends) - c.first }

// Text returns cell i as it was written.
func (c *Column) Text(i int) string {
	i += c.first
	if i == 0 {
		return c.text.String()[:c.ends[0]]
	}
	return c.text.String()[c.ends[i-1]:c.ends[i]]
}

// Kind returns the type of cell i.
func (c *Column) Kind(i int) Kind {
	if c.first+i < len(c.kinds) {
		return c.kinds[c.first+i]
	}
	return Untyped
}

// Cell returns cell i.
func (c *Column) Cell(i int) Cell { return Cell{c.Text(i), c.Kind(i)} }

// Blank reports whether cell i holds nothing but spaces.
func (c *Column) Blank(i int) bool { return strings.TrimSpace(c.Text(i)) == "" }

// Add appends a cell.
func (c *Column) Add(cell Cell) {
	if cell.Kind != Untyped {
		c.kinds = append(c.kinds, make([]Kind, len(c.ends)-len(c.kinds))...)
		c.kinds = append(c.kinds, cell.Kind)
	}
	c.text.WriteString(cell.Text)
	c.ends = append(c.ends, c.text.Len())
}

// Reserve makes room for the column to grow to some times its size. The spare room is not
// written to, and so takes no memory until it is used.
func (c *Column) Reserve(times float64) {
	c.ends = append(make([]int, 0, int(max(times, 1)*float64(len(c.ends)))), c.ends...)
	c.text.Grow(int(times * float64(c.text.Len())))
}

// Trim keeps only the cells from i up to j. Nothing may be added afterwards.
func (c *Column) Trim(i, j int) {
	c.ends = c.ends[:c.first+j]
	c.first += i
}

// Empty returns a column with the name and type of c, and no cells.
func (c *Column) Empty() *Column {
	return &Column{Name: c.Name, Header: c.Header, FloatBits: c.FloatBits}
}
