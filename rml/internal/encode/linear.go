package encode

import (
	"math"
	"slices"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// A Linear splits an [Encoder] in two. The first part writes a row out as
// inputs, and is the same for every training set. All that is learned is in the second
// part, which is a matrix. So one table of inputs serves any number of training sets.
//
// Input 0 is the constant 1. A category has an input for each level, which is 1 or 0. A
// number has one for its value and, if it is ever missing, one that is 1 where it is not.
type Linear struct {
	features       []inputs
	inputs, places int
}

// inputs says where one feature is written.
type inputs struct {
	first, levels int
	present       int // the input that is 1 where a number is known
	standardise   bool
	origin        float64 // taken from a number, to keep its sums from cancelling
}

// leastScatter is the share of a sum of squares that must outlast centring. Up to three
// digits are then lost.
const leastScatter = 1e-3

// NewLinear lays out the inputs for the rows of d.
func NewLinear(d *rml.Dataset, standardise bool) Linear {
	features := d.Schema().Features
	gaps := make([]bool, len(features))
	for i := range d.Len() {
		for j, x := range d.Row(i) {
			if math.IsNaN(x) {
				gaps[j] = true
			}
		}
	}
	l := Linear{inputs: 1}
	for j, f := range features {
		in, places := inputs{first: l.inputs, levels: len(f.Levels), standardise: standardise}, max(1, len(f.Levels))
		l.inputs, l.places = l.inputs+places, l.places+places
		if !f.Categorical() {
			in.origin = Typical(d.Len(), func(i int) float64 { return d.Row(i)[j] })
			if gaps[j] {
				in.present = l.inputs
				l.inputs++
			}
		}
		l.features = append(l.features, in)
	}
	return l
}

// Typical returns the median of a few of n values. If most are equal, it is likely to be
// that value, so a column that is constant but for a few rows becomes exactly zero.
func Typical(n int, value func(i int) float64) float64 {
	const few = 31
	var some []float64
	for i := range min(n, few) {
		if v := value(i * n / min(n, few)); !math.IsNaN(v) {
			some = append(some, v)
		}
	}
	if len(some) == 0 {
		return 0
	}
	slices.Sort(some)
	return some[len(some)/2]
}

// Inputs returns the number of inputs.
func (l Linear) Inputs() int { return l.inputs }

// Width returns the length of an encoded row.
func (l Linear) Width() int { return l.places }

// Row writes the inputs of x into dst, which starts as zeros.
func (l Linear) Row(dst, x []float64) {
	dst[0] = 1
	for j, in := range l.features {
		switch v := x[j]; {
		case math.IsNaN(v):
		case in.levels > 0:
			dst[in.first+int(v)] = 1
		default:
			dst[in.first], dst[in.present] = v-in.origin, 1
		}
	}
}

// Fit learns from the weighted sums of products of the training rows' inputs. It fills in
// m, which starts as zeros, so that inputs·m is the encoded row less its training mean. It
// reports false if the sums cancel too much for that to be accurate.
func (l Linear) Fit(m, gram simd.Matrix) bool {
	place := 0
	for _, in := range l.features {
		fit, end := in.fitNumber, place+max(1, in.levels)
		if in.levels > 0 {
			fit = in.fitCategory
		}
		if !fit(m.Cols(place, end), gram) {
			return false
		}
		place = end
	}
	return true
}

// fitNumber gives (value − mean·present)·scale, which is zero for a missing value.
func (in inputs) fitNumber(m, gram simd.Matrix) bool {
	sums := moments{total: gram.At(0, in.present), sum: gram.At(0, in.first), squares: gram.At(in.first, in.first)}
	if sums.squares == 0 {
		return true
	}
	c := fitNumber(sums, in.standardise)
	m.Row(in.first)[0], m.Row(in.present)[0] = c.Scale, -c.Mean*c.Scale
	return sums.squares-sums.sum/sums.total*sums.sum > leastScatter*sums.squares
}

// fitCategory takes the levels' shares from each level that was seen in training. Any
// other, like a missing one, is left at zero.
func (in inputs) fitCategory(m, gram simd.Matrix) bool {
	weights := gram.Row(0)[in.first:][:in.levels]
	total, seen := 0.0, 0
	for _, w := range weights {
		if total += w; w > 0 {
			seen++
		}
	}
	if seen < 2 {
		return true
	}
	for level, w := range weights {
		if w > 0 {
			row := m.Row(in.first + level)
			simd.Axpy(-1/total, weights, row)
			row[level]++
		}
	}
	return 1-slices.Max(weights)/total > leastScatter
}
