package compare

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/crossfit"
)

// A Tuner is the learner that wraps a method's grid. It cross-validates each setting, and fits the
// best to all the rows. As in a comparison, a tie goes to the first, and a setting that fails is
// left out.
type Tuner struct {
	Method Method
	// Metric chooses the setting. The default is [Accuracy] for classes and [AbsoluteError] for numbers.
	Metric Metric
	// Folds is 5 by default, or 3 above 10,000 rows, and never more than there are groups.
	Folds int
	// Seed chooses the folds.
	Seed uint64
}

// Fit returns the model of the best setting, which is of that learner's own type.
func (t Tuner) Fit(ctx context.Context, d *rml.Dataset) (rml.Model, error) {
	fitted, err := t.CrossFit(ctx, d)
	if err != nil {
		return nil, err
	}
	return fitted.Model, nil
}

// A candidate is how one setting did in cross-validation.
type candidate struct {
	Setting
	scores    []float64 // by fold
	outOfFold *mat.Dense
}

// CrossFit also names the setting. Each fold's predictions are those of the setting that did best on
// the other folds, so the winner's luck does not flatter them.
func (t Tuner) CrossFit(ctx context.Context, d *rml.Dataset) (*rml.CrossFitted, error) {
	d, err := d.Training()
	if err != nil {
		return nil, err
	}
	t.Metric = t.Metric.orUsual(d.Schema())
	folds, err := crossfit.Folds(d, cmp.Or(t.Folds, crossfit.Usual(d.Len())), t.Seed)
	if err := cmp.Or(t.Method.check(), t.Metric.check(), err); err != nil {
		return nil, fmt.Errorf("compare: %w", err)
	}
	candidates, err := t.try(ctx, d, folds)
	if err != nil {
		return nil, err
	}
	winner := func(total func(scores []float64) float64) candidate {
		merits := make([]float64, len(candidates))
		for i, c := range candidates {
			merits[i] = t.Metric.merit(total(c.scores))
		}
		return candidates[floats.MaxIdx(merits)]
	}
	outOfFold := mat.NewDense(d.Len(), d.Schema().Outputs(), nil)
	for i, fold := range folds {
		c := winner(func(scores []float64) float64 { return floats.Sum(slices.Concat(scores[:i], scores[i+1:])) })
		crossfit.Place(outOfFold, fold.Test, crossfit.Pick(c.outOfFold, fold.Test))
	}
	best := winner(floats.Sum)
	m, err := best.Learner.Fit(ctx, d)
	if err != nil {
		return nil, err
	}
	predictions := &rml.Predictions{Classes: d.Schema().Classes, Values: outOfFold}
	return &rml.CrossFitted{Model: m, OutOfFold: predictions, Method: t.name(best.Setting)}, nil
}

func (t Tuner) name(s Setting) string {
	if s.Name == "" {
		return t.Method.Name
	}
	return fmt.Sprintf("%s (%s)", t.Method.Name, s.Name)
}

// try cross-validates the settings, and returns those that did not fail.
func (t Tuner) try(ctx context.Context, d *rml.Dataset, folds []crossfit.Fold) (candidates []candidate, _ error) {
	var mu sync.Mutex
	var failure error
	progress := rml.Progress{Task: "tuning", Total: len(t.Method.Grid) * len(folds)}
	for at, s := range t.Method.Grid {
		progress.Done = at * len(folds)
		scores := make([]float64, len(folds))
		visit := func(i int, m rml.Model, test *rml.Dataset) error {
			own, err := t.Metric.scoreOf(ctx, m, test)
			if err != nil {
				return fmt.Errorf("scoring fold %d of the %d in cross-validation: %w", i+1, len(folds), err)
			}
			scores[i] = own
			mu.Lock()
			defer mu.Unlock()
			progress.Done++
			rml.ReportProgress(ctx, progress)
			return nil
		}
		outOfFold, err := crossfit.OutOfFold(ctx, s.Learner, d, folds, visit)
		if err == nil {
			candidates = append(candidates, candidate{s, scores, outOfFold})
		} else if failure == nil {
			failure = fmt.Errorf("compare: %s: %w", t.name(s), err)
		}
	}
	if candidates == nil || ctx.Err() != nil {
		return nil, cmp.Or(ctx.Err(), failure)
	}
	return candidates, nil
}
