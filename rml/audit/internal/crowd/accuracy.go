package crowd

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// Accuracy estimates the share θ of an annotator's labels that are right, with a 95% credible
// interval under a uniform prior. It is given the posterior chance r that each is right.
//
// Were the share θ and not its estimate e, a label would be r·θ/e + (1−r)·(1−θ)/(1−e) times as
// likely. That is binomial where the truth is certain, and flat where nothing bears a label out.
func Accuracy(right []float64) (estimate, low, high float64) {
	const (
		steps = 200
		tail  = 0.025
	)
	estimate = (floats.Sum(right) + 0.5) / float64(len(right)+1) // the mean under Jeffreys' prior
	chances := make([]float64, steps)
	for s := range chances {
		share := (float64(s) + 0.5) / steps
		for _, r := range right {
			chances[s] += math.Log(r*share/estimate + (1-r)*(1-share)/(1-estimate))
		}
	}
	simd.Softmax(chances)
	floats.CumSum(chances, chances)
	first, _ := slices.BinarySearch(chances, tail)
	last, _ := slices.BinarySearch(chances, 1-tail)
	return estimate, min(estimate, float64(first)/steps), max(estimate, float64(last+1)/steps)
}
