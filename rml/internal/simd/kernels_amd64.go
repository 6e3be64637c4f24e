//go:build !purego

package simd

import "golang.org/x/sys/cpu"

var useAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA

// The kernels check nothing: their callers do.

//go:noescape
func dotAVX2(x, y []float64) float64

//go:noescape
func axpyAVX2(a float64, x, y []float64)

// expAVX2 needs a length that is a multiple of four.
//
//go:noescape
func expAVX2(dst []float64, scale float64, x []float64)

// stripAVX2 adds depth terms to each entry in four rows of c. Depth and width are
// positive, and width is a multiple of eight.
//
//go:noescape
func stripAVX2(t term, c, a, b *float64, cDown, aDown, aAcross, bDown, depth, width int)
