// Package continuous stacks the base models for a label that is a number, and finds its outliers.
// An audit reports those, and a blend learns without them.
package continuous

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/forest"
	"github.com/rml-notebooks/robustml/rml/internal/basemodel"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/limit"
	"github.com/rml-notebooks/robustml/rml/internal/noise"
)

// Labels holds the rows whose labels are judged as numbers.
type Labels struct {
	Table  *basemodel.Table
	Rows   []int
	Values []float64 // of those rows
}

// A pilot is a quick first fit to those labels, on one scale.
type pilot struct {
	scale       Scale
	labels      []float64 // on that scale
	predictions []float64 // for every row
	noise.Outliers
}

// A Fit explains the labels, on its scale.
type Fit struct {
	Scale                Scale
	Predictions          []float64 // out of fold, for every row of the table
	Shares, Coefficients []float64 // see [noise.Stack]
	Residuals            []float64 // of the labelled rows
	Outliers             noise.Outliers
	Widths               []float64 // of the labelled rows, or nil if all are alike; see [noise.FitOutliers]

	outOfFold      []*mat.Dense // what was stacked
	targets, trust []float64    // of the labelled rows
}

// stack sets the predictions of f.
func (f *Fit) stack(outOfFold []*mat.Dense, rows []int, targets, trust []float64) {
	f.outOfFold = outOfFold
	f.targets = targets
	f.trust = trust
	f.Predictions, f.Shares, f.Coefficients = noise.Stack(outOfFold, rows, targets, trust)
}

// Restack returns the predictions for every row of a stack that is fitted only to some of the
// labelled rows, given by their places among those.
func (c Labels) Restack(f *Fit, places []int) []float64 {
	predictions, _, _ := noise.Stack(
		f.outOfFold, ints.Pick(c.Rows, places), ints.Pick(f.targets, places), ints.Pick(f.trust, places))
	return predictions
}

// Fit fits twice. A pilot fit chooses the scale and finds the grossest errors, which would
// otherwise drag their neighbours' predictions after them. The base models then learn from labels
// in which those are replaced. If own is not nil, it takes the place of all of them.
func (c Labels) Fit(ctx context.Context, models []basemodel.Model, own *rml.Predictions, seed uint64) (*Fit, error) {
	var first *pilot
	for _, s := range scalesFor(c.Values) {
		next, err := c.pilot(ctx, s, own, seed)
		if err != nil {
			return nil, err
		}
		if first == nil || next.LogLikelihood > first.LogLikelihood {
			first = next
		}
	}

	cleaned, trust := make([]float64, len(c.Rows)), make([]float64, len(c.Rows))
	for at, i := range c.Rows {
		trust[at] = 1 - first.Wrong[at]
		cleaned[at] = trust[at]*first.labels[at] + first.Wrong[at]*first.predictions[i]
	}
	outOfFold := []*mat.Dense{mat.NewDense(len(first.predictions), 1, first.predictions)}
	if own == nil {
		var err error
		outOfFold, err = c.outOfFold(ctx, cleaned, models, seed)
		if err != nil {
			return nil, err
		}
	}
	f := &Fit{Scale: first.scale}
	f.stack(outOfFold, c.Rows, cleaned, trust)
	f.Residuals = c.residuals(first.labels, f.Predictions)
	widths, err := c.widths(ctx, f.Residuals, noise.FitOutliers(f.Residuals, nil).Scale, seed)
	if err != nil {
		return nil, err
	}
	f.Widths, f.Outliers = widths, noise.FitOutliers(f.Residuals, widths)
	return f, nil
}

// Rescale corrects the widths of f for as long as that explains the labels better. One estimate of
// them is cautious, and cannot reach a scatter that differs many times over between rows.
func (c Labels) Rescale(ctx context.Context, f *Fit, seed uint64) error {
	const rounds = 3
	const leastGain, gainPerRow = 2, 0.02 // in log likelihood: to keep a round, and to be worth another
	for round := uint64(1); round <= rounds && f.Widths != nil; round++ {
		scaled := floats.DivTo(make([]float64, len(c.Rows)), f.Residuals, f.Widths)
		widths, err := c.widths(ctx, scaled, f.Outliers.Scale, seed+round)
		if err != nil || widths == nil {
			return err
		}
		floats.Mul(widths, f.Widths)
		floats.Scale(1/stat.Mean(widths, nil), widths)
		outliers := noise.FitOutliers(f.Residuals, widths)
		gain := outliers.LogLikelihood - f.Outliers.LogLikelihood
		if gain > leastGain {
			f.Widths, f.Outliers = widths, outliers
		}
		if gain < max(leastGain, gainPerRow*float64(len(c.Rows))) {
			break
		}
	}
	return nil
}

