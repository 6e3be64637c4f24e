// Package simd holds the arithmetic that the learners spend their time in: sums
// over vectors, matrix products, distances, exponentials and linear systems.
//
// It is the only package with assembly. Each kernel is written twice: in plain Go,
// and with AVX2 and FMA instructions, which are used if the processor has them. The
// two agree up to rounding. The build tag purego leaves the assembly out.
//
// A kernel earns its assembly by what it saves a whole fit; docs/performance.md has the figures.
//
// Everything runs on the calling goroutine. Shapes that do not match are a fault of
// the caller, and panic before any kernel runs.
package simd

import (
	"math"
	"math/bits"
	"slices"
)

// Dot returns Σ x[i]·y[i].
func Dot(x, y []float64) float64 {
	need(len(x) == len(y))
	if useAVX2 {
		return dotAVX2(x, y)
	}
	var sum float64
	for i, v := range x {
		sum += v * y[i]
	}
	return sum
}

// Axpy adds a·x to y.
func Axpy(a float64, x, y []float64) {
	need(len(x) == len(y))
	if useAVX2 {
		axpyAVX2(a, x, y)
		return
	}
	for i, v := range x {
		y[i] += a * v
	}
}

// Exp sets dst[i] = exp(scale·x[i]), to within two units in the last place. Below
// exp(−700) it gives zero, since numbers much smaller are slow to compute with. The
// two slices may be the same.
func Exp(dst []float64, scale float64, x []float64) {
	need(len(dst) == len(x))
	if !useAVX2 {
		for i, v := range x {
			dst[i] = exp(scale * v)
		}
		return
	}
	whole := len(x) &^ 3
	expAVX2(dst[:whole], scale, x[:whole])
	if whole < len(x) { // the same kernel, so that equal numbers give equal results
		var tail [4]float64
		copy(tail[:], x[whole:])
		expAVX2(tail[:], scale, tail[:])
		copy(dst[whole:], tail[:])
	}
}

// steps[i] is 2^(i/256).
var steps = func() (table [256]float64) {
	for i := range table {
		table[i] = math.Exp2(float64(i) / 256)
	}
	return table
}()

// exp is quicker than math.Exp. With x = n·ln 2/256 + r, the result
// is 2^(n/256)·exp r, and r is small enough for a short series.
func exp(x float64) float64 {
	const step, coarse = math.Ln2 / 256, 0x1.62e42fep-9 // n·coarse is exact
	switch {
	case x < -700:
		return 0
	case !(x < 700):
		return math.Exp(x)
	}
	n := int64(x*(1/step)+1<<20+0.5) - 1<<20 // rounded to the nearest
	r := x - float64(n)*coarse - float64(n)*(step-coarse)
	power := math.Float64frombits(math.Float64bits(steps[n&255]) + uint64(n>>8)<<52)
	return power + power*(r+r*r*(1.0/2+r*(1.0/6+r*(1.0/24))))
}

// ReLUMask sets x[i] to zero where by[i] ≤ 0. That is the ReLU if the two slices are the
// same, and its backward pass if x is a gradient and by the activations.
func ReLUMask(x, by []float64) {
	need(len(x) == len(by))
	i := 0
	if useAVX2 {
		i = len(x) &^ 3
		reluMaskAVX2(x[:i], by[:i])
	}
	for ; i < len(x); i++ {
		kept := math.Float64bits(x[i]) // an integer can be cleared without a branch
		if by[i] <= 0 {
			kept = 0
		}
		x[i] = math.Float64frombits(kept)
	}
}

// ArgMax returns the greatest a·x[i] + y[i], and the first i that gives it. If there is
// none above −∞, it returns that and 0.
func ArgMax(a float64, x, y []float64) (top float64, at int) {
	need(len(x) == len(y))
	top = math.Inf(-1)
	i := 0
	if useAVX2 && len(x) >= 16 {
		i = len(x) &^ 15
		top, at = argMaxAVX2(a, x[:i], y[:i])
	}
	for ; i < len(x); i++ {
		v := a*x[i] + y[i]
		if v > top {
			top, at = v, i
		}
	}
	return top, at
}

// CountAtMost returns how many of x are no more than bound.
func CountAtMost(x []float64, bound float64) (count int) {
	if useAVX2 {
		whole := len(x) &^ 7
		count = countAVX2(x[:whole], bound)
		x = x[whole:]
	}
	for _, v := range x {
		if v <= bound {
			count++
		}
	}
	return count
}

// AppendAtMost appends to places each i with x[i] ≤ bound, in order. It is quickest
// when they are few.
func AppendAtMost(places []int, x []float64, bound float64) []int {
	i := 0
	for ; useAVX2 && i+64 <= len(x); i += 64 {
		found := atMostAVX2((*[64]float64)(x[i:]), bound)
		// Writing four at a time, wanted or not, saves a branch that is hard to predict.
		at, end := len(places), len(places)+bits.OnesCount64(found)
		places = slices.Grow(places, 64)
		for ; found != 0; at += 4 {
			next := (*[4]int)(places[at : at+4])
			for k := range next {
				next[k] = i + bits.TrailingZeros64(found)
				found &= found - 1
			}
		}
		places = places[:end]
	}
	for ; i < len(x); i++ {
		if x[i] <= bound {
			places = append(places, i)
		}
	}
	return places
}

func need(shapesMatch bool) {
	if !shapesMatch {
		panic("simd: shapes do not match")
	}
}
