package biasvar

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
)

// A Result is a finished sweep: the error, bias, variance and noise of each row at
// each step. It never changes. Its methods number rows by their place in
// [Result.Data], and steps from 0.
type Result struct {
	data                      *rml.Dataset
	axis                      rml.Axis
	loss                      Loss
	replicates, folds, groups int
	rare                      []string
	complexity                []float64     // by step; nil if the models do not say
	terms                     []float64     // by row, step and term
	deviations                []float64     // by row, step, term and group; see jackknife.estimate
	omega                     []float64     // by row: what Weighted has multiplied its terms by
	lossVariance              []float64     // by row and step
	central                   []float64     // by step, row and output; nil once changed or if made by FromCurves
	training                  trainingCurve // empty unless asked for, and once changed
}

var errEmpty = errors.New("biasvar: the result is empty; check the error that came with it")

func (r *Result) empty() bool { return r == nil || r.data == nil }

// Data returns the rows that were scored.
func (r *Result) Data() *rml.Dataset { return cmp.Or(r, new(Result)).data }

// Axis returns the hyper-parameter that was swept.
func (r *Result) Axis() rml.Axis {
	r = cmp.Or(r, new(Result))
	return rml.Axis{Name: r.axis.Name, Values: slices.Clone(r.axis.Values)}
}

// Replicates returns the number of training sets that were used.
func (r *Result) Replicates() int { return cmp.Or(r, new(Result)).replicates }

// RareClasses names the classes that are too rare to judge: when one of their rows
// is held out, the training set can expect less than one other. Their figures are
// finite, but say more about the table's size than about the rows.
func (r *Result) RareClasses() []string { return slices.Clone(cmp.Or(r, new(Result)).rare) }

// Curve returns the weighted mean over all rows (Eq 15-17).
func (r *Result) Curve() Curve {
	if r.empty() {
		return Curve{}
	}
	c := r.curve(r.mean(ints.UpTo(r.data.Len())))
	c.TrainingError = slices.Clone(r.training.mean)
	c.TrainingErrorSE = slices.Clone(r.training.se)
	return c
}

// CurveOf returns the weighted mean over some rows, or the curve of a single row:
// the error on a set of Definition 1. If none of them has any weight, they count
// equally.
func (r *Result) CurveOf(rows ...int) (Curve, error) {
	if err := r.checkRows(rows); err != nil {
		return Curve{}, err
	}
	return r.curve(r.mean(rows)), nil
}

func (r *Result) checkRows(rows []int) error {
	if r.empty() {
		return errEmpty
	}
	if len(rows) == 0 {
		return errNoRows
	}
	_, err := r.data.Subset(rows)
	return err
}

func (r *Result) mean(rows []int) profile {
	weights := make([]float64, len(rows))
	for i, row := range rows {
		weights[i] = r.data.Weight(row)
	}
	if floats.Sum(weights) == 0 {
		floats.AddConst(1, weights)
	}
	total, p := floats.Sum(weights), r.profile(0)

	// Runs of rows are summed apart and then joined in order, whatever the number of cores.
	const shortest, most = 256, 32
	sums := make([]profile, min(most, 1+len(rows)/shortest))
	sum := func(run int) {
		mean := profile{p.steps, make([]float64, len(p.terms)), make([]float64, len(p.deviations)), make([]float64, p.steps), 0}
		for i := run * len(rows) / len(sums); i < (run+1)*len(rows)/len(sums); i++ {
			mean.add(weights[i]/total, r.profile(rows[i]))
		}
		sums[run] = mean
	}
	var team sync.WaitGroup
	for run := 1; run < len(sums); run++ {
		team.Go(func() { sum(run) })
	}
	sum(0)
	team.Wait()
	for _, other := range sums[1:] {
		sums[0].add(1, other)
	}
	return sums[0]
}

func (r *Result) curve(p profile) Curve {
	c := Curve{Axis: r.Axis(), Loss: r.loss, Complexity: slices.Clone(r.complexity)}
	for _, column := range []*[]float64{&c.Error, &c.Bias, &c.Variance, &c.Noise, &c.ErrorSE, &c.BiasSE, &c.VarianceSE} {
		*column = slices.Grow(*column, p.steps)
	}
	c.Jackknife = slices.Grow(c.Jackknife, p.steps)
	for step := range p.steps {
		c.append(p.termsAt(step), p.deviationsAt(step))
		c.Jackknife = append(c.Jackknife, split(p.deviationsAt(step)))
	}
	return c
}