// FitTrusting is like [Labels.Fit], but takes every label as right and their scale as plain.
func (c Labels) FitTrusting(ctx context.Context, models []basemodel.Model, seed uint64) (*Fit, error) {
	f := &Fit{Outliers: noise.Outliers{Wrong: make([]float64, len(c.Rows))}}
	f.Scale.Centre, f.Scale.Spread = stat.MeanStdDev(c.Values, nil)
	f.Scale.Spread = max(f.Scale.Spread, 1/limit.Magnitude)
	labels := make([]float64, len(c.Rows))
	for at, y := range c.Values {
		labels[at] = f.Scale.Of(y)
	}
	outOfFold, err := c.outOfFold(ctx, labels, models, seed)
	if err != nil {
		return nil, err
	}
	trust := slices.Repeat([]float64{1}, len(labels))
	f.stack(outOfFold, c.Rows, labels, trust)
	f.Residuals = c.residuals(labels, f.Predictions)
	return f, nil
}

// Cleaned returns the labels on the scale of f, each drawn towards its prediction by the chance
// that it is wrong.
func (c Labels) Cleaned(f *Fit) []float64 {
	cleaned := ints.Pick(f.Predictions, c.Rows)
	for at, residual := range f.Residuals {
		cleaned[at] += (1 - f.Outliers.Wrong[at]) * residual
	}
	return cleaned
}

func (c Labels) pilot(ctx context.Context, s Scale, own *rml.Predictions, seed uint64) (*pilot, error) {
	first := &pilot{scale: s, labels: make([]float64, len(c.Rows))}
	cut := make([]float64, len(c.Rows))
	logSlope := 0.0
	for at, y := range c.Values {
		first.labels[at], cut[at] = s.Of(y), s.Of(max(s.low, min(y, s.high)))
		logSlope += math.Log(s.slope(y))
	}
	if own != nil {
		for _, p := range own.Labels() {
			first.predictions = append(first.predictions, s.Of(max(s.low, min(p, s.high))))
		}
	} else {
		var err error
		first.predictions, err = c.outOfBag(ctx, cut, forest.Learner{Trees: 30, MinLeaf: 3, Seed: seed})
		if err != nil {
			return nil, err
		}
	}
	first.Outliers = noise.FitOutliers(c.residuals(first.labels, first.predictions), nil)
	first.LogLikelihood += logSlope // now a density of the labels themselves, so scales compare
	return first, nil
}

// residuals takes a label for each of the rows, and a prediction for every row.
func (c Labels) residuals(labels, predictions []float64) []float64 {
	return floats.SubTo(make([]float64, len(labels)), labels, ints.Pick(predictions, c.Rows))
}

// widths returns how large a residual is usual for rows like each, with a mean of 1. A
// large one is no surprise where labels scatter widely.
func (c Labels) widths(ctx context.Context, residuals []float64, scale float64, seed uint64) ([]float64, error) {
	limit := 5 * scale
	sizes := make([]float64, len(residuals))
	for i, residual := range residuals {
		sizes[i] = min(math.Abs(residual), limit)
	}
	widths, err := c.outOfBag(ctx, sizes, forest.Learner{Trees: 30, MinLeaf: 20, Seed: seed})
	if err != nil {
		return nil, err
	}
	widths = ints.Pick(widths, c.Rows)
	mean := stat.Mean(widths, nil)
	if mean == 0 {
		return nil, nil
	}
	const shrinkage = 0.25
	floats.Scale((1-shrinkage)/mean, widths)
	floats.AddConst(shrinkage, widths)
	return widths, nil
}

func (c Labels) outOfBag(ctx context.Context, y []float64, l forest.Learner) ([]float64, error) {
	outOfFold, err := c.outOfFold(ctx, y, []basemodel.Model{basemodel.Forest("random forest", l)}, l.Seed)
	if err != nil {
		return nil, err
	}
	return mat.Col(nil, 0, outOfFold[0]), nil
}

func (c Labels) outOfFold(
	ctx context.Context, y []float64, models []basemodel.Model, seed uint64,
) ([]*mat.Dense, error) {
	t, err := c.Table.Relabel(nil, c.Rows, y)
	if err != nil {
		return nil, err
	}
	return basemodel.OutOfFold(ctx, t, models, seed)
}
