// Package axis chooses the limits and ticks of an axis. Unlike the scales and
// tickers of gonum/plot, these accept every float64.
package axis

import "math"

// far bounds positions outside an axis, in axis lengths, so that clipping
// them stays accurate.
const far = 1e7

// Scale maps values to positions along an axis. It implements plot.Normalizer.
type Scale struct {
	Log      bool
	Reversed bool
}

// Normalize returns the position of x, which is between 0 and 1 when x is
// between lo and hi. A log scale pins x ≤ 0 to its low end.
func (s Scale) Normalize(lo, hi, x float64) float64 {
	var t float64
	if !s.Log || x > 0 {
		lo, hi, x = s.forward(lo), s.forward(hi), s.forward(x)
		t = clamp((x/2-lo/2)/(hi/2-lo/2), -far, far) // Halves cannot overflow.
	}
	if s.Reversed {
		return 1 - t
	}
	return t
}

// Value is the inverse of Normalize.
func (s Scale) Value(lo, hi, t float64) float64 {
	if s.Reversed {
		t = 1 - t
	}
	switch t {
	case 0:
		return lo
	case 1:
		return hi
	}
	a, b := s.forward(lo), s.forward(hi)
	v := 2 * (a/2 + t*(b/2-a/2))
	if s.Log {
		return clamp(math.Exp2(v), math.SmallestNonzeroFloat64, math.MaxFloat64)
	}
	return clamp(v, -math.MaxFloat64, math.MaxFloat64)
}

func (s Scale) forward(x float64) float64 {
	if s.Log {
		return math.Log2(x)
	}
	return x
}

// Widen returns lo and hi, moved apart if they are too close for ticks to
// tell them apart.
func (s Scale) Widen(lo, hi float64) (float64, float64) {
	const tiny = 1e-300
	size := max(math.Abs(lo), math.Abs(hi))
	switch {
	case hi-lo > max(size*1e-11, tiny):
		return lo, hi
	case s.Log:
		return max(lo/3, math.SmallestNonzeroFloat64), clamp(hi*3, 1e3*tiny, math.MaxFloat64)
	case size < 1e3*tiny:
		return -1, 1
	}
	return max(lo-size/4, -math.MaxFloat64), min(hi+size/4, math.MaxFloat64)
}

// Finite reports whether x is neither NaN nor infinite.
func Finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

func clamp(x, lo, hi float64) float64 { return max(lo, min(hi, x)) }
