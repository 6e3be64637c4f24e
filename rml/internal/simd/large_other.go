//go:build !linux

package simd

func adviseLarge([]float64) {}
