package audit

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml/internal/noise"
)

const (
	// leastGain is about the most [noise.Flips.Gain] that useless features reach by luck.
	leastGain = 4
	// clearChance is the chance that the features must give a label for it not to be ambiguous.
	clearChance = 2.0 / 3
)

func (r *Report) judgeClasses(ctx context.Context, o Options) error {
	outOfFold, err := r.outOfFold(ctx, o)
	if err != nil {
		return err
	}
	labels := make([]int, r.data.Len())
	for i := range labels {
		labels[i] = int(r.data.Label(i))
	}
	flips, err := noise.FitFlips(ctx, outOfFold, labels, noise.ClassErrors)
	if err != nil {
		return err
	}
	r.setShares(flips.Shares)

	rare := r.rareClasses()
	classes := r.data.Schema().Classes
	counts := mat.NewDense(len(classes), len(classes), nil) // by label, then true class
	for i := range r.Rows {
		row := &r.Rows[i]
		prior := flips.Prior.RawRowView(i)
		row.Suggested = float64(floats.MaxIdx(prior))
		if i >= len(labels) {
			continue
		}
		y := labels[i]
		others := flips.Posterior.RawRowView(i)
		others[y] = 0
		row.Suspicion, row.Suggested = min(1, floats.Sum(others)), float64(floats.MaxIdx(others))
		switch {
		case rare[y] && misspells(classes[y], classes[floats.MaxIdx(prior)]) && floats.Max(prior) > 0.5:
			row.Verdict = Ambiguous
			row.Suggested = float64(floats.MaxIdx(prior))
			row.Suspicion = max(row.Suspicion, floats.Max(prior))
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
	r.noteRare()
	if !r.noteOverlap(flips.Gain) {
		for i := range labels {
			if r.Rows[i].Verdict == Sound {
				r.Rows[i].Verdict = Ambiguous
			}
		}
		r.keepLabels()
		return nil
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

// noteOverlap says how far the features settle the labels at all. It reports whether they
// do so well enough for any row to be flagged.
func (r *Report) noteOverlap(gain float64) bool {
	if gain < leastGain {
		r.notef("The other columns predict %.40q no better than guessing, so no row is flagged. "+
			"See that none that matters was left out.", r.data.Schema().Label)
		return false
	}
	if 3*len(r.With(Ambiguous)) > r.data.Len() {
		r.notef("The classes overlap widely, which looks much like error. " +
			"So the share of wrong labels is rough, and many flags may be false.")
	}
	return true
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
