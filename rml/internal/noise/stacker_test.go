package noise

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml/internal/ints"
)

// With the labels taken as true the objective is concave, so every start must reach one maximum.
func TestStackerDoesNotStallNearItsBound(t *testing.T) {
	const rows = 2000
	for seed := range uint64(5) {
		rng := rand.New(rand.NewPCG(seed, 0))
		good, bad := mat.NewDense(rows, 2, nil), mat.NewDense(rows, 2, nil)
		truth := mat.NewDense(rows, 2, nil)
		labels := make([]int, rows)
		for i := range rows {
			// The bad model has more of the good one's error, so its best weight would be negative.
			score, noise := 2*rng.NormFloat64(), rng.NormFloat64()
			for k, model := range []*mat.Dense{good, bad} {
				p := 1 / (1 + math.Exp(-score-float64(1+k)*noise))
				model.SetRow(i, []float64{1 - p, p})
			}
			if rng.Float64() < 1/(1+math.Exp(-score)) {
				labels[i] = 1
			}
			truth.Set(i, labels[i], 1)
		}
		logLikelihood := (&transitions{labels: labels, probabilities: truth}).logLikelihood
		best := func(start float64) float64 {
			st := newStacker([]*mat.Dense{good, bad}, ints.UpTo(rows))
			st.weights = []float64{0.3, 0.3, start, start}
			st.probabilities = st.ofSample(st.weights, st.offsets)
			for range rounds {
				st.improve(truth, logLikelihood)
			}
			return logLikelihood(st.probabilities) - penalty(st.weights, st.offsets)
		}
		for _, start := range []float64{1e-6, 1e-3, 0.3} {
			if got, want := best(start), best(0); math.Abs(got-want) > 0.1 {
				t.Errorf("seed %d: from %g the objective reaches %g, and from 0 it reaches %g", seed, start, got, want)
			}
		}
	}
}
