package audit

import (
	"context"
	"slices"

	"github.com/rml-notebooks/robustml/rml/internal/basemodel"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/noise"
)

// pointMass finds a value at which the labels have a point mass, as claims do on zero and readings on a
// limit of detection. It has a twentieth of the rows, and three times those of any other.
func pointMass(labels []float64) (mass float64, found bool) {
	counts := map[float64]int{}
	for _, y := range labels {
		counts[y]++
		if counts[y] > counts[mass] {
			mass = y
		}
	}
	n := counts[mass]
	delete(counts, mass)
	for _, others := range counts {
		if 3*others > n {
			return 0, false
		}
	}
	return mass, n >= max(10, len(labels)/20) && len(labels)-n >= 10 && len(counts) > 1
}

// judgeInflated judges labels that are zero-inflated, or have a point mass elsewhere. As a hurdle
// model does, it asks whether a label should be that value, and how large it should be if not.
// No one scale suits both, since the point mass would make the rest look like errors.
func (r *Report) judgeInflated(ctx context.Context, mass float64, o Options) error {
	const on, off = 0, 1
	c := continuous{table: r.table}
	sides := make([]int, r.data.Len())
	for i, y := range r.data.Labels() {
		if y != mass {
			c.rows = append(c.rows, i)
			c.labels = append(c.labels, y)
			sides[i] = off
		}
	}
	if g := r.data.Groups(); g != nil && !slices.ContainsFunc(c.rows, func(i int) bool { return g[i] != g[c.rows[0]] }) {
		// One group has all the rest, so nothing could judge them by themselves.
		return r.judgeContinuous(ctx, continuous{r.table, ints.UpTo(r.data.Len()), r.data.Labels()}, o)
	}
	r.notef("%d labels are exactly %s, so whether a label should be that was judged apart from its size.",
		len(sides)-len(c.rows), r.Name(mass))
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
