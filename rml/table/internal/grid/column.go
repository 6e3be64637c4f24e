package grid

import (
	"slices"
	"strings"
)

// A Column is a list of cells. It holds plain numbers as [Decimal] values and all
// other text in one string, so it gives the collector nothing to trace.
type Column struct {
	// FloatBits is 32 or 64 if the file declares the column to hold such floats.
	FloatBits int

	words []uint64 // a decimal's digits, or where in text the cell lies
	forms []form
	kinds []Kind // cells past its end are untyped
	text  *strings.Builder
}

// lengthBits is how much of a word gives the length of a text. The rest is its start.
const lengthBits = 28

// Len returns the number of cells.
func (c *Column) Len() int { return len(c.words) }

// Decimal returns cell i, if it is a plain number.
func (c *Column) Decimal(i int) (Decimal, bool) {
	return Decimal{c.words[i], c.forms[i]}, c.forms[i] != notDecimal
}

// Text returns cell i as it was written.
func (c *Column) Text(i int) string {
	d, ok := c.Decimal(i)
	if ok {
		return d.String()
	}
	start, length := d.digits>>lengthBits, d.digits&(1<<lengthBits-1)
	if length == 0 {
		return ""
	}
	return c.text.String()[start : start+length]
}

// Words returns, in one string, the text of all cells that are not plain numbers.
// That includes cells of the column that c was sliced or picked from.
func (c *Column) Words() string {
	if c.text == nil {
		return ""
	}
	return c.text.String()
}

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
func (c *Column) Blank(i int) bool {
	return c.forms[i] == notDecimal && strings.TrimSpace(c.Text(i)) == ""
}

// AddDecimal appends an untyped number.
func (c *Column) AddDecimal(d Decimal) {
	c.words, c.forms = append(c.words, d.digits), append(c.forms, d.form)
}

// AddBytes appends an untyped cell.
func (c *Column) AddBytes(b []byte) {
	d, n := ScanDecimal(b, true)
	switch {
	case len(b) == 0:
		d = Decimal{form: notDecimal}
	case n < len(b):
		d = Decimal{uint64(len(c.Words()))<<lengthBits | uint64(len(b)), notDecimal}
		c.texts().Write(b)
	}
	c.AddDecimal(d)
}

// Add appends a cell.
func (c *Column) Add(cell Cell) {
	if cell.Kind != Untyped {
		c.kinds = append(append(c.kinds, make([]Kind, c.Len()-len(c.kinds))...), cell.Kind)
	}
	c.AddBytes([]byte(cell.Text))
}

func (c *Column) texts() *strings.Builder {
	if c.text == nil {
		c.text = new(strings.Builder)
	}
	return c.text
}

// pad appends empty cells until there are n.
func (c *Column) pad(n int) {
	for c.Len() < n {
		c.AddDecimal(Decimal{form: notDecimal})
	}
}

// reserve makes room for n cells. Unlike [slices.Grow] it writes nothing to the
// spare room, which so takes no memory until it is used.
func (c *Column) reserve(n int) {
	if n > cap(c.words) {
		c.words = append(make([]uint64, 0, n), c.words...)
		c.forms = append(make([]form, 0, n), c.forms...)
	}
}

// take moves the cells of an untyped column to the end of c.
func (c *Column) take(from *Column) {
	first := c.Len()
	if n := first + from.Len(); n > cap(c.words) {
		c.reserve(n + n/2)
	}
	c.words, c.forms = append(c.words, from.words...), append(c.forms, from.forms...)
	if from.text != nil {
		for i, f := range from.forms {
			if f == notDecimal {
				c.words[first+i] += uint64(len(c.Words())) << lengthBits
			}
		}
		c.texts().WriteString(from.text.String())
	}
	*from = Column{words: from.words[:0], forms: from.forms[:0]}
}

// Slice returns the cells from i up to j. The result must not be added to.
func (c *Column) Slice(i, j int) *Column {
	n := len(c.kinds)
	return &Column{c.FloatBits, c.words[i:j], c.forms[i:j], slices.Clip(c.kinds[min(i, n):min(j, n)]), c.text}
}

// Pick returns the given cells. The result must not be added to.
func (c *Column) Pick(rows []int) *Column {
	picked := &Column{FloatBits: c.FloatBits, text: c.text}
	picked.reserve(len(rows))
	for _, i := range rows {
		picked.AddDecimal(Decimal{c.words[i], c.forms[i]})
		if c.kinds != nil {
			picked.kinds = append(picked.kinds, c.Kind(i))
		}
	}
	return picked
}
