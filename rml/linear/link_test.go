package linear

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// The nearest probabilities sum to 1, and are the scores less one amount, cut off at zero.
func TestProjectOntoSimplex(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for trial := range 3000 {
		scores := make([]float64, 1+trial%12)
		for k := range scores {
			scores[k] = math.Round(8*rng.NormFloat64()) / float64(1+trial%31)
		}
		p := slices.Clone(scores)
		projectOntoSimplex(p)
		want := make([]float64, len(scores))
		for k, s := range scores {
			want[k] = max(0, s-floats.Max(scores)+floats.Max(p))
		}
		if !floats.EqualApprox(append(p, floats.Sum(p)), append(want, 1), 1e-12) {
			t.Fatalf("%v became %v", scores, p)
		}
	}
}
