//go:build !purego

package simd

import "golang.org/x/sys/cpu"

var (
	useAVX2   = cpu.X86.HasAVX2 && cpu.X86.HasFMA
	useAVX512 = useAVX2 && cpu.X86.HasAVX512F
)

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

// stripAVX512 is the same on registers twice as wide, for a multiple of 16.
//
//go:noescape
func stripAVX512(s *strip, c, a, b *float64, width int)

// mulRowsAVX2 does 12 columns, for a number of rows that is a multiple of four.
//
//go:noescape
func mulRowsAVX2(p *pick)

// mulRowsAVX512 does 24.
//
//go:noescape
func mulRowsAVX512(p *pick)

// gramAVX2 adds to a tile of 4 by 12, and needs at least one row.
//
//go:noescape
func gramAVX2(p *pick)

// gramAVX512 adds to one of 4 by 24.
//
//go:noescape
func gramAVX512(p *pick)

// scaledAVX2 needs a number of rows that is a positive multiple of four.
//
//go:noescape
func scaledAVX2(p *pick, scales *float64)

// The kernels on bundles need at least one, of at least four lanes.

//go:noescape
func tallyAVX2(b *bundles)

//go:noescape
func missAVX2(b *bundles)

//go:noescape
func projectAVX2(b *bundles)
