package audit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/rml/internal/limit"
)

// A scale maps labels to numbers of mean near 0 and spread near 1. With a knee it is
// asinh(y/knee), which is a logarithm that also takes zero and negative labels.
type scale struct {
	knee, centre, spread float64
	low, high            float64 // labels beyond these are cut off for learning
}

// scalesFor returns the plain scale and, if nearly all labels have one sign, the
// logarithmic one.
func scalesFor(labels []float64) []scale {
	labels = slices.Sorted(slices.Values(labels))
	n := len(labels)
	low, high := labels[(n+49)/50], labels[n-1-(n+49)/50]
	if low == high {
		low, high = labels[0], labels[n-1]
	}
	scales := []scale{{low: low - (high - low), high: high + (high - low)}}
	switch {
	case low >= 0:
		scales = append(scales, scale{knee: kneeFor(labels, 1, low), low: low / 2, high: scales[0].high})
	case high <= 0:
		scales = append(scales, scale{knee: kneeFor(labels, -1, high), low: scales[0].low, high: high / 2})
	}
	for i, s := range scales {
		s.spread = 1
		values := make([]float64, n)
		for at, y := range labels {
			values[at] = s.of(max(low, min(y, high)))
		}
		scales[i].centre, scales[i].spread = stat.MeanStdDev(values, nil)
		scales[i].spread = max(scales[i].spread, 1/limit.Magnitude)
	}
	return scales
}

// kneeFor puts the knee well under the labels of a sign, of which edge is about the
// smallest. But if that is zero, such a knee would make a gulf between a count of 0 and one
// of 1, so it goes at the smallest of the others.
func kneeFor(labels []float64, sign, edge float64) float64 {
	var sizes []float64
	for _, y := range labels {
		if sign*y > 0 {
			sizes = append(sizes, sign*y)
		}
	}
	slices.Sort(sizes)
	if edge == 0 {
		return sizes[len(sizes)/100]
	}
	return sizes[len(sizes)/100] / 10
}

func (s scale) of(y float64) float64 {
	if s.knee > 0 {
		y = math.Asinh(y / s.knee)
	}
	return (y - s.centre) / s.spread
}

func (s scale) back(v float64) float64 {
	v = v*s.spread + s.centre
	if s.knee > 0 {
		return s.knee * math.Sinh(v)
	}
	return v
}

func (s scale) slope(y float64) float64 {
	if s.knee > 0 {
		return 1 / (math.Hypot(y, s.knee) * s.spread)
	}
	return 1 / s.spread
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
