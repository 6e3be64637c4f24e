// Package encode turns rows with categories and missing values into plain
// vectors, using only what the training rows show.
package encode

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/limit"
	"github.com/rml-notebooks/robustml/rml/internal/memory"
)

// MaxCells bounds an encoded table, at 2 GiB.
const MaxCells = 1 << 28

// An Encoder gives a number one place in the vector and a category one place
// for each level. A missing value, or a level that no training row had, is
// replaced by the training mean of those places.
type Encoder []Column

// A Column encodes one feature.
type Column struct {
	// A number x becomes (x − Shift)·Scale, with x = Mean if it is missing.
	Mean, Shift, Scale float64 `json:",omitzero"`
	// Shares is, for a category, each level's share of the training weight.
	Shares []float64 `json:",omitempty"`
}

// Fit learns an encoder from rows of positive weight. If standardise is set,
// numbers get mean 0 and variance 1, and a column that is constant, or varies only by
// rounding, becomes 0.
func Fit(d *rml.Dataset, standardise bool) Encoder {
	features := d.Schema().Features
	e := make(Encoder, len(features))
	weights := d.Weights()
	for j, m := range measure(d, weights) {
		switch f := features[j]; {
		case f.Categorical():
			e[j] = fitCategory(d.Column(j), weights, len(f.Levels))
		case standardise && m.narrow() && Constant(d.Column(j)):
			e[j] = Column{}
		default:
			e[j] = fitNumber(m, standardise)
		}
	}
	return e
}

// Constant reports whether the known values differ by no more than rounding.
func Constant(values []float64) bool {
	low, high := math.Inf(1), math.Inf(-1)
	for _, v := range values {
		if !math.IsNaN(v) {
			low, high = min(low, v), max(high, v)
		}
	}
	return low > high || limit.Blurred(low, high)
}

// moments are weighted sums of 1, x − origin and (x − origin)², over a column's values.
type moments struct{ origin, total, sum, squares float64 }

// narrow reports whether the values may be [Constant]. It spares most columns a second pass.
func (m moments) narrow() bool {
	const share = 1e-9 // of the values' size: far more than rounding
	return math.Sqrt(m.squares/m.total) <= share*math.Abs(m.origin)
}

// measure takes every column's moments in one pass. The origin is the column's value in
// its heaviest row. So a constant column sums to exactly zero, and little cancels in
// the variance, however far from zero the values lie.
func measure(d *rml.Dataset, weights []float64) []moments {
	heaviest := d.Row(floats.MaxIdx(weights))
	all := make([]moments, len(heaviest))
	for j, x := range heaviest {
		for i, most := 0, 0.0; math.IsNaN(heaviest[j]) && i < len(weights); i++ {
			if v := d.Row(i)[j]; weights[i] > most && !math.IsNaN(v) {
				x, most = v, weights[i]
			}
		}
		all[j].origin = x
	}
	for i, w := range weights {
		for j, x := range d.Row(i)[:len(all)] {
			m := &all[j]
			if !math.IsNaN(x) {
				x -= m.origin
				m.total += w
				m.sum += w * x
				m.squares += w * x * x
			}
		}
	}
	return all
}

func fitNumber(m moments, standardise bool) Column {
	offset := m.sum / m.total
	mean, scatter := m.origin+offset, m.squares-offset*m.sum
	switch {
	case !standardise && m.total > 0:
		return Column{Mean: mean, Scale: 1}
	case !(scatter > 0):
		return Column{}
	}
	return Column{Mean: mean, Shift: mean, Scale: math.Sqrt(m.total) / math.Sqrt(scatter)}
}

func fitCategory(values, weights []float64, levels int) Column {
	shares := make([]float64, levels)
	for i, x := range values {
		if !math.IsNaN(x) {
			shares[int(x)] += weights[i]
		}
	}
	if total := floats.Sum(shares); total > 0 {
		floats.Scale(1/total, shares)
	}
	return Column{Shares: shares}
}

// Width returns the length of an encoded row.
func (e Encoder) Width() int {
	width := 0
	for _, c := range e {
		width += max(1, len(c.Shares))
	}
	return width
}

// Row encodes x into dst, whose length is Width.
func (e Encoder) Row(dst, x []float64) {
	at := 0
	for j, v := range x[:len(e)] {
		c := &e[j]
		if len(c.Shares) > 0 {
			at += c.category(dst[at:], v)
			continue
		}
		if math.IsNaN(v) {
			v = c.Mean
		}
		dst[at] = (v - c.Shift) * c.Scale
		at++
	}
}

// category encodes a level at the start of dst, and returns how many places it took.
func (c *Column) category(dst []float64, level float64) int {
	if math.IsNaN(level) || c.Shares[int(level)] == 0 {
		return copy(dst, c.Shares)
	}
	clear(dst[:len(c.Shares)])
	dst[int(level)] = 1
	return len(c.Shares)
}

// Table encodes every row of d, one after another.
func (e Encoder) Table(d *rml.Dataset) ([]float64, error) {
	width := e.Width()
	if err := CheckSize(d.Len(), width); err != nil {
		return nil, err
	}
	table := make([]float64, d.Len()*width)
	for i := range d.Len() {
		e.Row(table[i*width:(i+1)*width], d.Row(i))
	}
	return table, nil
}

// CheckSize refuses a table of more than MaxCells, or one that cannot fit in memory.
func CheckSize(rows, width int) error {
	if rows*width > MaxCells {
		return fmt.Errorf("%d rows of %d encoded columns are over the limit of %d cells; "+
			"use fewer rows or columns, or a tree", rows, width, MaxCells)
	}
	if err := memory.Check(memory.Number * float64(rows*width)); err != nil {
		return fmt.Errorf("%d rows of %d encoded columns: %w; use fewer rows or columns, or a tree", rows, width, err)
	}
	return nil
}

// Names names the places of an encoded row, as "age" or "colour=red".
func Names(s rml.Schema) []string {
	var names []string
	for _, f := range s.Features {
		if !f.Categorical() {
			names = append(names, f.Name)
		}
		for _, level := range f.Levels {
			names = append(names, f.Name+"="+level)
		}
	}
	return names
}

// Fits reports whether e can encode rows of this schema.
func (e Encoder) Fits(s rml.Schema) bool {
	if len(e) == 0 || len(e) != len(s.Features) {
		return false
	}
	for j, f := range s.Features {
		if len(e[j].Shares) != len(f.Levels) {
			return false
		}
	}
	return true
}
