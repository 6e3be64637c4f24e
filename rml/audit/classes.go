package audit

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml/audit/internal/noise"
)

const (
	// leastClass is the fewest independent rows with which a class can be judged.
	leastClass = 3
	// clearChance is the chance that the features must give a label for it not to be ambiguous.
	clearChance = 2.0 / 3
)

func (r *Report) judgeClasses(ctx context.Context, o Options) error {
	opinions, err := r.ask(ctx, r.table, o)
	if err != nil {
		return err
	}
	labels := make([]int, r.data.Len())
	for i := range labels {
		labels[i] = int(r.data.Label(i))
	}
	flips, err := noise.FitFlips(ctx, opinions, labels)
	if err != nil {
		return err
	}
	r.setShares(flips.Shares)

	rare, classes := r.rareClasses(), r.data.Schema().Classes
	counts := mat.NewDense(len(classes), len(classes), nil) // by label, then true class
	for i := range r.Rows {
		row, prior := &r.Rows[i], flips.Prior.RawRowView(i)
		row.Suggested = float64(floats.MaxIdx(prior))
		if i >= len(labels) {
			continue
		}
		y, others := labels[i], flips.Posterior.RawRowView(i)
		others[y] = 0
		row.Suspicion, row.Suggested = min(1, floats.Sum(others)), float64(floats.MaxIdx(others))
		switch {
		case rare[y]:
			row.Verdict = Rare
			continue
		case prior[y] < clearChance:
			row.Verdict = Ambiguous
		default:
			row.Verdict = Sound
		}
		floats.Add(counts.RawRowView(y), others)
	}
	r.flag()
	r.keepLabels()

	for y, label := range classes {
		for z, rows := range counts.RawRowView(y) {
			if rows >= 0.5 {
				r.Confusions = append(r.Confusions, Confusion{classes[z], label, rows})
			}
		}
	}
	slices.SortStableFunc(r.Confusions, func(a, b Confusion) int { return cmp.Compare(b.Rows, a.Rows) })
	return nil
}

// rareClasses says which classes are too rare to judge, and notes them.
func (r *Report) rareClasses() []bool {
	classes, groups := r.data.Schema().Classes, r.data.Groups()
	members := make([][]int, len(classes))
	for i := range r.data.Len() {
		y, g := int(r.data.Label(i)), i
		if groups != nil {
			g = groups[i]
		}
		if len(members[y]) < leastClass && !slices.Contains(members[y], g) {
			members[y] = append(members[y], g)
		}
	}
	rare := make([]bool, len(classes))
	var names []string
	for y, m := range members {
		if rare[y] = len(m) < leastClass; rare[y] && len(m) > 0 {
			names = append(names, classes[y])
		}
	}
	if len(names) > 0 {
		r.notef("Too rare to judge, with under %d independent rows, and so never flagged: %.40q. Check their spelling. (%d in all.)", leastClass, names[:min(10, len(names))], len(names))
	}
	return rare
}

// keepLabels suggests its own label for each row that has one and is not flagged.
func (r *Report) keepLabels() {
	for i := range r.data.Len() {
		if r.Rows[i].Verdict != Wrong {
			r.Rows[i].Suggested = r.data.Label(i)
		}
	}
}

func (r *Report) setShares(shares []float64) {
	for f, share := range shares {
		r.Families[f].Share = share
	}
}
