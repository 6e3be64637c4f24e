// Package review has the statistics of checking labels by hand: what a random sample says of the
// share of wrong labels, and what the checked rows say of the others.
package review

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// An Outcome is what checking a row's label found.
type Outcome int8

// The outcomes.
const (
	Unchecked Outcome = iota
	Right
	Wrong
)

// Confidence is the share of samples whose interval holds the truth.
const Confidence = 0.95

// MinSample is the fewest rows that count as a sample. A shorter run of checked rows may have been
// chosen for being suspect, and be first in the random order by chance.
const MinSample = 20

// A Sample is the start of a random order of the rows, as far as it has been checked.
type Sample struct {
	Rows, Skipped int     // the rows include the skipped ones
	Low, High     float64 // a confidence interval for the share of wrong labels in the table
}

// Measure finds the sample, if there is one. It takes every row of the table, in the random order.
// The suspicions must not have learned from the outcomes.
//
// Rows that were checked beyond the sample do not count, since they may have been chosen. Nor can a
// skipped row be left out, since the hard ones get skipped. It counts as right for the lower end of
// the interval, and as wrong for the upper.
func Measure(outcomes []Outcome, suspicions []float64) (s Sample, found bool) {
	s.Rows, s.Skipped = extent(outcomes)
	if s.Rows == 0 {
		return s, false
	}
	surely, possibly := make([]float64, s.Rows), make([]float64, s.Rows)
	for i, o := range outcomes[:s.Rows] {
		if o == Wrong {
			surely[i] = 1
		}
		if o != Right {
			possibly[i] = 1
		}
	}
	// Suspicion is too low where errors follow the features, and its root is nearer to their rate.
	roots := make([]float64, len(suspicions))
	for i, suspicion := range suspicions {
		roots[i] = math.Sqrt(suspicion)
	}
	s.Low, _ = assisted(surely, roots)
	_, s.High = assisted(possibly, roots)
	s.Low, s.High = Bound(outcomes, s.Low, s.High)
	return s, true
}

// Bound narrows a range of shares to those that the checked rows leave possible.
func Bound(outcomes []Outcome, low, high float64) (_, _ float64) {
	var counts [Wrong + 1]float64
	for _, o := range outcomes {
		counts[o]++
	}
	n := float64(len(outcomes))
	least, most := counts[Wrong]/n, (counts[Wrong]+counts[Unchecked])/n
	return max(least, min(low, most)), max(least, min(high, most))
}

// extent returns how far the sample goes. It passes skipped rows if that should narrow the interval,
// which it judges without the outcomes.
func extent(outcomes []Outcome) (rows, skipped int) {
	const (
		rowsPerSkip = 4   // with more gaps, the rows were not checked in this order
		usualWidth  = 1.5 // of an interval, times the root of its rows, at a share near a fifth
	)
	narrowest := math.Inf(1)
	gaps := 0
	for i, o := range outcomes {
		if o == Unchecked {
			gaps++
			continue
		}
		n := float64(i + 1)
		width := usualWidth*math.Sqrt(1/n-1/float64(len(outcomes))) + float64(gaps)/n
		if i+1 >= min(MinSample, len(outcomes)) && rowsPerSkip*gaps <= i+1 && width < narrowest {
			narrowest = width
			rows, skipped = i+1, gaps
		}
	}
	return rows, skipped
}

// assisted is an interval for the mean of a 0 or 1 that is known for the first rows, given a
// covariate that is known for all. It centres on the regression estimator, which allows for a
// sample that drew too many suspects or too few. The variance that this saves counts as more rows,
// as in the interval of Korn and Graubard (1998).
func assisted(wrong, covariate []float64) (low, high float64) {
	const (
		steepest = 2 // a steeper slope comes of a sample with no suspects, and must not be extrapolated
		// The sample may have missed errors that the covariate cannot explain, so some are imagined.
		unexplained = 4
	)
	sampled := covariate[:len(wrong)]
	n := float64(len(wrong))
	share, variance := stat.PopMeanVariance(wrong, nil)
	if slices.Min(sampled) == slices.Max(sampled) {
		return Interval(share, n, n/float64(len(covariate)))
	}
	_, slope := stat.LinearRegression(sampled, wrong, nil, false)
	slope = max(0, min(slope, steepest))
	residuals := make([]float64, len(wrong))
	for i, w := range wrong {
		residuals[i] = w - slope*sampled[i]
	}
	imbalance := stat.Mean(covariate, nil) - stat.Mean(sampled, nil)
	residualVariance := stat.Variance(residuals, nil) * (n - 1) / (n - 2)
	slopeVariance := min(steepest*steepest/4, residualVariance/(n*stat.PopVariance(sampled, nil)))
	squares := n*residualVariance + n*n*imbalance*imbalance*slopeVariance
	// The variance is itself estimated, which Student's t allows for.
	const upper = (1 + Confidence) / 2
	inflation := distuv.StudentsT{Sigma: 1, Nu: n - 2}.Quantile(upper) / distuv.UnitNormal.Quantile(upper)
	designEffect := min(1, inflation*inflation*(squares+unexplained)/(n*variance+unexplained))
	return Interval(max(0, min(share+slope*imbalance, 1)), n/designEffect, n/float64(len(covariate)))
}

// Interval is the Clopper–Pearson interval for a share seen in so many rows, which need not be a
// whole number. It narrows as the fraction of the table that was sampled grows.
func Interval(share, rows, fraction float64) (low, high float64) {
	const tail = (1 - Confidence) / 2
	wrong, right := share*rows, (1-share)*rows
	low, high = 0, 1
	if wrong > tail { // with less, the quantile is 0 to sixty places
		low = distuv.Beta{Alpha: wrong, Beta: right + 1}.Quantile(tail)
	}
	if right > tail {
		high = distuv.Beta{Alpha: wrong + 1, Beta: right}.Quantile(1 - tail)
	}
	finite := math.Sqrt(1 - fraction)
	halfRow := (1 - finite) / (2 * rows) // the allowance for counts being whole, which must not shrink
	return max(0, share-finite*(share-low)-halfRow), min(1, share+finite*(high-share)+halfRow)
}
