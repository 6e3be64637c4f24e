package basemodel

import (
	"cmp"
	"math"
	"runtime"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/batch"
	"github.com/rml-notebooks/robustml/rml/internal/cart"
	"github.com/rml-notebooks/robustml/rml/internal/encode"
	"github.com/rml-notebooks/robustml/rml/internal/handover"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// maxLevels is how many levels of a category get a coordinate of their own.
const maxLevels = 32

// A Table holds the rows in the forms that the base models need. Rows of weight zero
// have no label: they are predicted, and never learned from. Coordinates are made
// from the features of all rows, and from no label.
type Table struct {
	// Workers is how many fits run at once. NewTable sets it to GOMAXPROCS.
	Workers int

	data *rml.Dataset
	// In both forms, a category is one-hot and a missing number is 0, with a mark of its
	// own. A clipped number is the mean of the standardised one, cut off at
	// ±3, and its standardised rank, so that a long tail cannot rule a distance.
	standardised, clipped simd.Matrix
	coordinates           []coordinate
	// soft has, if it is not nil, each row's chance of each class, in place of its label.
	soft *mat.Dense
}

// A coordinate is a level of a feature, or else its number or its mark for missing.
type coordinate struct{ Feature, Level int }

const number, missing = -1, -2

// marks reports whether a coordinate that is not a number is 1 for a row.
func (c coordinate) marks(row []float64) bool {
	v := row[c.Feature]
	return v == float64(c.Level) && c.Level >= 0 || c.Level == missing && math.IsNaN(v)
}

// A form is a table's features as they were given, or one of its two sets of coordinates.
type form string

const (
	given        form = "given"
	standardised form = "standardised"
	clipped      form = "clipped"
)

// NewTable prepares the rows of d, whose IDs must be their positions.
func NewTable(d *rml.Dataset) (*Table, error) {
	var coordinates []coordinate
	features := d.Schema().Features
	for j, f := range features {
		column := d.Column(j)
		for _, level := range commonest(column, len(f.Levels)) {
			coordinates = append(coordinates, coordinate{j, level})
		}
		if !f.Categorical() {
			coordinates = append(coordinates, coordinate{j, number})
			if floats.HasNaN(column) {
				coordinates = append(coordinates, coordinate{j, missing})
			}
		}
	}
	if err := encode.CheckSize(d.Len(), len(coordinates)); err != nil {
		return nil, err
	}
	t := blank(d, coordinates)
	for c, at := range coordinates {
		if features[at.Feature].Text != "" && at.Level == number {
			t.setComponent(c, at.Feature)
			continue
		}
		if at.Level == number {
			t.setNumber(c, at.Feature)
			continue
		}
		for i := range d.Len() {
			if at.marks(d.Row(i)) {
				t.standardised.Row(i)[c], t.clipped.Row(i)[c] = 1, 1
			}
		}
	}
	return t, nil
}

// blank returns a table whose coordinates are all zero.
func blank(d *rml.Dataset, coordinates []coordinate) *Table {
	return &Table{
		Workers: runtime.GOMAXPROCS(0), data: d, coordinates: coordinates,
		standardised: simd.New(d.Len(), len(coordinates)), clipped: simd.New(d.Len(), len(coordinates)),
	}
}

// Width returns the number of coordinates of a table with no missing number.
func Width(s rml.Schema) (width int) {
	for _, f := range s.Features {
		width += max(1, min(len(f.Levels), maxLevels))
	}
	return width
}

// commonest returns the levels of a category that get a coordinate.
func commonest(column []float64, levels int) []int {
	if levels == 0 {
		return nil
	}
	counts := make([]int, levels)
	for _, v := range column {
		if !math.IsNaN(v) {
			counts[int(v)]++
		}
	}
	order := ints.UpTo(levels)
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(counts[b], counts[a]) })
	return order[:min(levels, maxLevels)]
}

func (t *Table) setNumber(coordinate, feature int) {
	values := t.data.Column(feature)
	ranks := Ranks(t.data, feature)
	standardise(values)
	standardise(ranks)
	for i, v := range values {
		t.standardised.Row(i)[coordinate] = v
		t.clipped.Row(i)[coordinate] = (clip(v) + ranks[i]) / 2
	}
}

