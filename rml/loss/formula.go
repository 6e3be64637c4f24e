package loss

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// A formula in p is asked only about these log odds. Above them, 1 − p has too few digits.
const leastLogOdds, mostLogOdds = -300, 20

// OfProbability is a loss of your own for any number of classes, as a function of the
// probability p given to the label. It is never asked about a p of exactly 0 or 1:
// the log odds are held between −300 and 20.
type OfProbability struct {
	Loss func(p float64) float64
	// Slope is the derivative of Loss. If it is nil, central differences stand in.
	Slope func(p float64) float64
}

// Check implements [Objective]. It also refuses a Slope that is not that of Loss.
func (o OfProbability) Check(classes bool) error {
	if err := forClasses("OfProbability", classes); err != nil {
		return err
	}
	return checkFormula(o.Loss, o.Slope, 0.137, 0.419, 0.863)
}

// Eval implements [Objective].
func (o OfProbability) Eval(gradient, scores []float64, label float64) float64 {
	return byLogOdds(gradient, scores, label, func(t float64) (float64, float64) {
		t = min(max(t, leastLogOdds), mostLogOdds)
		p := sigmoid(t)
		if o.Slope != nil {
			return o.Loss(p), o.Slope(p) * p * sigmoid(-t)
		}
		return o.Loss(p), difference(func(t float64) float64 { return o.Loss(sigmoid(t)) }, t)
	})
}

// OfProbabilities is a loss of your own, as a function of the probability of every class and of
// the label, which is an index into them. Its gradient is found by central differences. It is
// never asked about a probability of exactly 0 or 1, and must not change or keep p.
type OfProbabilities func(p []float64, label int) float64

// Check implements [Objective].
func (f OfProbabilities) Check(classes bool) error {
	if f == nil {
		return errors.New("loss: the function is nil; give one that returns the loss of some probabilities")
	}
	return forClasses("OfProbabilities", classes)
}

// Eval implements [Objective].
func (f OfProbabilities) Eval(gradient, scores []float64, label float64) float64 {
	classes := len(scores)
	room := make([]float64, 2*classes)
	p, moved := room[:classes], room[classes:]
	// The likeliest class is held to mostLogOdds, and each of the others to leastLogOdds.
	top := floats.MaxIdx(scores)
	lead := simd.Margin(scores, top)
	for k, score := range scores {
		p[k] = max(score-scores[top]+lead, leastLogOdds)
	}
	p[top] = min(lead, mostLogOdds)
	simd.Softmax(p)
	for k := range gradient {
		gradient[k] = difference(func(step float64) float64 { // in score k
			growth := math.Expm1(step)
			floats.ScaleTo(moved, 1/(1+growth*p[k]), p)
			moved[k] *= 1 + growth
			return f(moved, int(label))
		}, 0)
	}
	return f(p, int(label))
}

// OfResidual is a loss of your own for regression, as a function of the prediction
// less the label.
type OfResidual struct {
	Loss func(r float64) float64
	// Slope is the derivative of Loss. If it is nil, central differences stand in.
	Slope func(r float64) float64
}

// Check implements [Objective]. It also refuses a Slope that is not that of Loss.
func (o OfResidual) Check(classes bool) error {
	if err := forNumbers("OfResidual", classes); err != nil {
		return err
	}
	return checkFormula(o.Loss, o.Slope, -1.37, 0.419, 2.63)
}

// Eval implements [Objective].
func (o OfResidual) Eval(gradient, scores []float64, label float64) float64 {
	r := scores[0] - label
	if o.Slope != nil {
		gradient[0] = o.Slope(r)
	} else {
		gradient[0] = difference(o.Loss, r)
	}
	return o.Loss(r)
}

// difference estimates the derivative of f at x.
func difference(f func(float64) float64, x float64) float64 {
	h := 1e-5 * max(1, math.Abs(x))
	return (f(x+h) - f(x-h)) / (2 * h)
}

// checkFormula tries slope at a few points, chosen to miss the kinks of round numbers.
func checkFormula(f, slope func(float64) float64, points ...float64) error {
	if f == nil {
		return errors.New("loss: the formula is missing; set Loss")
	}
	if slope == nil {
		return nil
	}
	for _, x := range points {
		if got, want := slope(x), difference(f, x); !(math.Abs(got-want) <= 1e-4*(1+math.Abs(want))) {
			return fmt.Errorf("loss: Slope(%g) is %.4g, but Loss has the slope %.4g there; correct Slope, or leave it out",
				x, got, want)
		}
	}
	return nil
}
