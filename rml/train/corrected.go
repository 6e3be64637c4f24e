package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/loss"
)

// Corrected is the two-stage training of Patrini et al. (2017), Algorithm 1. It estimates the
// transition matrix T, and then trains under [loss.Forward] or [loss.Backward]. If T is known,
// give one of those losses to a [Learner] instead.
//
// A row that is surely of class i, which is called an anchor, is labelled j with the chance
// T[i][j]. So that is what a model of the noisy labels predicts for it (Eq 12-13):
//
//	T[i][j] = p(j | x̄ᵢ),  where x̄ᵢ is a row with a high p(i | x)
//
// Where the classes overlap everywhere there is no anchor, and the overlap is taken for noise.
type Corrected struct {
	// Learner is trained under the corrected loss, so it has no Loss of its own.
	Learner Learner
	// Backward chooses backward correction in the place of forward. An estimate that has no
	// inverse is then mixed with the identity.
	Backward bool
	// Estimator is the model of the noisy labels. The default is the Learner. It predicts its
	// own training rows, so if it memorises them it finds no noise: stop it early, or penalise it.
	Estimator rml.Learner
	// Quantile places the anchor x̄ᵢ, by p(i | x), among the rows labelled i. The default is 0.9,
	// since the very highest is often an overshoot. They take a percentile of all the rows, which
	// can fall outside a small class.
	Quantile float64
}

// Fit returns a [*Model].
func (c Corrected) Fit(ctx context.Context, d *rml.Dataset) (rml.Model, error) {
	if c.Learner.Loss != nil {
		return nil, errors.New("train: a correction takes the place of the Learner's Loss; leave that out")
	}
	t, err := c.Transition(ctx, d)
	if err != nil {
		return nil, err
	}
	c.Learner.Loss = loss.Forward{Transition: t}
	if c.Backward {
		c.Learner.Loss = loss.Backward{Transition: invertible(t)}
	}
	return c.Learner.Fit(ctx, d)
}

// invertible mixes an estimate evenly with the identity if it has no inverse, as when two classes
// share an anchor.
func invertible(t loss.Transition) loss.Transition {
	if (loss.Backward{Transition: t}).Check(true) != nil {
		for i, row := range t {
			row[i]++
			floats.Scale(0.5, row)
		}
	}
	return t
}

// Transition returns the estimate of T. A class that no row has is taken to be free of noise.
func (c Corrected) Transition(ctx context.Context, d *rml.Dataset) (loss.Transition, error) {
	quantile := cmp.Or(c.Quantile, 0.9)
	if !(quantile > 0 && quantile <= 1) {
		return nil, fmt.Errorf("train: Quantile is %g; use a number above 0 and no more than 1", quantile)
	}
	d, err := classified("a correction", d)
	if err != nil {
		return nil, err
	}
	if c.Estimator == nil {
		c.Estimator = c.Learner
	}
	p, err := fitAndPredict(ctx, c.Estimator, rml.Split{Train: d, Test: d})
	if err != nil {
		return nil, fmt.Errorf("train: estimating the transition matrix: %w", err)
	}
	t := make(loss.Transition, len(p.Classes))
	for i, rows := range rowsByClass(d) {
		if len(rows) == 0 {
			t[i] = make([]float64, len(t))
			t[i][i] = 1
			continue
		}
		slices.SortFunc(rows, func(a, b int) int { return cmp.Compare(p.Values.At(a, i), p.Values.At(b, i)) })
		var places, copies []float64
		for place, row := range rows {
			places = append(places, float64(place))
			copies = append(copies, d.Weight(row))
		}
		anchor := rows[int(stat.Quantile(quantile, stat.Empirical, places, copies))]
		t[i] = mat.Row(nil, anchor, p.Values)
		floats.Scale(1/floats.Sum(t[i]), t[i])
	}
	return t, nil
}
