package simd

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Softmax turns scores into probabilities, in place. It first takes away the largest, so
// that none overflows.
func Softmax(x []float64) {
	floats.AddConst(-floats.Max(x), x)
	Exp(x, 1, x)
	floats.Scale(1/floats.Sum(x), x)
}

// Margin returns the score of a class less the greatest of the other scores.
func Margin(scores []float64, class int) float64 {
	rival := math.Inf(-1)
	for k, s := range scores {
		if k != class {
			rival = max(rival, s)
		}
	}
	return scores[class] - rival
}
