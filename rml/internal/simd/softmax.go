package simd

import "gonum.org/v1/gonum/floats"

// Softmax turns scores into probabilities, in place. It first takes away the largest, so
// that none overflows.
func Softmax(x []float64) {
	floats.AddConst(-floats.Max(x), x)
	Exp(x, 1, x)
	floats.Scale(1/floats.Sum(x), x)
}
