package simd

import (
	"math/rand/v2"
	"testing"
)

// The sums are so small that single precision ranks the splits as exact fractions do, and
// many of them tie.
func TestBestSplit(t *testing.T) {
	everyWay(t, func(t *testing.T, rng *rand.Rand) {
		bin := func() (g, h int64) { return rng.Int64N(3) - 1, rng.Int64N(2) }
		for trial := range 2000 {
			var gs, hs, lefts []int64
			extraG, extraH := bin()
			g, h := extraG, extraH
			for range trial % 41 {
				dg, dh := bin()
				g, h = g+dg, h+dh
				gs, hs, lefts = append(gs, g), append(hs, h), append(lefts, (g-extraG)<<32+h-extraH)
			}
			least, penalty := 1+rng.Int64N(6), rng.Int64N(2)
			got := BestSplit(lefts, extraG<<32+extraH, g<<32+h, int32(least), float32(penalty))

			want, top := -1, 0.0
			scores := make([]float64, len(lefts))
			for i := range lefts {
				if min(hs[i], h-hs[i]) >= least {
					l, r := hs[i]+penalty, h-hs[i]+penalty
					scores[i] = float64(gs[i]*gs[i]*r+(g-gs[i])*(g-gs[i])*l) / float64(l*r)
				}
				if scores[i] > top {
					want, top = i, scores[i]
				}
			}
			// Equal fractions with other terms may round apart.
			if got != want && (min(got, want) < 0 || scores[got] != top || lefts[got] == lefts[want]) {
				t.Fatalf("got split %d, want %d, of the scores %v", got, want, scores)
			}
		}
	})
}