// Frame returns the frame of [Result.Curve].
func (r *Result) Frame() dataframe.DataFrame { return r.Curve().Frame() }

// Rows returns a line for each row at each of the given steps, or at every step if
// none is given. The column "row" has the row's ID and "label" its label; the rest
// are as in [Curve.Frame]. A step that does not exist sets the frame's Err.
func (r *Result) Rows(steps ...int) dataframe.DataFrame {
	r = cmp.Or(r, new(Result))
	for _, step := range steps {
		if err := r.checkStep(step); err != nil {
			return dataframe.DataFrame{Err: err}
		}
	}
	if len(steps) == 0 {
		steps = ints.UpTo(len(r.axis.Values))
	}
	lines := Curve{Axis: rml.Axis{Name: r.axis.Name}}
	var rows []int
	for row := range r.data.Len() {
		for _, step := range steps {
			rows = append(rows, row)
			lines.Axis.Values = append(lines.Axis.Values, r.axis.Values[step])
			lines.append(r.profile(row).termsAt(step), r.profile(row).deviationsAt(step))
		}
	}
	d, err := r.data.Subset(rows)
	if err != nil {
		return dataframe.DataFrame{Err: err}
	}
	return lines.frame(identity(d)...)
}

// identity returns the column "row" and, if d has labels, the column "label".
func identity(d *rml.Dataset) []series.Series {
	columns := []series.Series{series.New(d.IDs(), series.Int, "row")}
	if labels := d.LabelSeries(); labels.Len() > 0 {
		labels.Name = "label"
		columns = append(columns, labels)
	}
	return columns
}

// Central returns the prediction from which each row's bias is measured at a step.
// It is the mean prediction under squared loss (the f̄ of Eq 4), the normalised
// geometric mean under log loss, and the shares of the vote under 0-1 loss.
func (r *Result) Central(step int) (*rml.Predictions, error) {
	r = cmp.Or(r, new(Result))
	if err := r.checkStep(step); err != nil {
		return nil, err
	}
	if r.central == nil {
		return nil, errors.New("biasvar: this result has no predictions; ask the one that Sweep or Simulate returned")
	}
	s := r.data.Schema()
	n := r.data.Len() * s.Outputs()
	values := mat.NewDense(r.data.Len(), s.Outputs(), slices.Clone(r.central[step*n:][:n]))
	return &rml.Predictions{Classes: s.Classes, Values: values}, nil
}

func (r *Result) checkStep(step int) error {
	if step < 0 || step >= len(r.axis.Values) {
		return fmt.Errorf("biasvar: there is no step %d; the steps run from 0 to %d", step, len(r.axis.Values)-1)
	}
	return nil
}

// String describes the sweep and its balance points, and warns of rare classes and
// duplicate rows that were not grouped.
func (r *Result) String() string {
	if r.empty() {
		return "an empty result"
	}
	s := fmt.Sprintf("%d rows, %d replicates, %v: %v", r.data.Len(), r.replicates, r.loss, r.Curve().Balance())
	if len(r.rare) > 0 {
		s += fmt.Sprintf("; too rare to judge: %q", r.rare)
	}
	if n := duplicates(r.data); n > 0 && r.folds > 1 {
		s += fmt.Sprintf("; %d duplicate rows may flatter complex models", n)
	}
	return s
}

// duplicates counts the rows that repeat an earlier one of another group, label and all.
func duplicates(d *rml.Dataset) (n int) {
	if slices.Equal(d.GroupDuplicates().Groups(), d.Groups()) {
		return 0
	}
	groups, first := d.Groups(), map[string]int{}
	for i := range d.Len() {
		key := fmt.Sprint(d.Row(i), d.Label(i))
		if earlier, seen := first[key]; !seen {
			first[key] = i
		} else if groups == nil || groups[i] != groups[earlier] {
			n++
		}
	}
	return n
}
