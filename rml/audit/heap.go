package audit

import (
	"context"
	"slices"

	"github.com/rml-notebooks/robustml/rml/audit/internal/noise"
	"github.com/rml-notebooks/robustml/rml/audit/internal/opinion"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
)

// heapOf finds a value on which the labels pile up, as claims do on zero and readings on a
// limit of detection. It has a twentieth of the rows, and three times those of any other.
func heapOf(labels []float64) (heap float64, found bool) {
	counts := map[float64]int{}
	for _, y := range labels {
		if counts[y]++; counts[y] > counts[heap] {
			heap = y
		}
	}
	n := counts[heap]
	delete(counts, heap)
	for _, others := range counts {
		if 3*others > n {
			return 0, false
		}
	}
	return heap, n >= max(10, len(labels)/20) && len(labels)-n >= 10 && len(counts) > 1
}

// judgeHeaped asks two questions, as a hurdle model does: whether a label should be on the
// heap, and how large it should be if not. No one scale suits both, since the heap would
// make the rest look like errors.
func (r *Report) judgeHeaped(ctx context.Context, heap float64, o Options) error {
	const on, off = 0, 1
	a, sides := amounts{table: r.table}, make([]int, r.data.Len())
	for i, y := range r.data.Labels() {
		if y != heap {
			a.rows, a.labels, sides[i] = append(a.rows, i), append(a.labels, y), off
		}
	}
	if g := r.data.Groups(); g != nil && !slices.ContainsFunc(a.rows, func(i int) bool { return g[i] != g[a.rows[0]] }) {
		// One group has all the rest, so nothing could judge them by themselves.
		return r.judgeAmounts(ctx, amounts{r.table, ints.UpTo(r.data.Len()), r.data.Labels()}, o)
	}
	r.notef("%d labels are exactly %s, so whether a label should be that was judged apart from its size.", len(sides)-len(a.rows), r.Name(heap))
	t, err := r.table.Relabel([]string{"on", "off"}, ints.UpTo(len(sides)), ints.Floats(sides))
	if err != nil {
		return err
	}
	opinions, err := opinion.Ask(ctx, t, opinion.Families(t), o.Seed)
	if err != nil {
		return err
	}
	flips, err := noise.FitFlips(ctx, opinions, sides, noise.Seldom)
	if err != nil {
		return err
	}
	if err := r.judgeAmounts(ctx, a, o); err != nil {
		return err
	}
	for i := range r.Rows {
		row, heaped := &r.Rows[i], flips.Prior.At(i, on) > 0.5
		if i < len(sides) {
			side := sides[i]
			if side == on {
				row.Suspicion, row.Verdict = 0, Sound
			}
			if flips.Prior.At(i, side) < clearChance {
				row.Verdict = Ambiguous
			}
			flipped := flips.Posterior.At(i, 1-side)
			heaped = side == off && flipped > row.Suspicion
			row.Suspicion += flipped * (1 - row.Suspicion)
		}
		if heaped {
			row.Suggested = heap
		}
	}
	return nil
}
