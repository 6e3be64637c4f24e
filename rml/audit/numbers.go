package audit

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/audit/internal/noise"
	"github.com/rml-notebooks/robustml/rml/audit/internal/opinion"
	"github.com/rml-notebooks/robustml/rml/forest"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
)

// amounts are the rows whose labels are judged as numbers.
type amounts struct {
	table  *opinion.Table // in which no other row has a label
	rows   []int
	labels []float64 // of those rows
}

// A glance is a quick first look at the amounts, on one scale.
type glance struct {
	scale       scale
	labels      []float64 // on that scale
	predictions []float64 // for every row
	noise.Outliers
}

func (r *Report) judgeNumbers(ctx context.Context, o Options) (err error) {
	a := amounts{r.table, ints.UpTo(r.data.Len()), r.data.Labels()}
	if heap, found := heapOf(a.labels); found && o.Predictions == nil {
		err = r.judgeHeaped(ctx, heap, o)
	} else {
		err = r.judgeAmounts(ctx, a, o)
	}
	if err != nil {
		return err
	}
	round := rounding(a.labels)
	for i := range r.Rows {
		r.Rows[i].Suggested = round(r.Rows[i].Suggested)
	}
	r.flag()
	r.keepLabels()
	return nil
}

// judgeAmounts looks twice. A glance chooses the scale and finds the grossest errors,
// which would otherwise drag their neighbours' predictions after them. The families then
// learn from labels in which those are replaced. Every row gets a suggestion.
func (r *Report) judgeAmounts(ctx context.Context, a amounts, o Options) error {
	var g *glance
	for _, s := range scalesFor(a.labels) {
		next, err := a.glance(ctx, s, o)
		if err != nil {
			return err
		}
		if g == nil || next.LogLikelihood > g.LogLikelihood {
			g = next
		}
	}
	if g.scale.knee > 0 {
		r.notef("Errors in %.40q grow with its size, so labels were compared by ratio and not by difference.", r.data.Schema().Label)
	}

	mended, trust := make([]float64, len(a.rows)), make([]float64, len(a.rows))
	for at, i := range a.rows {
		trust[at] = 1 - g.Wrong[at]
		mended[at] = trust[at]*g.labels[at] + g.Wrong[at]*g.predictions[i]
	}
	t, err := a.relabel(mended)
	if err != nil {
		return err
	}
	if o.Predictions != nil {
		o.Predictions = &rml.Predictions{Values: mat.NewDense(len(r.Rows), 1, g.predictions)}
	}
	opinions, err := r.ask(ctx, t, o)
	if err != nil {
		return err
	}
	predictions, shares := noise.Combine(opinions, a.rows, mended, trust)
	r.setShares(shares)

	residuals := a.residuals(g.labels, predictions)
	widths, err := a.widths(ctx, residuals, o.Seed)
	if err != nil {
		return err
	}
	fit := noise.FitOutliers(residuals, widths)
	for i := range r.Rows {
		r.Rows[i].Suggested = g.scale.back(predictions[i])
	}
	for at, i := range a.rows {
		r.Rows[i].Suspicion, r.Rows[i].Verdict = fit.Wrong[at], Sound
		if math.Abs(residuals[at]) > 3*fit.Scale {
			r.Rows[i].Verdict = Ambiguous
		}
	}
	return nil
}

func (a amounts) glance(ctx context.Context, s scale, o Options) (*glance, error) {
	g := &glance{scale: s, labels: make([]float64, len(a.rows))}
	cut, logSlope := make([]float64, len(a.rows)), 0.0
	for at, y := range a.labels {
		g.labels[at], cut[at] = s.of(y), s.of(max(s.low, min(y, s.high)))
		logSlope += math.Log(s.slope(y))
	}
	if o.Predictions != nil {
		for _, p := range o.Predictions.Labels() {
			g.predictions = append(g.predictions, s.of(max(s.low, min(p, s.high))))
		}
	} else {
		var err error
		if g.predictions, err = a.outOfBag(ctx, cut, forest.Learner{Trees: 30, MinLeaf: 3, Seed: o.Seed}); err != nil {
			return nil, err
		}
	}
	g.Outliers = noise.FitOutliers(a.residuals(g.labels, g.predictions), nil)
	g.LogLikelihood += logSlope // now a density of the labels themselves, so scales compare
	return g, nil
}

// residuals takes a label for each amount, and a prediction for every row.
func (a amounts) residuals(labels, predictions []float64) []float64 {
	return floats.SubTo(make([]float64, len(labels)), labels, ints.Pick(predictions, a.rows))
}

// relabel returns the table with another label for each amount.
func (a amounts) relabel(labels []float64) (*opinion.Table, error) {
	return a.table.Relabel(nil, a.rows, labels)
}

// widths returns how large a residual is usual for rows like each, with a mean of 1. A
// large one is no surprise where labels scatter widely.
func (a amounts) widths(ctx context.Context, residuals []float64, seed uint64) ([]float64, error) {
	limit, sizes := 5*noise.FitOutliers(residuals, nil).Scale, make([]float64, len(residuals))
	for i, residual := range residuals {
		sizes[i] = min(math.Abs(residual), limit)
	}
	widths, err := a.outOfBag(ctx, sizes, forest.Learner{Trees: 30, MinLeaf: 20, Seed: seed})
	if err != nil {
		return nil, err
	}
	widths = ints.Pick(widths, a.rows)
	mean := stat.Mean(widths, nil)
	if mean == 0 {
		return nil, nil
	}
	const shrinkage = 0.25
	floats.Scale((1-shrinkage)/mean, widths)
	floats.AddConst(shrinkage, widths)
	return widths, nil
}

func (a amounts) outOfBag(ctx context.Context, y []float64, l forest.Learner) ([]float64, error) {
	t, err := a.relabel(y)
	if err != nil {
		return nil, err
	}
	opinions, err := opinion.Ask(ctx, t, []opinion.Family{opinion.Forest("random forest", l)}, l.Seed)
	if err != nil {
		return nil, err
	}
	return mat.Col(nil, 0, opinions[0]), nil
}
