package audit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/rml/audit/internal/review"
	"github.com/rml-notebooks/robustml/rml/internal/random"
)

// judgeScatter says what the predictions, which are the rows' suggestions, show of the share of
// wrong numbers. It works on quantiles of the labels, so their scale does not matter.
func (r *Report) judgeScatter() judgement {
	const narrow = 0.05 // of hidden error, at which the labels count as well predicted
	rows := r.Rows[:r.data.Len()]
	sorted := slices.Sorted(slices.Values(r.data.Labels()))
	labels, predictions := make([]float64, len(rows)), make([]float64, len(rows))
	var j judgement
	var expected, sure, doubtful float64
	for i, row := range rows {
		labels[i], predictions[i] = quantile(sorted, row.Label), quantile(sorted, row.Suggested)
		// There are no classes, but labels that are too high may share a cause, as may those too low.
		c := review.Case{Suspicion: row.Suspicion, Agreement: 1 - math.Abs(labels[i]-predictions[i]), Rival: 1}
		if row.Label < row.Suggested {
			c.Rival = 2
		}
		j.cases = append(j.cases, c)
		expected += row.Suspicion
		switch {
		case row.Suspicion > 0.95:
			sure++
		case row.Suspicion > 0.1:
			doubtful++
		}
	}
	n := float64(len(rows))
	// A long tail of right labels has doubtful rows on the way to its sure ones.
	j.share.Low = max(0, sure-doubtful-math.Sqrt(sure)) / n
	j.share.High = min(1, max(mostSwapped(labels, predictions), (expected+math.Sqrt(expected)+unseenErrors)/n))

	correlation := stat.Correlation(labels, predictions, nil)
	gain := -n / 2 * math.Log1p(-min(1, correlation*correlation))
	if !(correlation > 0) {
		gain = 0
	}
	switch {
	case r.guesses(gain, func(dst []float64, row int) { dst[0] = labels[row] - 0.5 }):
		r.noteGuessing()
		j.share.High, j.share.Reason = 1, noBetterThanGuessing
	case j.share.High-expected/n < narrow:
		j.share.Reason = "The other columns predict the label closely, so large errors stand out. " +
			"Small ones, and any that follow a rule, would not show."
	default:
		j.share.Reason = "The labels scatter so widely about their predictions that even another row's label " +
			"could pass for right. Smaller errors would not show at all."
	}
	return j
}

// quantile returns the share of the sorted values below v, with half of those equal to it.
func quantile(sorted []float64, v float64) float64 {
	below, _ := slices.BinarySearch(sorted, v)
	notAbove, _ := slices.BinarySearch(sorted, math.Nextafter(v, math.Inf(1)))
	return float64(below+notAbove) / float64(2*len(sorted))
}

// mostSwapped bounds the share of wrong labels, if they are as far out as those of random rows would
// be. Were a share s wrong, and a share b of random labels beyond some distance from the
// prediction, then at least s·b of the table's would be.
func mostSwapped(labels, predictions []float64) float64 {
	n := len(labels)
	own, swapped := make([]float64, n), make([]float64, n)
	for i, other := range random.New(0, "swaps", 0).Perm(n) {
		own[i], swapped[i] = math.Abs(labels[i]-predictions[i]), math.Abs(labels[other]-predictions[i])
	}
	slices.Sort(own)
	slices.Sort(swapped)
	most := 1.0
	for _, beyond := range []float64{0.9, 0.7, 0.5, 0.3} { // further out, the bound would rest on a few rows
		distance := stat.Quantile(1-beyond, stat.Empirical, swapped, nil)
		_, high := review.Interval(1-quantile(own, distance), float64(n), 0)
		most = min(most, high/(1-quantile(swapped, distance)))
	}
	return most
}
