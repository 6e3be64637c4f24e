package linear

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// A preconditioner is a linear map from the optimiser's coordinates to a change in the
// parameters of a [likelihood]. It gives each coordinate a similar curvature.
//
// A class's parameters feel a row in proportion to p(1 − p), where p is the row's probability
// of that class. With many classes that picks out a small cloud of rows, far from the mean of
// the table. So the terms are standardised for each class, under those weights.
type preconditioner struct {
	centres, scales simd.Matrix // by free class and term
}

// leastCurvature is added to each p(1 − p), which is zero where a model is certain.
const leastCurvature = 1e-6

// precondition returns the preconditioner that suits the neighbourhood of w.
func (l *likelihood) precondition(w []float64, penalty float64) preconditioner {
	terms := l.basis.size()
	sums, sumsOfSquares := simd.New(len(l.fixed), terms), simd.New(len(l.fixed), terms)
	curvatures := make([]float64, len(l.fixed))
	squares := simd.New(blockRows, terms)
	l.eachBlock(w, func(first int, x, scores simd.Matrix) {
		rows, _ := x.Dims()
		softmaxLink.apply(scores)
		for i := range rows {
			h := scores.Row(i)
			for k, p := range h {
				h[k] = l.weights[first+i] / l.total * (p*(1-p) + leastCurvature)
			}
			floats.Add(curvatures, h)
			floats.MulTo(squares.Row(i), x.Row(i), x.Row(i))
		}
		simd.MulAdd(sums, scores.T(), x)
		simd.MulAdd(sumsOfSquares, scores.T(), squares.Rows(0, rows))
	})

	c := preconditioner{simd.New(len(l.free), terms), simd.New(len(l.free), terms)}
	typical := floats.Sum(curvatures) / float64(len(curvatures))
	for f, k := range l.free {
		centres, scales := c.centres.Row(f), c.scales.Row(f)
		scales[0] = math.Sqrt(typical / curvatures[k])
		for j := 1; j < terms; j++ {
			if l.intercept {
				centres[j] = sums.At(k, j) / curvatures[k]
			}
			scatter := max(0, sumsOfSquares.At(k, j)-centres[j]*sums.At(k, j))
			scales[j] = math.Sqrt(typical / (scatter + penalty/l.total))
		}
	}
	return c
}

// apply sets dst to the change in the parameters that z stands for.
func (c preconditioner) apply(dst, z []float64) {
	classes, terms := c.scales.Dims()
	change := simd.View(classes, terms, floats.MulTo(dst, z, c.scales.Data()))
	for f := range classes {
		change.Row(f)[0] -= simd.Dot(change.Row(f), c.centres.Row(f))
	}
	centreOverClasses(change)
}

// applyTranspose turns a gradient in the parameters into one in z, in place.
func (c preconditioner) applyTranspose(gradient []float64) {
	classes, terms := c.scales.Dims()
	slopes := simd.View(classes, terms, gradient)
	centreOverClasses(slopes)
	for f := range classes {
		simd.Axpy(-slopes.At(f, 0), c.centres.Row(f), slopes.Row(f))
	}
	floats.Mul(gradient, c.scales.Data())
}

// centreOverClasses makes the rows of m sum to zero, if there are several. So do the parameters
// at the minimum: adding one vector to every class's changes no probability, and only the
// penalty resists it, which is too slight a slope for the optimiser to follow back.
func centreOverClasses(m simd.Matrix) {
	classes, terms := m.Dims()
	if classes == 1 {
		return
	}
	sum := make([]float64, terms)
	for f := range classes {
		floats.Add(sum, m.Row(f))
	}
	for f := range classes {
		simd.Axpy(-1/float64(classes), sum, m.Row(f))
	}
}
