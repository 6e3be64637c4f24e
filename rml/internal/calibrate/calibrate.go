// Package calibrate corrects a classifier's probabilities, from its predictions for rows that it
// has not seen.
package calibrate

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"

	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// A Map turns the probability p of class k into one in proportion to (p + Floor)^Power·exp(Offsets[k]).
// That is temperature scaling with a bias for each class. The floor gives a chance to a class that a
// tree or a vote of neighbours rules out.
type Map struct {
	Floor, Power float64
	Offsets      []float64
}

// Penalties on half the squares of the logarithm of the power, and of the offsets. They draw the
// map towards the identity, and keep it finite when every prediction is right.
const powerPenalty, offsetPenalty = 2, 2

// Fit returns the map under which the targets are likeliest. A target is a row's class, one-hot, or
// its chance of each, times its weight.
func Fit(probabilities, targets *mat.Dense) Map {
	_, classes := probabilities.Dims()
	var best Map
	least := math.Inf(1)
	for _, floor := range []float64{1e-9, 1e-4, 1e-3, 1e-2, 0.1} {
		var logs mat.Dense
		logs.Apply(func(_, _ int, p float64) float64 { return math.Log(p + floor) }, probabilities)
		problem := optimize.Problem{
			Func: func(x []float64) float64 { return loss(make([]float64, len(x)), x, &logs, targets) },
			Grad: func(gradient, x []float64) { loss(gradient, x, &logs, targets) },
		}
		// A search that rounding stops short still returns its best point.
		settings := &optimize.Settings{GradientThreshold: 1e-5, MajorIterations: 60}
		found, _ := optimize.Minimize(problem, make([]float64, 1+classes), settings, new(optimize.LBFGS))
		if found.F < least {
			least = found.F
			best = Map{floor, math.Exp(found.X[0]), found.X[1:]}
		}
	}
	return best
}

// loss returns the penalised cross-entropy per unit of weight, and sets its gradient. The parameters
// x are the logarithm of the power, and then the offsets.
func loss(gradient, x []float64, logs, targets *mat.Dense) float64 {
	rows, classes := logs.Dims()
	power, offsets := math.Exp(x[0]), x[1:]
	sum := (powerPenalty*x[0]*x[0] + offsetPenalty*floats.Dot(offsets, offsets)) / 2
	gradient[0] = powerPenalty * x[0]
	floats.ScaleTo(gradient[1:], offsetPenalty, offsets)
	total := 0.0
	scores := make([]float64, classes)
	var logSum [1]float64
	for i := range rows {
		target := targets.RawRowView(i)
		weight := floats.Sum(target)
		floats.AddScaledTo(scores, offsets, power, logs.RawRowView(i))
		sum -= floats.Dot(target, scores)
		simd.SoftmaxRows(scores, classes, logSum[:])
		sum += weight * logSum[0]
		for k, p := range scores {
			slope := weight*p - target[k]
			gradient[0] += slope * power * logs.At(i, k)
			gradient[1+k] += slope
		}
		total += weight
	}
	floats.Scale(1/total, gradient)
	return sum / total
}

// Apply calibrates probabilities in place.
func (m Map) Apply(probabilities *mat.Dense) {
	rows, _ := probabilities.Dims()
	for i := range rows {
		row := probabilities.RawRowView(i)
		for k, p := range row {
			row[k] = m.Power*math.Log(p+m.Floor) + m.Offsets[k]
		}
		simd.Softmax(row)
	}
}

// Suits reports whether a decoded map is one for so many classes.
func (m Map) Suits(classes int) bool { return m.Floor > 0 && len(m.Offsets) == classes }
