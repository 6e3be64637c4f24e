package biasvar

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gota/gota/series"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
)

// FromCurves returns the result that has each curve as one of its rows, so that sets
// known from formulas can be studied like measured ones. It takes them to be exact.
func FromCurves(rows ...Curve) (*Result, error) {
	if len(rows) == 0 {
		return nil, errNoRows
	}
	first := rows[0]
	d, err := rml.New(rml.Schema{}, mat.NewDense(len(rows), 1, nil), nil)
	if err := errors.Join(err, first.Axis.Check()); err != nil {
		return nil, err
	}
	r := &Result{
		data: d, axis: rml.Axis{Name: first.Axis.Name, Values: slices.Clone(first.Axis.Values)}, loss: first.Loss,
		omega:      slices.Repeat([]float64{1}, len(rows)),
		complexity: slices.Clone(first.Complexity), lossVariance: make([]float64, len(rows)*len(first.Error)),
	}
	r.terms = slices.Grow(r.terms, len(rows)*len(first.Error)*len(terms{}))
	for i, c := range rows {
		if err := c.Check(); err != nil {
			return nil, err
		}
		if !slices.Equal(c.Axis.Values, r.axis.Values) || c.Loss != r.loss {
			return nil, fmt.Errorf("biasvar: curve %d has other steps or another loss than the first; give them all the same", i)
		}
		for step, e := range c.Error {
			t := terms{errorTerm: e, biasTerm: c.Bias[step], varianceTerm: c.Variance[step]}
			if c.Noise != nil {
				t[noiseTerm] = c.Noise[step]
			}
			if !(math.Abs(e-floats.Sum(t[biasTerm:])) <= 1e-9*floats.Norm(t[:], 1)) {
				return nil, fmt.Errorf("biasvar: in curve %d, bias, variance and noise do not sum to the error at step %d; make them", i, step)
			}
			r.terms = append(r.terms, t[:]...)
		}
	}
	return r, nil
}

var errNoRows = errors.New("biasvar: no rows were chosen; choose at least one")

// Where returns the rows that have one of the values, as text, in a column of the
// dataframe that the data came from. The column need not be a feature: rows are found
// in it by their IDs. To select by any other test, make a column of booleans, as
// [series.Series.Compare] does, and ask for "true".
func (r *Result) Where(column series.Series, values ...string) ([]int, error) {
	if column.Err != nil {
		return nil, fmt.Errorf("biasvar: the column carries an error from an earlier step: %w", column.Err)
	}
	if column.Type() == "" {
		return nil, errors.New("biasvar: the column is empty; take one from the dataframe with Col")
	}
	if column.Len() != r.data.SourceLen() {
		return nil, fmt.Errorf("biasvar: column %q has %d rows, and the data came from %d; take it from the whole dataframe that was given to FromFrame", column.Name, column.Len(), r.data.SourceLen())
	}
	ids, wanted := r.data.IDs(), series.New(values, column.Type(), "")
	chosen := make([]bool, len(ids))
	for i, value := range values {
		found := false
		for row, id := range ids {
			if column.Elem(id).Eq(wanted.Elem(i)) {
				found, chosen[row] = true, true
			}
		}
		if !found {
			return nil, fmt.Errorf("biasvar: no row has %q in column %q; check the spelling", value, column.Name)
		}
	}
	rows := slices.DeleteFunc(ints.UpTo(len(ids)), func(row int) bool { return !chosen[row] })
	if len(rows) == 0 {
		return nil, errNoRows
	}
	return rows, nil
}

// Subset returns the result for some rows alone, with no refit. They are numbered
// afresh from 0, and keep their IDs.
func (r *Result) Subset(rows ...int) (*Result, error) {
	if r.empty() {
		return nil, errEmpty
	}
	if len(rows) == 0 {
		return nil, errNoRows
	}
	d, err := r.data.Subset(rows)
	if err != nil {
		return nil, err
	}
	sub := *r
	sub.training = trainingCurve{}
	sub.data, sub.central = d, nil
	sub.terms, sub.deviations, sub.lossVariance, sub.omega = nil, nil, nil, nil
	for _, row := range rows {
		p := r.profile(row)
		sub.omega = append(sub.omega, p.omega)
		sub.terms = append(sub.terms, p.terms...)
		sub.deviations = append(sub.deviations, p.deviations...)
		sub.lossVariance = append(sub.lossVariance, p.lossVariance...)
	}
	return &sub, nil
}

// Weighted returns the result with each row's terms multiplied by its ω, so that its
// curve is the weighted error of Eq 25. The models stay as they were: these weights
// act in scoring. Weights that act in training are [Options.TrainingWeights], and can
// move the balance point the other way.
func (r *Result) Weighted(omega []float64) (*Result, error) {
	r = cmp.Or(r, new(Result))
	if omega == nil {
		omega = []float64{} // so that it is refused
	}
	if _, err := r.data.WithWeights(omega); err != nil {
		return nil, err
	}
	w := *r
	w.training = trainingCurve{}
	w.omega = floats.MulTo(make([]float64, len(omega)), r.omega, omega)
	w.terms, w.deviations, w.lossVariance, w.central = slices.Clone(r.terms), slices.Clone(r.deviations), slices.Clone(r.lossVariance), nil
	for row, factor := range omega {
		p := w.profile(row)
		floats.Scale(factor, p.terms)
		floats.Scale(factor, p.deviations)
		floats.Scale(factor*factor, p.lossVariance)
	}
	return &w, nil
}

// Shifted returns the result with a term δ added to each row's bias, and so to its
// error, at each step (Propositions 9-12). The function is given the present bias. Its
// answer is taken to be exact, so standard errors stay as they were.
func (r *Result) Shifted(delta func(row, step int, bias float64) float64) (*Result, error) {
	if r.empty() {
		return nil, errEmpty
	}
	if delta == nil {
		return nil, errors.New("biasvar: the shift is nil; pass a function")
	}
	s := *r
	s.training = trainingCurve{}
	s.terms, s.central = slices.Clone(r.terms), nil
	for row := range r.data.Len() {
		for step := range r.axis.Values {
			t := s.profile(row).termsAt(step)
			d := delta(row, step, t[biasTerm])
			if math.IsNaN(d) || math.IsInf(d, 0) {
				return nil, fmt.Errorf("biasvar: the shift is %g for row %d at step %d; return a finite number", d, row, step)
			}
			t[biasTerm] += d
			t[errorTerm] += d
		}
	}
	return &s, nil
}
