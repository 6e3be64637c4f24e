package encode

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/rml/internal/limit"
)

// grossDeviations is how many typical deviations from the median make an outlier gross.
// For normal labels that is over 11 standard deviations, which chance never gives.
const grossDeviations = 10

// Bulk returns the range outside which a label is a gross outlier. The weights are
// positive, and nil means all ones.
//
// The typical deviation from the median is the upper quartile of the absolute deviations,
// so it withstands outliers in up to a quarter of the weight. That is zero if the labels
// are mostly one value, so it is at least the median deviation of the other labels.
func Bulk(labels, weights []float64) (low, high float64) {
	values := slices.Clone(labels)
	weights = slices.Clone(weights)
	stat.SortWeighted(values, weights)
	median := stat.Quantile(0.5, stat.Empirical, values, weights)
	for i, y := range values {
		values[i] = math.Abs(y - median)
		if limit.Blurred(min(y, median), max(y, median)) {
			values[i] = 0
		}
	}
	stat.SortWeighted(values, weights)
	others := slices.IndexFunc(values, func(deviation float64) bool { return deviation > 0 })
	if others < 0 {
		return math.Inf(-1), math.Inf(1)
	}
	typical := stat.Quantile(0.75, stat.Empirical, values, weights)
	if weights != nil {
		weights = weights[others:]
	}
	typical = max(typical, stat.Quantile(0.5, stat.Empirical, values[others:], weights))
	return median - grossDeviations*typical, median + grossDeviations*typical
}

// Moments returns the weighted mean and standard deviation of some labels. They are exactly
// the label and zero if all those of positive weight are the same.
func Moments(labels, weights []float64) (mean, deviation float64) {
	total := floats.Sum(weights)
	first := labels[slices.IndexFunc(weights, func(w float64) bool { return w > 0 })]
	var offset, variance float64
	for i, w := range weights {
		offset += w / total * (labels[i] - first)
	}
	for i, w := range weights {
		miss := labels[i] - first - offset
		variance += w / total * miss * miss
	}
	return first + offset, math.Sqrt(variance)
}
