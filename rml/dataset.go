package rml

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml/internal/handover"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/limit"
)

var (
	errNoRows     = errors.New("rml: the data has no rows; check the file, and any filter applied to it")
	errNoLabels   = errors.New("rml: the data has no labels; it can be predicted, but not learned from or scored")
	errAllWeights = errors.New("rml: every weight is zero, or next to it; scale the weights to a mean of 1")
)

// A Dataset is a table of features with a label and a weight for each row.
// Everything in it is a float64: a category is the index of its level, a class
// is the index of its name, and a missing feature is NaN.
//
// A Dataset never changes, and is safe for concurrent use. Methods that take
// the index of one row or feature panic when it is out of range, as slices do.
type Dataset struct {
	schema Schema
	table  *table
	rows   []int     // into table
	y      []float64 // nil without labels
	w      []float64 // nil means all ones
	groups []int     // nil means that no rows are related
	times  []float64 // nil means that the rows have no order
}

// New returns a data set with a copy of the features x and the labels y.
// If s names no features they are numbers called x1, x2 and so on, and the label
// defaults to "y". With nil y the rows can be predicted but not learned from.
func New(s Schema, x mat.Matrix, y []float64) (*Dataset, error) {
	if dense, ok := x.(*mat.Dense); x == nil || ok && (dense == nil || dense.IsEmpty()) {
		return nil, errNoRows
	}
	rows, columns := x.Dims()
	s = s.Clone()
	s.Label = cmp.Or(s.Label, "y")
	if s.Features == nil {
		for j := range columns {
			s.Features = append(s.Features, Feature{Name: fmt.Sprint("x", j+1)})
		}
	}
	if len(s.Features) != columns {
		return nil, fmt.Errorf("rml: the schema names %d features but the matrix has %d columns; name each column once",
			len(s.Features), columns)
	}
	if given, ok := x.(handover.Matrix); ok {
		return newDataset(s, tableOf(given.RawMatrix().Data, rows, columns), slices.Clone(y), nil)
	}
	t := newTable(rows, columns)
	for i := range rows {
		mat.Row(t.row(i), i, x)
	}
	return newDataset(s, t, slices.Clone(y), nil)
}

// newDataset checks its arguments and takes them over.
func newDataset(s Schema, t *table, y, w []float64) (*Dataset, error) {
	if len(t.ids) == 0 {
		return nil, errNoRows
	}
	if err := s.check(); err != nil {
		return nil, err
	}
	for i, id := range t.ids {
		for j, v := range t.row(i) {
			if f := &s.Features[j]; !math.IsNaN(v) {
				if err := checkValue(v, f.Levels); err != nil {
					return nil, fmt.Errorf("rml: column %q, row %d: %w", f.Name, id, err)
				}
			}
		}
	}
	d, err := (&Dataset{schema: s, table: t, rows: ints.UpTo(len(t.ids))}).WithLabels(y)
	if err != nil {
		return nil, err
	}
	return d.WithWeights(w)
}

// checkValue checks a number, or the index of one of names if there are any.
func checkValue(v float64, names []string) error {
	switch {
	case math.IsNaN(v):
		return errors.New("the value is missing; fill it in or drop the row")
	case math.Abs(v) > limit.Magnitude:
		return fmt.Errorf("%g is beyond the limit of ±%g; correct it, rescale the column or drop the row",
			v, limit.Magnitude)
	case len(names) > 0 && (v != math.Trunc(v) || v < 0 || v >= float64(len(names))):
		return fmt.Errorf("%g is not the index of one of %d names; use a whole number from 0 to %d",
			v, len(names), len(names)-1)
	}
	return nil
}

// Len returns the number of rows. It is 0 for a nil data set.
func (d *Dataset) Len() int {
	if d == nil {
		return 0
	}
	return len(d.rows)
}

// Schema returns the names of the columns and classes.
func (d *Dataset) Schema() Schema { return cmp.Or(d, new(Dataset)).schema.Clone() }

// Row returns the features of row i. The caller must not change them.
func (d *Dataset) Row(i int) []float64 { return d.table.row(d.rows[i]) }

// Label returns the label of row i, or NaN if the data has no labels.
func (d *Dataset) Label(i int) float64 {
	if d.y == nil {
		return math.NaN()
	}
	return d.y[i]
}

// Weight returns the weight of row i.
func (d *Dataset) Weight(i int) float64 {
	if d.w == nil {
		return 1
	}
	return d.w[i]
}

// Labels returns a copy of the labels, or nil if the data has none.
func (d *Dataset) Labels() []float64 { return slices.Clone(cmp.Or(d, new(Dataset)).y) }

// Weights returns a copy of the weights, which are all 1 unless they were set.
func (d *Dataset) Weights() []float64 {
	d = cmp.Or(d, new(Dataset))
	if d.w == nil {
		return slices.Repeat([]float64{1}, d.Len())
	}
	return slices.Clone(d.w)
}

