package train

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/encode"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// A coding translates between a data set and a network.
type coding struct {
	Schema  rml.Schema
	Encoder encode.Encoder
	// Seen lists the classes that have a score: those with training rows, or all under a row-wise loss.
	Seen []int `json:",omitempty"`
	// A label that is a number is Shift + Spread·score.
	Shift, Spread float64 `json:",omitzero"`
}

func (l Learner) newCoding(d *rml.Dataset, b bulk) coding {
	c := coding{Schema: d.Schema(), Encoder: encode.Fit(d, !l.Unscaled)}
	if c.Schema.Task() == rml.Classification && l.rowwise() {
		c.Seen = ints.UpTo(len(c.Schema.Classes))
		return c
	}
	if c.Schema.Task() == rml.Classification {
		for _, class := range slices.Compact(slices.Sorted(slices.Values(d.Labels()))) {
			c.Seen = append(c.Seen, int(class))
		}
		return c
	}
	c.Shift, c.Spread = moments(d, b)
	if l.NoIntercept {
		c.Shift, c.Spread = 0, math.Hypot(c.Shift, c.Spread)
	}
	return c
}

// moments returns the weighted mean and standard deviation of the labels in the bulk.
func moments(d *rml.Dataset, b bulk) (mean, deviation float64) {
	return encode.Moments(d.Labels(), b.mask(d, d.Weights()))
}

func (c coding) classes() bool { return len(c.Seen) > 0 }

// constant reports whether the prediction is the same whatever the scores.
func (c coding) constant() bool { return len(c.Seen) < 2 && c.Spread == 0 }

func (c coding) scores() int { return max(1, len(c.Seen)) }

func (c coding) outputNames() []string {
	if !c.classes() {
		return []string{c.Schema.Label}
	}
	var names []string
	for _, class := range c.Seen {
		names = append(names, c.Schema.Classes[class])
	}
	if len(names) == 2 {
		return names[1:]
	}
	return names
}

// sizes returns the sizes of the network with these hidden layers.
func (c coding) sizes(hidden []int) []int {
	outputs := c.scores()
	if outputs == 2 {
		outputs = 1
	}
	return slices.Concat([]int{c.Encoder.Width()}, hidden, []int{outputs})
}

// live returns the places of an encoded row that are not always zero.
func (c coding) live() []int {
	var places []int
	at := 0
	for _, column := range c.Encoder {
		if column.Scale != 0 {
			places = append(places, at)
		}
		for level, share := range column.Shares {
			if share > 0 {
				places = append(places, at+level)
			}
		}
		at += max(1, len(column.Shares))
	}
	return places
}

// target returns a label as a loss sees it, and false for a class that has no score.
func (c coding) target(label float64) (float64, bool) {
	if c.classes() {
		place, ok := slices.BinarySearch(c.Seen, int(label))
		return float64(place), ok
	}
	return (label - c.Shift) / c.Spread, true
}

// decode turns scores into a prediction. Out starts as zeros.
func (c coding) decode(out, scores []float64) {
	if !c.classes() {
		out[0] = c.Shift + c.Spread*scores[0]
		return
	}
	floats.AddConst(math.Inf(-1), out) // the score of a class that had no rows
	for place, class := range c.Seen {
		out[class] = scores[place]
	}
	simd.Softmax(out)
}

// sound reports whether a decoded coding fits its schema.
func (c coding) sound() bool {
	last := -1
	for _, class := range c.Seen {
		if class <= last || class >= len(c.Schema.Classes) {
			return false
		}
		last = class
	}
	return c.Encoder.Fits(c.Schema) && c.classes() == (c.Schema.Task() == rml.Classification)
}

// A table holds rows as the network and the loss see them.
type table struct {
	data    *rml.Dataset
	x       simd.Matrix
	targets []float64
	shares  []float64 // each row's part of the total weight
	total   float64
}

// table encodes d, less any rows of a class that has no score.
func (c coding) table(d *rml.Dataset) (*table, error) {
	t := new(table)
	var rows []int
	for i := range d.Len() {
		if target, ok := c.target(d.Label(i)); ok {
			rows = append(rows, i)
			t.targets = append(t.targets, target)
			t.total += d.Weight(i)
		}
	}
	var err error
	t.data, err = d.Subset(rows)
	if err != nil {
		return nil, err
	}
	for _, w := range t.data.Weights() {
		t.shares = append(t.shares, w/t.total)
	}
	x, err := c.Encoder.Table(t.data)
	if err != nil {
		return nil, err
	}
	t.x = simd.View(len(rows), c.Encoder.Width(), x)
	return t, nil
}
