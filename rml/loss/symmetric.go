package loss

import "cmp"

// MeanAbsolute is the mean absolute error of Ghosh et al. (2017), against the one-hot label q:
//
//	Σ |pₖ − qₖ| = 2·(1 − p)
//
// Its sum over all the labels is a constant, so symmetric noise does not move its minimiser.
type MeanAbsolute struct{}

// Check implements [Objective].
func (MeanAbsolute) Check(classes bool) error { return forClasses("MeanAbsolute", classes) }

// Eval implements [Objective].
func (MeanAbsolute) Eval(gradient, scores []float64, label float64) float64 {
	return byLogOdds(gradient, scores, label, func(t float64) (float64, float64) {
		p, miss, _ := fromLogOdds(t)
		return 2 * miss, -2 * p * miss
	})
}

// SymmetricCrossEntropy is that of Wang et al. (2019). It adds the reverse cross-entropy, in
// which the one-hot label q and the prediction change places, and ln 0 is taken to be A = −4:
//
//	−α·Σ qₖ·ln pₖ − β·Σ pₖ·ln qₖ = −α·ln p − β·A·(1 − p)
//
// The zero value is [CrossEntropy].
type SymmetricCrossEntropy struct {
	// Alpha is α. The default is 1. For the reverse term alone, use [MeanAbsolute].
	Alpha float64
	// Beta is β. They use α = 0.1 and β = 1 on CIFAR-10.
	Beta float64
}

// Check implements [Objective].
func (s SymmetricCrossEntropy) Check(classes bool) error {
	return cmp.Or(forClasses("SymmetricCrossEntropy", classes),
		checkCoefficient("SymmetricCrossEntropy.Alpha", s.Alpha), checkCoefficient("SymmetricCrossEntropy.Beta", s.Beta))
}

// Eval implements [Objective].
func (s SymmetricCrossEntropy) Eval(gradient, scores []float64, label float64) float64 {
	const logZero = -4 // A
	alpha := cmp.Or(s.Alpha, 1)
	return byLogOdds(gradient, scores, label, func(t float64) (float64, float64) {
		p, miss, entropy := fromLogOdds(t)
		return alpha*entropy - s.Beta*logZero*miss, -alpha*miss + s.Beta*logZero*p*miss
	})
}

// Unhinged is the loss of van Rooyen et al. (2015), the hinge without its floor:
//
//	1 − v
//
// The margin v is the label's score less the mean of the others. The loss is convex, and yet
// symmetric noise does not move its minimiser's decisions, for its sum over the labels is a
// constant. It has no least value, so it needs a penalty on the weights, and a model with no
// intercept, which would escape the penalty. Its softmax is no estimate of a probability.
type Unhinged struct{}

// Check implements [Objective].
func (Unhinged) Check(classes bool) error { return forClasses("Unhinged", classes) }

// Eval implements [Objective].
func (Unhinged) Eval(gradient, scores []float64, label float64) float64 {
	value := 1.0
	for k, score := range scores {
		gradient[k] = 1 / float64(len(scores)-1)
		if k == int(label) {
			gradient[k] = -1
		}
		value += gradient[k] * score
	}
	return value
}
