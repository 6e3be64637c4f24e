//go:build !amd64 || purego

package simd

var useAVX2 bool

// Without assembly these are never called.

func dotAVX2(_, _ []float64) float64                      { panic(noAssembly) }
func axpyAVX2(_ float64, _, _ []float64)                  { panic(noAssembly) }
func expAVX2(_ []float64, _ float64, _ []float64)         { panic(noAssembly) }
func reluMaskAVX2(_, _ []float64)                         { panic(noAssembly) }
func argMaxAVX2(_ float64, _, _ []float64) (float64, int) { panic(noAssembly) }
func countAVX2(_ []float64, _ float64) int                { panic(noAssembly) }
func atMostAVX2(*[64]float64, float64) uint64             { panic(noAssembly) }
func stripAVX2(_ *strip, _, _, _ *float64, _ int)         { panic(noAssembly) }

func scaledDistancesAVX2(_, _ []float64, _ int, _ []int, _, _ []float64) { panic(noAssembly) }
func bestSplitAVX2(_ []int64, _, _ int64, _ int32, _ float32) int        { panic(noAssembly) }

const noAssembly = "simd: built without assembly"
