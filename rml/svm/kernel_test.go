package svm

import (
	"math"
	"testing"
)

func TestDecayIsExp(t *testing.T) {
	for d := 0.0; d < 500; d += 0.0037 {
		got, want := []float64{d}, math.Exp(-0.5*d)
		if decay(got, 0.5); !(math.Abs(got[0]-want) <= 1e-15) || d < 399 && math.Abs(got[0]/want-1) > 1e-13 {
			t.Fatalf("exp(−%g/2) = %g, want %g", d, got[0], want)
		}
	}
}

func TestCacheDropsTheLeastRecentlyUsed(t *testing.T) {
	g := newGram(kernel{Gamma: 1}, gather(4, 1, func(int) []float64 { return []float64{0} }), &cache{memory: make([]float64, 3*4)})
	for at, want := range []struct {
		column int
		filled bool
	}{{0, false}, {1, false}, {2, false}, {0, true}, {3, false}, {0, true}, {2, true}, {1, false}, {3, false}} {
		if _, filled := g.cache.fetch(g, want.column); filled != want.filled {
			t.Errorf("request %d, for column %d: filled is %v", at, want.column, filled)
		}
	}
}
