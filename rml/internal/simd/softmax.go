package simd

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Softmax turns scores into probabilities, in place.
func Softmax(x []float64) { SoftmaxRows(x, len(x), nil) }

// SoftmaxRows is [Softmax] for each run of so many classes in x. Unless logSums is nil, it gets
// each run's ln Σ exp(score). The largest score is first taken away, so that none overflows.
func SoftmaxRows(x []float64, classes int, logSums []float64) {
	for i := range len(x) / classes {
		row := x[i*classes:][:classes]
		top := floats.Max(row)
		for k := range row {
			row[k] -= top
		}
		if logSums != nil {
			logSums[i] = top
		}
	}
	Exp(x, 1, x)
	for i := range len(x) / classes {
		row := x[i*classes:][:classes]
		sum := floats.Sum(row)
		floats.Scale(1/sum, row)
		if logSums != nil {
			logSums[i] += math.Log(sum)
		}
	}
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
