// Package encode turns rows with categories and missing values into plain
// vectors, using only what the training rows show.
package encode

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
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
// numbers get mean 0 and variance 1, and a constant column becomes 0.
func Fit(d *rml.Dataset, standardise bool) Encoder {
	features := d.Schema().Features
	e := make(Encoder, len(features))
	weights := d.Weights()
	for j, f := range features {
		if f.Categorical() {
			e[j] = fitCategory(d.Column(j), weights, len(f.Levels))
		} else {
			e[j] = fitNumber(d.Column(j), weights, standardise)
		}
	}
	return e
}

// fitNumber uses West's running mean and variance, which are exactly the value
// and zero for a constant column.
func fitNumber(values, weights []float64, standardise bool) Column {
	var total, mean, squares float64
	for i, x := range values {
		if math.IsNaN(x) {
			continue
		}
		before, delta := total, x-mean
		total += weights[i]
		mean += delta * (weights[i] / total)
		squares += delta * delta * (weights[i] / total) * before
	}
	switch {
	case !standardise && total > 0:
		return Column{Mean: mean, Scale: 1}
	case squares == 0:
		return Column{}
	}
	return Column{Mean: mean, Shift: mean, Scale: math.Sqrt(total) / math.Sqrt(squares)}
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
	for j, c := range e {
		v, levels := x[j], len(c.Shares)
		switch {
		case levels == 0 && math.IsNaN(v):
			dst[0] = (c.Mean - c.Shift) * c.Scale
		case levels == 0:
			dst[0] = (v - c.Shift) * c.Scale
		case math.IsNaN(v) || c.Shares[int(v)] == 0:
			copy(dst, c.Shares)
		default:
			clear(dst[:levels])
			dst[int(v)] = 1
		}
		dst = dst[max(1, levels):]
	}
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

// CheckSize refuses a table of more than MaxCells.
func CheckSize(rows, width int) error {
	if rows*width > MaxCells {
		return fmt.Errorf("%d rows of %d encoded columns are over the limit of %d cells; use fewer rows or columns, or a tree", rows, width, MaxCells)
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
