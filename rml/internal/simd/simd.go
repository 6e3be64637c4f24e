// Package simd holds the arithmetic that the learners spend their time in: sums
// over vectors, matrix products, distances, exponentials and linear systems.
//
// It is the only package with assembly. Each kernel is written twice: in plain Go,
// and with AVX2 and FMA instructions, which are used if the processor has them. The
// build tag purego leaves the assembly out. The two agree up to rounding.
//
// Everything runs on the calling goroutine. Shapes that do not match are a fault of
// the caller, and panic before any kernel runs.
package simd

import "math"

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

// Exp sets dst[i] = exp(scale·x[i]), to within two units in the last place. The two
// slices may be the same.
func Exp(dst []float64, scale float64, x []float64) {
	need(len(dst) == len(x))
	if !useAVX2 {
		for i, v := range x {
			dst[i] = math.Exp(scale * v)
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

func need(shapesMatch bool) {
	if !shapesMatch {
		panic("simd: shapes do not match")
	}
}
