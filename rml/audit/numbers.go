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
	"github.com/rml-notebooks/robustml/rml/internal/simd"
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
	predictions := make([]float64, len(r.Rows))
	round := rounding(c.Values)
	for i := range r.Rows {
		predictions[i] = r.Rows[i].Suggested
		r.Rows[i].Suggested = round(predictions[i])
	}
	if err := r.conclude(ctx, j, truths); err != nil {
		return err
	}
	r.suggestNumbers(predictions, round)
	r.keepLabels()
	return nil
}

// suggestNumbers moves a flagged row's suggestion by as much as the nearest corrected rows' missed
// their true labels. If errors follow a rule, the predictions have learned it.
func (r *Report) suggestNumbers(predictions []float64, round func(float64) float64) {
	const neighbours = 5
	corrected := slices.DeleteFunc(ints.UpTo(len(r.Rows)), func(i int) bool { return r.Rows[i].Verdict != Corrected })
	if len(corrected) < neighbours {
		return
	}
	points := r.table.Points()
	known := points.Pick(corrected)
	for i := range r.Rows {
		if r.Rows[i].Verdict != Wrong {
			continue
		}
		var misses []float64
		for _, n := range simd.Nearest(known, points.Row(i), neighbours, nil) {
			misses = append(misses, r.Rows[corrected[n.Row]].Suggested-predictions[corrected[n.Row]])
		}
		slices.Sort(misses)
		r.Rows[i].Suggested = round(predictions[i] + misses[len(misses)/2])
	}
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