// IDs returns each row's place in the dataframe or matrix that it came from.
// Rows keep their IDs through subsets and splits.
func (d *Dataset) IDs() []int {
	if d.Len() == 0 {
		return nil
	}
	return ints.Pick(d.table.ids, d.rows)
}

// SourceLen returns the number of rows in the dataframe or matrix that d came from.
func (d *Dataset) SourceLen() int {
	if d.Len() == 0 {
		return 0
	}
	return d.table.source
}

// Column returns a copy of the values of one feature.
func (d *Dataset) Column(feature int) []float64 {
	column := make([]float64, d.Len())
	for i := range column {
		column[i] = d.Row(i)[feature]
	}
	return column
}

// Matrix returns a copy of the features, with a row for each row of d.
func (d *Dataset) Matrix() *mat.Dense {
	if d.Len() == 0 {
		return new(mat.Dense)
	}
	x := mat.NewDense(d.Len(), len(d.schema.Features), nil)
	for i := range d.Len() {
		x.SetRow(i, d.Row(i))
	}
	return x
}

// Subset returns the given rows, which may repeat. It copies no features, and
// it keeps every class and level, even those that no chosen row has.
func (d *Dataset) Subset(rows []int) (*Dataset, error) {
	if len(rows) == 0 {
		return nil, errNoRows
	}
	for _, i := range rows {
		if i < 0 || i >= d.Len() {
			return nil, fmt.Errorf("rml: there is no row %d; the rows run from 0 to %d", i, d.Len()-1)
		}
	}
	return d.subset(rows), nil
}

func (d *Dataset) subset(rows []int) *Dataset {
	return &Dataset{
		schema: d.schema, table: d.table, rows: ints.Pick(d.rows, rows),
		y: ints.Pick(d.y, rows), w: ints.Pick(d.w, rows), groups: ints.Pick(d.groups, rows),
		times: ints.Pick(d.times, rows),
	}
}

// WithLabels returns d with other labels, or with none if y is nil.
func (d *Dataset) WithLabels(y []float64) (*Dataset, error) {
	if err := d.checkColumn("label", y, func(v float64) error { return checkValue(v, d.schema.Classes) }); err != nil {
		return nil, err
	}
	relabelled := *d
	relabelled.y = slices.Clone(y)
	return &relabelled, nil
}

// WithWeights returns d with other weights, or with all ones if w is nil.
func (d *Dataset) WithWeights(w []float64) (*Dataset, error) {
	if err := d.checkColumn("weight", w, checkWeight); err != nil {
		return nil, err
	}
	if w != nil && floats.Max(w) < 1/limit.Magnitude {
		return nil, errAllWeights
	}
	weighted := *d
	weighted.w = slices.Clone(w)
	return &weighted, nil
}

func checkWeight(w float64) error {
	if w < 0 {
		return fmt.Errorf("%g is negative; a weight is a number of copies, so use 0 or more", w)
	}
	return checkValue(w, nil)
}

// checkColumn checks that values is nil, or has a good value for each row.
func (d *Dataset) checkColumn(role string, values []float64, check func(float64) error) error {
	if d.Len() == 0 {
		return errNoRows
	}
	if values != nil && len(values) != d.Len() {
		return fmt.Errorf("rml: %d %ss for %d rows; give one for each row", len(values), role, d.Len())
	}
	for i, v := range values {
		if err := check(v); err != nil {
			return fmt.Errorf("rml: %s of row %d: %w", role, d.table.ids[d.rows[i]], err)
		}
	}
	return nil
}

// Training returns the rows that a learner may use: those of positive weight.
// It fails if there are none, or if d has no labels. A Fit method starts here.
//
// If those weights have a mean under 0.1, it warns through the standard logger of package
// log, once for d and all the data sets that share its features.
func (d *Dataset) Training() (*Dataset, error) {
	switch {
	case d.Len() == 0:
		return nil, errNoRows
	case d.y == nil:
		return nil, errNoLabels
	case d.w != nil && floats.Max(d.w) < 1/limit.Magnitude:
		return nil, errAllWeights
	}
	if warning := limit.SmallWeights(d.w); warning != "" {
		d.table.warned.Do(func() { log.Print("rml: warning: ", warning) })
	}
	if !slices.Contains(d.w, 0) {
		return d, nil
	}
	return d.subset(slices.DeleteFunc(ints.UpTo(d.Len()), func(i int) bool { return d.w[i] == 0 })), nil
}

// String describes the data set in one line.
func (d *Dataset) String() string {
	if d.Len() == 0 {
		return "no rows"
	}
	target := "a number"
	if n := len(d.schema.Classes); n > 0 {
		target = fmt.Sprint(n, " classes")
	}
	return fmt.Sprintf("%d rows, %d features, label %q (%s)", d.Len(), len(d.schema.Features), d.schema.Label, target)
}
