// Package column reads a column of cells as numbers, dates or the levels of a category.
// Dataframes and files are both read through it, so a cell means the same on either route.
//
// A [Column] holds the cells as they were written, and its [Survey] says what they mostly
// are. A [Reader] gives their values under the [Conventions] of their table.
package column

import (
	"math"
	"strconv"
	"strings"
	"sync"

	"github.com/go-gota/gota/series"
)

// A Column is a list of cells. A number is kept as a float if its text can be made again from
// that, which takes less than half the room. The other texts lie in one string, so the garbage
// collector has nothing to trace. Once a column has been surveyed, it must not be added to.
type Column struct {
	Name      string // tidy, and unlike any other in its table
	Header    string // the name as it was written
	FloatBits int    // 32 or 64 if the source declares the column to hold such floats
	Source    int    // which column of a Parquet file it is, from 1, or 0 once a cell has changed

	places []int8    // by cell: the number's decimal places, or inText
	values []float64 // by cell: the number, or else an index into starts
	kinds  []Kind    // by cell; those past its end are untyped
	text   strings.Builder
	starts []int // where each text starts; the next ends it

	once   sync.Once
	survey *Survey
}

// inText marks a cell that is kept as text.
const inText = -1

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
func (c *Column) Len() int { return len(c.values) }

// Text returns cell i as it was written.
func (c *Column) Text(i int) string {
	if c.IsFloat(i) {
		return strconv.FormatFloat(c.values[i], 'f', int(c.places[i]), 64)
	}
	k := int(c.values[i])
	if k+1 == len(c.starts) {
		return c.text.String()[c.starts[k]:]
	}
	return c.text.String()[c.starts[k]:c.starts[k+1]]
}

// IsFloat reports whether cell i is kept as a float. One that is not may still be a number.
func (c *Column) IsFloat(i int) bool { return c.places[i] != inText }

// Kind returns the type of cell i.
func (c *Column) Kind(i int) Kind {
	if i < len(c.kinds) {
		return c.kinds[i]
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
		c.kinds = append(c.kinds, make([]Kind, c.Len()-len(c.kinds))...)
		c.kinds = append(c.kinds, cell.Kind)
	} else if v, places, ok := toFloat(cell.Text); ok {
		c.places = append(c.places, places)
		c.values = append(c.values, v)
		return
	}
	c.places = append(c.places, inText)
	c.values = append(c.values, float64(len(c.starts)))
	c.starts = append(c.starts, c.text.Len())
	c.text.WriteString(cell.Text)
}

// toFloat returns the value and the decimal places of a text, if they are enough to write it again.
func toFloat(text string) (v float64, places int8, ok bool) {
	p, ok := scanPlain(text)
	if !ok || p.mark == ',' || p.long || p.places < 0 || p.places > math.MaxInt8 {
		return 0, 0, false
	}
	v, _ = strconv.ParseFloat(text, 64)
	var again [32]byte
	ok = len(text) <= exactDigits || string(strconv.AppendFloat(again[:0], v, 'f', p.places, 64)) == text
	return v, int8(p.places), ok
}

// plain returns what [scanPlain] finds in cell i.
func (c *Column) plain(i int) (p plain, ok bool) {
	if !c.IsFloat(i) {
		return scanPlain(c.Text(i))
	}
	p.places = int(c.places[i])
	if p.places > 0 {
		p.mark = '.'
		p.grouped = p.places == 3 && math.Abs(c.values[i]) >= 1 && math.Abs(c.values[i]) < 1000
	}
	return p, true
}

// Reserve makes room for the column to grow to some times its size. The spare room is not
// written to, and so takes no memory until it is used.
func (c *Column) Reserve(times float64) {
	c.places = reserve(c.places, times)
	c.values = reserve(c.values, times)
	c.starts = reserve(c.starts, times)
	c.text.Grow(int(times * float64(c.text.Len())))
}

// Size returns about how many bytes the cells take.
func (c *Column) Size() int { return len(c.places) + 8*len(c.values) + 8*len(c.starts) + c.text.Len() }

func reserve[T any](s []T, times float64) []T {
	return append(make([]T, 0, int(max(times, 1)*float64(len(s)))), s...)
}

// Trim keeps only the cells from i up to j.
func (c *Column) Trim(i, j int) {
	c.places = c.places[i:j]
	c.values = c.values[i:j]
	c.kinds = c.kinds[min(i, len(c.kinds)):min(j, len(c.kinds))]
}

// Empty returns a column with the name and type of c, and no cells.
func (c *Column) Empty() *Column {
	return &Column{Name: c.Name, Header: c.Header, FloatBits: c.FloatBits, Source: c.Source}
}
