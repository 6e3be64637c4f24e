package audit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/rml/internal/encode"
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
	low, high := central(labels)
	plain := scale{}.fitted(withoutWild(labels))
	switch {
	case low >= 0:
		logarithmic := scale{knee: kneeFor(labels, 1, low)}.fitted(labels)
		logarithmic.low = low / 2
		return []scale{plain, logarithmic}
	case high <= 0:
		logarithmic := scale{knee: kneeFor(labels, -1, high)}.fitted(labels)
		logarithmic.high = high / 2
		return []scale{plain, logarithmic}
	}
	return []scale{plain}
}

// central returns the range of some sorted labels, less 2% at each end if that leaves any.
func central(labels []float64) (low, high float64) {
	n := len(labels)
	low, high = labels[(n+49)/50], labels[n-1-(n+49)/50]
	if low >= high {
		return labels[0], labels[n-1]
	}
	return low, high
}

// withoutWild drops the gross outliers from some sorted labels, if they are too many for
// [central] to trim and too far out to be a long tail.
func withoutWild(labels []float64) []float64 {
	const wild = 5 // times the width of the bulk, which is 100 typical deviations
	low, high := central(labels)
	least, most := encode.Bulk(labels, nil)
	if high-low <= wild*(most-least) {
		return labels
	}
	return slices.DeleteFunc(slices.Clone(labels), func(y float64) bool { return y < least || y > most })
}

// fitted returns the scale with s's knee that suits some sorted labels.
func (s scale) fitted(labels []float64) scale {
	low, high := central(labels)
	s = scale{knee: s.knee, spread: 1, low: low - (high - low), high: high + (high - low)}
	values := make([]float64, len(labels))
	for at, y := range labels {
		values[at] = s.of(max(low, min(y, high)))
	}
	s.centre, s.spread = stat.MeanStdDev(values, nil)
	s.spread = max(s.spread, 1/limit.Magnitude)
	return s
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
