package audit

import (
	"context"

	"github.com/rml-notebooks/robustml/rml/internal/basemodel"
	"github.com/rml-notebooks/robustml/rml/internal/continuous"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/noise"
)

// judgeInflated judges labels that are zero-inflated, or have a point mass elsewhere. As a hurdle
// model does, it asks whether a label should be that value, and how large it should be if not.
// The rows of c are those off the point mass.
func (r *Report) judgeInflated(ctx context.Context, c continuous.Labels, mass float64, o Options) error {
	const on, off = 0, 1
	sides := make([]int, r.data.Len())
	for _, i := range c.Rows {
		sides[i] = off
	}
	r.notef("%d labels are exactly %s, so whether a label should be that was judged apart from its size.",
		len(sides)-len(c.Rows), r.Name(mass))
	t, err := r.table.Relabel([]string{"on", "off"}, ints.UpTo(len(sides)), ints.Floats(sides))
	if err != nil {
		return err
	}
	outOfFold, err := basemodel.OutOfFold(ctx, t, basemodel.For(t), o.Seed)
	if err != nil {
		return err
	}
	flips, err := noise.FitFlips(ctx, outOfFold, sides, noise.NumberErrors)
	if err != nil {
		return err
	}
	if err := r.judgeContinuous(ctx, c, o); err != nil {
		return err
	}
	for i := range r.Rows {
		row, atMass := &r.Rows[i], flips.Prior.At(i, on) > 0.5
		if i < len(sides) {
			side := sides[i]
			if side == on {
				row.Suspicion, row.Verdict = 0, Sound
			}
			if flips.Prior.At(i, side) < clearChance {
				row.Verdict = Ambiguous
			}
			flipped := flips.Posterior.At(i, 1-side)
			atMass = side == off && flipped > row.Suspicion
			row.Suspicion += flipped * (1 - row.Suspicion)
		}
		if atMass {
			row.Suggested = mass
		}
	}
	return nil
}
