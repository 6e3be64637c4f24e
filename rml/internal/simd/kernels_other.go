//go:build !amd64 || purego

package simd

var useAVX2, useAVX512 bool

// Without assembly these are never called.

func dotAVX2(_, _ []float64) float64                      { panic(noAssembly) }
func axpyAVX2(_ float64, _, _ []float64)                  { panic(noAssembly) }
func expAVX2(_ []float64, _ float64, _ []float64)         { panic(noAssembly) }
func reluMaskAVX2(_, _ []float64)                         { panic(noAssembly) }
func argMaxAVX2(_ float64, _, _ []float64) (float64, int) { panic(noAssembly) }
func countAVX2(_ []float64, _ float64) int                { panic(noAssembly) }
func atMostAVX2(*[64]float64, float64) uint64             { panic(noAssembly) }
func stripAVX2(_ *strip, _, _, _ *float64, _ int)         { panic(noAssembly) }
func stripAVX512(_ *strip, _, _, _ *float64, _ int)       { panic(noAssembly) }
func mulRowsAVX2(*pick)                                   { panic(noAssembly) }
func mulRowsAVX512(*pick)                                 { panic(noAssembly) }
func gramAVX2(*pick)                                      { panic(noAssembly) }
func gramAVX512(*pick)                                    { panic(noAssembly) }
func scaledAVX2(*pick, *float64)                          { panic(noAssembly) }
func tallyAVX2(*bundles)                                  { panic(noAssembly) }
func missAVX2(*bundles)                                   { panic(noAssembly) }
func projectAVX2(*bundles)                                { panic(noAssembly) }

const noAssembly = "simd: built without assembly"
