package audit

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/forest"
	"github.com/rml-notebooks/robustml/rml/internal/basemodel"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/noise"
)

// continuous holds the rows whose labels are judged as numbers.
type continuous struct {
	table  *basemodel.Table // in which no other row has a label
	rows   []int
	labels []float64 // of those rows
}

// A pilot is a quick first fit to those labels, on one scale.
type pilot struct {
	scale       scale
	labels      []float64 // on that scale
	predictions []float64 // for every row
	noise.Outliers
}

func (r *Report) judgeNumbers(ctx context.Context, o Options) (err error) {
	c := continuous{r.table, ints.UpTo(r.data.Len()), r.data.Labels()}
	if mass, found := pointMass(c.labels); found && o.Predictions == nil {
		err = r.judgeInflated(ctx, mass, o)
	} else {
		err = r.judgeContinuous(ctx, c, o)
	}
	if err != nil {
		return err
	}
	round := rounding(c.labels)
	for i := range r.Rows {
		r.Rows[i].Suggested = round(r.Rows[i].Suggested)
	}
	r.flag()
	r.keepLabels()
	return nil
}

// judgeContinuous fits twice. A pilot fit chooses the scale and finds the grossest errors,
// which would otherwise drag their neighbours' predictions after them. The base models then
// learn from labels in which those are replaced. Every row gets a suggestion.
func (r *Report) judgeContinuous(ctx context.Context, c continuous, o Options) error {
	var first *pilot
	for _, s := range scalesFor(c.labels) {
		next, err := c.pilot(ctx, s, o)
		if err != nil {
			return err
		}
		if first == nil || next.LogLikelihood > first.LogLikelihood {
			first = next
		}
	}
	if first.scale.knee > 0 {
		r.notef("Errors in %.40q grow with its size, so labels were compared by ratio and not by difference.",
			r.data.Schema().Label)
	}

	cleaned, trust := make([]float64, len(c.rows)), make([]float64, len(c.rows))
	for at, i := range c.rows {
		trust[at] = 1 - first.Wrong[at]
		cleaned[at] = trust[at]*first.labels[at] + first.Wrong[at]*first.predictions[i]
	}
	t, err := c.table.Relabel(nil, c.rows, cleaned)
	if err != nil {
		return err
	}
	if o.Predictions != nil {
		o.Predictions = &rml.Predictions{Values: mat.NewDense(len(r.Rows), 1, first.predictions)}
	}
	outOfFold, err := r.outOfFold(ctx, t, o)
	if err != nil {
		return err
	}
	predictions, shares := noise.Stack(outOfFold, c.rows, cleaned, trust)
	r.setShares(shares)

	residuals := c.residuals(first.labels, predictions)
	widths, err := c.widths(ctx, residuals, o.Seed)
	if err != nil {
		return err
	}
	fit := noise.FitOutliers(residuals, widths)
	for i := range r.Rows {
		r.Rows[i].Suggested = first.scale.back(predictions[i])
	}
	for at, i := range c.rows {
		r.Rows[i].Suspicion, r.Rows[i].Verdict = fit.Wrong[at], Sound
		if math.Abs(residuals[at]) > 3*fit.Scale {
			r.Rows[i].Verdict = Ambiguous
		}
	}
	return nil
}

func (c continuous) pilot(ctx context.Context, s scale, o Options) (*pilot, error) {
	first := &pilot{scale: s, labels: make([]float64, len(c.rows))}
	cut := make([]float64, len(c.rows))
	logSlope := 0.0
	for at, y := range c.labels {
		first.labels[at], cut[at] = s.of(y), s.of(max(s.low, min(y, s.high)))
		logSlope += math.Log(s.slope(y))
	}
	if o.Predictions != nil {
		for _, p := range o.Predictions.Labels() {
			first.predictions = append(first.predictions, s.of(max(s.low, min(p, s.high))))
		}
	} else {
		var err error
		if first.predictions, err = c.outOfBag(ctx, cut, forest.Learner{Trees: 30, MinLeaf: 3, Seed: o.Seed}); err != nil {
			return nil, err
		}
	}
	first.Outliers = noise.FitOutliers(c.residuals(first.labels, first.predictions), nil)
	first.LogLikelihood += logSlope // now a density of the labels themselves, so scales compare
	return first, nil
}

// residuals takes a label for each of the rows, and a prediction for every row.
func (c continuous) residuals(labels, predictions []float64) []float64 {
	return floats.SubTo(make([]float64, len(labels)), labels, ints.Pick(predictions, c.rows))
}

// widths returns how large a residual is usual for rows like each, with a mean of 1. A
// large one is no surprise where labels scatter widely.
func (c continuous) widths(ctx context.Context, residuals []float64, seed uint64) ([]float64, error) {
	limit := 5 * noise.FitOutliers(residuals, nil).Scale
	sizes := make([]float64, len(residuals))
	for i, residual := range residuals {
		sizes[i] = min(math.Abs(residual), limit)
	}
	widths, err := c.outOfBag(ctx, sizes, forest.Learner{Trees: 30, MinLeaf: 20, Seed: seed})
	if err != nil {
		return nil, err
	}
	widths = ints.Pick(widths, c.rows)
	mean := stat.Mean(widths, nil)
	if mean == 0 {
		return nil, nil
	}
	const shrinkage = 0.25
	floats.Scale((1-shrinkage)/mean, widths)
	floats.AddConst(shrinkage, widths)
	return widths, nil
}

func (c continuous) outOfBag(ctx context.Context, y []float64, l forest.Learner) ([]float64, error) {
	t, err := c.table.Relabel(nil, c.rows, y)
	if err != nil {
		return nil, err
	}
	outOfFold, err := basemodel.OutOfFold(ctx, t, []basemodel.Model{basemodel.Forest("random forest", l)}, l.Seed)
	if err != nil {
		return nil, err
	}
	return mat.Col(nil, 0, outOfFold[0]), nil
}
