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

// reluMaskAVX2 needs a length that is a multiple of four.
//
//go:noescape
func reluMaskAVX2(x, by []float64)

// argMaxAVX2 needs a length that is a positive multiple of sixteen.
//
//go:noescape
func argMaxAVX2(a float64, x, y []float64) (top float64, at int)

// countAVX2 needs a length that is a multiple of eight.
//
//go:noescape
func countAVX2(x []float64, bound float64) int

// atMostAVX2 sets bit i of its result if x[i] ≤ bound.
//
//go:noescape
func atMostAVX2(x *[64]float64, bound float64) uint64

// stripAVX2 needs a positive depth, and a positive width that is a multiple of 8.
//
//go:noescape
func stripAVX2(s *strip, c, a, b *float64, width int)

// scaledDistancesAVX2 needs an x whose length is a positive multiple of four.
//
//go:noescape
func scaledDistancesAVX2(dst, a []float64, down int, rows []int, x, scales []float64)

// bestSplitAVX2 needs at least eight words.
//
//go:noescape
func bestSplitAVX2(lefts []int64, extra, total int64, least int32, penalty float32) (at int)
