//go:build !amd64 || purego

package simd

// Without assembly useAVX2 stays false, and these are never called.
var (
	useAVX2 bool

	dotAVX2   func(x, y []float64) float64
	axpyAVX2  func(a float64, x, y []float64)
	expAVX2   func(dst []float64, scale float64, x []float64)
	stripAVX2 func(t term, c, a, b *float64, cDown, aDown, aAcross, bDown, depth, width int)
)
