package audit

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml/audit/internal/review"
	"github.com/rml-notebooks/robustml/rml/internal/noise"
	"github.com/rml-notebooks/robustml/rml/internal/spelling"
)

// clearChance is the chance that the features must give a label for it not to be ambiguous.
const clearChance = 2.0 / 3

func (r *Report) auditClasses(ctx context.Context, o Options, truths []float64) error {
	outOfFold, err := r.outOfFold(ctx, o)
	if err != nil {
		return err
	}
	labels := make([]int, r.data.Len())
	for i := range labels {
		labels[i] = int(r.data.Label(i))
	}
	if o.Predictions != nil {
		outOfFold[0] = matchShares(outOfFold[0], labels)
	}
	flips, err := noise.FitFlips(ctx, outOfFold, labels, noise.ClassErrors)
	if err != nil {
		return err
	}
	r.setShares(flips.Shares)
	j := r.judgeClasses(flips, outOfFold, labels)
	r.noteRare()
	if j.guessing {
		r.noteGuessing()
	} else if 3*len(r.With(Ambiguous)) > r.data.Len() {
		r.notef("The classes overlap widely, which looks much like error, so many flags may be false.")
	}
	if err := r.conclude(ctx, j, truths); err != nil {
		return err
	}
	r.suggestClasses(flips.Posterior)
	if !j.guessing || len(r.With(Corrected)) > 0 {
		r.countConfusions(flips.Posterior)
	}
	r.keepLabels()
	return nil
}

func classShares(labels []int, classes int) []float64 {
	shares := make([]float64, classes)
	for _, y := range labels {
		shares[y] += 1 / float64(len(labels))
	}
	return shares
}

// matchShares reweights each class's probabilities until their mean is its share of the labels, by
// iterative proportional fitting. A model may have learned from balanced classes, or from another table.
func matchShares(probabilities *mat.Dense, labels []int) *mat.Dense {
	const rounds, tolerance, least = 200, 1e-3, 1e-6 // least lets a certainty move
	rows, classes := probabilities.Dims()
	matched := mat.DenseCopyOf(probabilities)
	floats.AddConst(least, matched.RawMatrix().Data)
	shares := classShares(labels, classes)
	floats.AddConst(least, shares)
	weights := slices.Repeat([]float64{1}, classes)
	for range rounds {
		means := make([]float64, classes)
		for i := range rows {
			row := matched.RawRowView(i)
			floats.Mul(row, weights)
			floats.Scale(1/floats.Sum(row), row)
			if i < len(labels) {
				floats.AddScaled(means, 1/float64(len(labels)), row)
			}
		}
		floats.DivTo(weights, shares, means)
		if floats.Max(weights)-floats.Min(weights) < tolerance {
			break
		}
	}
	return matched
}

// judgeClasses gives each row a suspicion and a verdict. It leaves in the posterior of flips each
// row's chances of being of another class, were its label wrong.
func (r *Report) judgeClasses(flips *noise.Flips, outOfFold []*mat.Dense, labels []int) judgement {
	rare := r.rareClasses()
	classes := r.data.Schema().Classes
	o := newOverlap(flips, labels)
	j := judgement{share: o.share(classes), guessing: r.guessesClasses(flips.Gain, labels)}
	if j.guessing {
		j.share = Range{High: 1, Reason: noBetterThanGuessing}
	}
	votes := make([]float64, len(classes))
	for i := range r.Rows {
		row := &r.Rows[i]
		prior := flips.Prior.RawRowView(i)
		likeliest := floats.MaxIdx(prior)
		row.Suggested = float64(likeliest)
		if i >= len(labels) {
			continue
		}
		y := labels[i]
		others := flips.Posterior.RawRowView(i)
		vote(votes, outOfFold, i)
		o.doubt(others, votes, y)
		others[y] = 0
		row.Suspicion = min(1, floats.Sum(others))
		floats.Scale(1/floats.Sum(others), others)
		switch {
		case rare[y] && spelling.Misspells(classes[y], classes[likeliest]) && prior[likeliest] > 0.5:
			row.Verdict = Ambiguous
			row.Suspicion = max(row.Suspicion, prior[likeliest])
			clear(others)
			others[likeliest] = 1
		case rare[y]:
			row.Verdict = Rare
		case prior[y] < clearChance || j.guessing:
			row.Verdict = Ambiguous
		default:
			row.Verdict = Sound
		}
		j.cases = append(j.cases,
			review.Case{Suspicion: row.Suspicion, Agreement: votes[y], Label: y, Rival: floats.MaxIdx(others)})
	}
	return j
}

// vote sets dst to the plain mean of the base models' probabilities for a row. None is zero.
func vote(dst []float64, outOfFold []*mat.Dense, row int) {
	const least = 1e-9
	clear(dst)
	for _, predictions := range outOfFold {
		for k, p := range predictions.RawRowView(row) {
			dst[k] += max(least, p)
		}
	}
	floats.Scale(1/floats.Sum(dst), dst)
}

// suggestClasses gives each unchecked row its likeliest other class. The chances of those, which it
// updates, rise for a mistake that the corrected rows show more often than was expected of them.
func (r *Report) suggestClasses(others *mat.Dense) {
	_, classes := others.Dims()
	found, expected := map[int][]float64{}, map[int][]float64{} // by label, then true class
	for i, row := range r.Rows {
		if row.Verdict != Corrected || int(row.Suggested) >= classes {
			continue
		}
		label := int(row.Label)
		if found[label] == nil { // one imaginary row of each, so that a single find does not rule
			found[label], expected[label] = slices.Repeat([]float64{1}, classes), slices.Repeat([]float64{1}, classes)
		}
		found[label][int(row.Suggested)]++
		floats.Add(expected[label], others.RawRowView(i))
	}
	for i := range r.data.Len() {
		row, chances := &r.Rows[i], others.RawRowView(i)
		if row.Verdict.verified() {
			continue
		}
		if y := int(row.Label); found[y] != nil {
			floats.Mul(chances, found[y])
			floats.Div(chances, expected[y])
			floats.Scale(1/floats.Sum(chances), chances)
		}
		row.Suggested = float64(floats.MaxIdx(chances))
	}
}

func (r *Report) countConfusions(others *mat.Dense) {
	_, classes := others.Dims()
	counts := mat.NewDense(classes, len(r.classes), nil) // by label, then true class
	for i, row := range r.Rows[:r.data.Len()] {
		switch byTruth := counts.RawRowView(int(row.Label)); row.Verdict {
		case Rare:
		case Corrected:
			byTruth[int(row.Suggested)]++
		default:
			floats.AddScaled(byTruth[:classes], row.Suspicion, others.RawRowView(i))
		}
	}
	for y, label := range r.classes[:classes] {
		for z, rows := range counts.RawRowView(y) {
			if rows >= 0.5 {
				r.Confusions = append(r.Confusions, Confusion{r.classes[z], label, rows})
			}
		}
	}
	slices.SortStableFunc(r.Confusions, func(a, b Confusion) int { return cmp.Compare(b.Rows, a.Rows) })
}

// keepLabels suggests its own label for each row that has one and is neither flagged nor corrected.
func (r *Report) keepLabels() {
	for i := range r.data.Len() {
		if r.Rows[i].Verdict != Wrong && r.Rows[i].Verdict != Corrected {
			r.Rows[i].Suggested = r.data.Label(i)
		}
	}
}

func (r *Report) setShares(shares []float64) {
	for f, share := range shares {
		r.Families[f].Share = share
	}
}
