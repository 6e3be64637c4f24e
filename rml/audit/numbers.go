package audit

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"

	"github.com/rml-notebooks/robustml/rml/internal/basemodel"
	"github.com/rml-notebooks/robustml/rml/internal/continuous"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
)

func (r *Report) auditNumbers(ctx context.Context, o Options, truths []float64) (err error) {
	c := continuous.Labels{Table: r.table, Rows: ints.UpTo(r.data.Len()), Values: r.data.Labels()}
	if rest, mass, found := c.OffMass(r.data.Groups()); found && o.Predictions == nil {
		err = r.judgeInflated(ctx, rest, mass, o)
	} else {
		err = r.judgeContinuous(ctx, c, o)
	}
	if err != nil {
		return err
	}
	j := r.judgeScatter()
	round := rounding(c.Values)
	for i := range r.Rows {
		r.Rows[i].Suggested = round(r.Rows[i].Suggested)
	}
	if err := r.conclude(ctx, j, truths); err != nil {
		return err
	}
	r.keepLabels()
	return nil
}

// judgeContinuous judges the rows of c, and gives every row a suggestion.
func (r *Report) judgeContinuous(ctx context.Context, c continuous.Labels, o Options) error {
	models := basemodel.For(c.Table)
	fit, err := c.Fit(ctx, models, o.Predictions, o.Seed)
	if err == nil {
		err = c.Rescale(ctx, fit, o.Seed)
	}
	if err != nil {
		return err
	}
	if fit.Scale.Knee > 0 {
		r.notef("Errors in %.40q grow with its size, so labels were compared by ratio and not by difference.",
			r.data.Schema().Label)
	}
	r.setFamilies(models, o)
	r.setShares(fit.Shares)
	for i := range r.Rows {
		r.Rows[i].Suggested = fit.Scale.Back(fit.Predictions[i])
	}
	for at, i := range c.Rows {
		r.Rows[i].Suspicion, r.Rows[i].Verdict = fit.Outliers.Wrong[at], Sound
		if math.Abs(fit.Residuals[at]) > 3*fit.Outliers.Scale {
			r.Rows[i].Verdict = Ambiguous
		}
	}
	return nil
}

// rounding returns a function that makes a prediction look like the labels: within their
// range, and with no more decimals.
func rounding(labels []float64) func(float64) float64 {
	low, high := floats.Min(labels), floats.Max(labels)
	for places := range 10 {
		if !slices.ContainsFunc(labels, func(y float64) bool { return scalar.Round(y, places) != y }) {
			return func(v float64) float64 { return scalar.Round(max(low, min(v, high)), places) }
		}
	}
	return func(v float64) float64 { return max(low, min(v, high)) }
}