// setComponent gives all the components of a text one scale, so that distances between texts are kept.
func (t *Table) setComponent(coordinate, feature int) {
	const length = 4 // of a text, which then counts for about as much as half a dozen numbers
	for i, v := range t.data.Column(feature) {
		t.standardised.Row(i)[coordinate] = length * v
		t.clipped.Row(i)[coordinate] = length * v
	}
}

func clip(deviations float64) float64 { return max(-3, min(deviations, 3)) }

// Ranks returns each row's place among the known values of a feature, between 0 and
// 1. Values that are equal but for rounding share the middle of their places, and a missing
// one has NaN.
func Ranks(d *rml.Dataset, feature int) []float64 {
	ranks := d.Column(feature)
	_, tiers := cart.Ranks(d, feature)
	order := slices.DeleteFunc(d.Order(feature), func(i int) bool { return math.IsNaN(ranks[i]) })
	for from, to := 0, 0; from < len(order); from = to {
		for to < len(order) && tiers[order[to]] == tiers[order[from]] {
			to++
		}
		for _, i := range order[from:to] {
			ranks[i] = float64(from+to) / float64(2*len(order))
		}
	}
	return ranks
}

// standardise gives the known values mean 0 and variance 1, and makes the rest 0.
func standardise(values []float64) {
	if encode.Constant(values) {
		clear(values)
		return
	}
	var n, mean, squares float64
	for _, v := range values {
		if !math.IsNaN(v) {
			n++
			delta := v - mean
			mean += delta / n
			squares += delta * (v - mean)
		}
	}
	for i, v := range values {
		values[i] = (v - mean) / math.Sqrt(squares/n)
		if math.IsNaN(v) || squares == 0 {
			values[i] = 0
		}
	}
}

// Relabel returns the table with these labels for these rows, and none for the rest. They
// index the classes, or are numbers if there are none.
func (t *Table) Relabel(classes []string, rows []int, labels []float64) (_ *Table, err error) {
	y, w := make([]float64, t.data.Len()), make([]float64, t.data.Len())
	for at, i := range rows {
		y[i], w[i] = labels[at], 1
	}
	relabelled := *t
	s := t.data.Schema()
	if !slices.Equal(s.Classes, classes) {
		s.Classes = classes
		relabelled.data, err = NewDataset(s, t.data.Matrix(), y, w, t.data.Groups())
		return &relabelled, err
	}
	d, err := t.data.WithLabels(y) // which keeps the order of the features, once they are sorted
	if err != nil {
		return nil, err
	}
	relabelled.data, err = d.WithWeights(w)
	return &relabelled, err
}

// Points returns the rows' coordinates, between which distances are Euclidean.
func (t *Table) Points() simd.Matrix { return t.clipped }

func (t *Table) width() int {
	_, width := t.clipped.Dims()
	return width
}

func (t *Table) labelled(row int) bool { return t.data.Weight(row) > 0 }

// targets returns the ideal predictions for some rows.
func (t *Table) targets(rows []int) simd.Matrix {
	s := t.data.Schema()
	y := simd.New(len(rows), s.Outputs())
	for i, row := range rows {
		if t.soft != nil {
			copy(y.Row(i), t.soft.RawRowView(row))
			continue
		}
		k, v := batch.Target(s.Task(), t.data.Label(row))
		y.Row(i)[k] = v
	}
	return y
}

// in returns the table with the features of a form.
func (t *Table) in(f form) (*rml.Dataset, error) {
	x := t.clipped
	switch f {
	case given:
		return t.data, nil
	case standardised:
		x = t.standardised
	}
	s := rml.Schema{Classes: t.data.Schema().Classes}
	features := handover.Matrix{Dense: mat.NewDense(t.data.Len(), t.width(), x.Data())} // which never changes
	return NewDataset(s, features, t.data.Labels(), t.data.Weights(), t.data.Groups())
}

// NewDataset is [rml.New] with weights and groups.
func NewDataset(s rml.Schema, x mat.Matrix, y, weights []float64, groups []int) (*rml.Dataset, error) {
	d, err := rml.New(s, x, y)
	if err != nil {
		return nil, err
	}
	d, err = d.WithWeights(weights)
	if err != nil {
		return nil, err
	}
	return d.WithGroups(groups)
}

// points returns a copy of some rows' clipped coordinates, each times its scale unless that is nil.
func (t *Table) points(rows []int, scales []float64) simd.Matrix {
	x := t.clipped.Pick(rows)
	for i := 0; scales != nil && i < len(rows); i++ {
		floats.Mul(x.Row(i), scales)
	}
	return x
}
