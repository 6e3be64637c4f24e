package continuous

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/rml/internal/encode"
	"github.com/rml-notebooks/robustml/rml/internal/limit"
)

// A Scale maps labels to numbers of mean near 0 and spread near 1. With a knee it is
// asinh(y/knee), which is a logarithm that also takes zero and negative labels.
type Scale struct {
	Knee, Centre, Spread float64
	low, high            float64 // labels beyond these are cut off for learning
}

// scalesFor returns the plain scale and, if nearly all labels have one sign, the
// logarithmic one.
func scalesFor(labels []float64) []Scale {
	labels = slices.Sorted(slices.Values(labels))
	low, high := central(labels)
	plain := Scale{}.fitted(withoutWild(labels))
	switch {
	case low >= 0:
		logarithmic := Scale{Knee: kneeFor(labels, 1, low)}.fitted(labels)
		logarithmic.low = low / 2
		return []Scale{plain, logarithmic}
	case high <= 0:
		logarithmic := Scale{Knee: kneeFor(labels, -1, high)}.fitted(labels)
		logarithmic.high = high / 2
		return []Scale{plain, logarithmic}
	}
	return []Scale{plain}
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
func (s Scale) fitted(labels []float64) Scale {
	low, high := central(labels)
	s = Scale{Knee: s.Knee, Spread: 1, low: low - (high - low), high: high + (high - low)}
	values := make([]float64, len(labels))
	for at, y := range labels {
		values[at] = s.Of(max(low, min(y, high)))
	}
	s.Centre, s.Spread = stat.MeanStdDev(values, nil)
	s.Spread = max(s.Spread, 1/limit.Magnitude)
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

// Of returns a label on the scale.
func (s Scale) Of(y float64) float64 {
	if s.Knee > 0 {
		y = math.Asinh(y / s.Knee)
	}
	return (y - s.Centre) / s.Spread
}

// Back undoes [Scale.Of].
func (s Scale) Back(v float64) float64 {
	v = v*s.Spread + s.Centre
	if s.Knee > 0 {
		return s.Knee * math.Sinh(v)
	}
	return v
}

func (s Scale) slope(y float64) float64 {
	if s.Knee > 0 {
		return 1 / (math.Hypot(y, s.Knee) * s.Spread)
	}
	return 1 / s.Spread
}
