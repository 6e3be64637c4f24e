package loss

import (
	"cmp"
	"fmt"
	"math"
)

// LeastSquares is ½r², where the residual r is the prediction less the label.
type LeastSquares struct{}

// Check implements [Objective].
func (LeastSquares) Check(classes bool) error { return forNumbers("LeastSquares", classes) }

// Eval implements [Objective].
func (LeastSquares) Eval(gradient, scores []float64, label float64) float64 {
	r := scores[0] - label
	gradient[0] = r
	return r * r / 2
}

// Huber is [LeastSquares] for residuals up to Delta, and a straight line beyond, so
// that no outlier pulls harder than one at Delta.
type Huber struct {
	// Delta is 1 by default.
	Delta float64
}

// Check implements [Objective].
func (h Huber) Check(classes bool) error {
	if !(h.Delta >= 0) {
		return fmt.Errorf("loss: Huber.Delta is %g; use a positive number", h.Delta)
	}
	return forNumbers("Huber", classes)
}

// Eval implements [Objective].
func (h Huber) Eval(gradient, scores []float64, label float64) float64 {
	r := scores[0] - label
	gradient[0] = math.Copysign(min(math.Abs(r), cmp.Or(h.Delta, 1)), r)
	return gradient[0] * (r - gradient[0]/2)
}
