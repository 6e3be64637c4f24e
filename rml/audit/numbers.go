package audit

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/audit/internal/noise"
	"github.com/rml-notebooks/robustml/rml/audit/internal/opinion"
	"github.com/rml-notebooks/robustml/rml/forest"
	"github.com/rml-notebooks/robustml/rml/internal/limit"
)

// A glance is a quick first look at the labels of a regression, on one scale.
type glance struct {
	scale       scale
	labels      []float64 // on that scale
	predictions []float64
	noise.Outliers
}

// judgeNumbers looks twice. A glance chooses the scale and finds the grossest errors,
// which would otherwise drag their neighbours' predictions after them. The families then
// learn from labels in which those are replaced.
func (r *Report) judgeNumbers(ctx context.Context, o Options) error {
	var g *glance
	for _, s := range scalesFor(r.data.Labels()) {
		next, err := r.glance(ctx, s, o)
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

	mended, trust := make([]float64, len(r.Rows)), make([]float64, len(g.labels))
	for i, y := range g.labels {
		trust[i] = 1 - g.Wrong[i]
		mended[i] = trust[i]*y + g.Wrong[i]*g.predictions[i]
	}
	t, err := r.table.WithLabels(mended)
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
	predictions, shares := noise.Combine(opinions, mended[:len(trust)], trust)
	r.setShares(shares)

	residuals := floats.SubTo(make([]float64, len(trust)), g.labels, predictions[:len(trust)])
	widths, err := r.widths(ctx, residuals, o.Seed)
	if err != nil {
		return err
	}
	fit := noise.FitOutliers(residuals, widths)
	for i := range r.Rows {
		r.Rows[i].Suggested = g.scale.back(predictions[i])
	}
	for i, wrong := range fit.Wrong {
		r.Rows[i].Suspicion, r.Rows[i].Verdict = wrong, Sound
		if math.Abs(residuals[i]) > 3*fit.Scale {
			r.Rows[i].Verdict = Ambiguous
		}
	}
	r.flag()
	r.keepLabels()
	return nil
}

func (r *Report) glance(ctx context.Context, s scale, o Options) (*glance, error) {
	g := &glance{scale: s, labels: r.data.Labels()}
	cut, logSlope := make([]float64, len(r.Rows)), 0.0
	for i, y := range g.labels {
		g.labels[i], cut[i] = s.of(y), s.of(max(s.low, min(y, s.high)))
		logSlope += math.Log(s.slope(y))
	}
	if o.Predictions != nil {
		for _, p := range o.Predictions.Labels() {
			g.predictions = append(g.predictions, s.of(max(s.low, min(p, s.high))))
		}
	} else {
		var err error
		if g.predictions, err = r.outOfBag(ctx, cut, forest.Learner{Trees: 30, MinLeaf: 3, Seed: o.Seed}); err != nil {
			return nil, err
		}
	}
	g.Outliers = noise.FitOutliers(floats.SubTo(make([]float64, len(g.labels)), g.labels, g.predictions[:len(g.labels)]), nil)
	g.LogLikelihood += logSlope // now a density of the labels themselves, so scales compare
	return g, nil
}

// widths returns how large a residual is usual for rows like each, with a mean of 1. A
// large one is no surprise where labels scatter widely.
func (r *Report) widths(ctx context.Context, residuals []float64, seed uint64) ([]float64, error) {
	limit, sizes := 5*noise.FitOutliers(residuals, nil).Scale, make([]float64, len(r.Rows))
	for i, residual := range residuals {
		sizes[i] = min(math.Abs(residual), limit)
	}
	widths, err := r.outOfBag(ctx, sizes, forest.Learner{Trees: 30, MinLeaf: 20, Seed: seed})
	if err != nil {
		return nil, err
	}
	widths = widths[:len(residuals)]
	mean := stat.Mean(widths, nil)
	if mean == 0 {
		return nil, nil
	}
	const shrinkage = 0.25
	floats.Scale((1-shrinkage)/mean, widths)
	floats.AddConst(shrinkage, widths)
	return widths, nil
}

func (r *Report) outOfBag(ctx context.Context, y []float64, l forest.Learner) ([]float64, error) {
	t, err := r.table.WithLabels(y)
	if err != nil {
		return nil, err
	}
	opinions, err := opinion.Ask(ctx, t, []opinion.Family{opinion.Forest("random forest", l)}, l.Seed)
	if err != nil {
		return nil, err
	}
	return mat.Col(nil, 0, opinions[0]), nil
}

// A scale maps labels to numbers of mean near 0 and spread near 1. With a knee it is
// asinh(y/knee), which is a logarithm that also takes zero and negative labels.
type scale struct {
	knee, centre, spread float64
	low, high            float64 // labels beyond these are cut off for learning
}

// scalesFor returns the plain scale and, if nearly all labels are positive or zero, the
// logarithmic one.
func scalesFor(labels []float64) []scale {
	slices.Sort(labels)
	n := len(labels)
	low, high := labels[(n+49)/50], labels[n-1-(n+49)/50]
	if low == high {
		low, high = labels[0], labels[n-1]
	}
	scales := []scale{{low: low - (high - low), high: high + (high - low)}}
	if low >= 0 {
		positive := labels[slices.IndexFunc(labels, func(y float64) bool { return y > 0 }):]
		scales = append(scales, scale{knee: positive[len(positive)/100] / 10, low: low / 2, high: scales[0].high})
	}
	for i, s := range scales {
		s.spread = 1
		values := make([]float64, n)
		for at, y := range labels {
			values[at] = s.of(max(low, min(y, high)))
		}
		scales[i].centre, scales[i].spread = stat.MeanStdDev(values, nil)
		scales[i].spread = max(scales[i].spread, 1/limit.Magnitude)
	}
	return scales
}

func (s scale) of(y float64) float64 {
	if s.knee > 0 {
		y = math.Asinh(y / s.knee)
	}
	return (y - s.centre) / s.spread
}

func (s scale) back(v float64) float64 {
	if v = v*s.spread + s.centre; s.knee > 0 {
		return s.knee * math.Sinh(v)
	}
	return v
}

func (s scale) slope(y float64) float64 {
	if s.knee > 0 {
		return 1 / (math.Hypot(y, s.knee) * s.spread)
	}
	return 1 / s.spread
}
