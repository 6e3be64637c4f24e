package loss

import (
	"fmt"
	"math"
)

// An Objective is a loss that gradient descent can minimise, as package train does.
// It must be safe for concurrent use. [OfProbability], [OfProbabilities] and [OfResidual]
// make one from a formula of your own. A learner must also ask whether it is [Rowwise].
type Objective interface {
	// Check returns an error unless the options are sound, and the loss suits labels
	// that are classes or, if classes is false, numbers.
	Check(classes bool) error
	// Eval returns one row's loss, and sets gradient to its derivative by each score.
	// For classes the scores are logits, whose softmax is the prediction, and the label
	// is an index into them. For a number the one score is the prediction.
	Eval(gradient, scores []float64, label float64) float64
}

// CrossEntropy is −ln p, where p is the probability given to the label.
type CrossEntropy struct{}

// Check implements [Objective].
func (CrossEntropy) Check(classes bool) error { return forClasses("CrossEntropy", classes) }

// Eval implements [Objective].
func (CrossEntropy) Eval(gradient, scores []float64, label float64) float64 {
	return byLogOdds(gradient, scores, label, func(t float64) (float64, float64) {
		_, miss, entropy := fromLogOdds(t)
		return entropy, -miss
	})
}

// fromLogOdds returns p = σ(t), 1 − p and −ln p, each with its precision when it is tiny.
// They share one exponential, which is most of the cost of a loss.
func fromLogOdds(t float64) (p, miss, entropy float64) {
	e := math.Exp(-math.Abs(t))
	sum := 1 + e
	lost := e - (sum - 1) // to rounding; with it, math.Log does the work of the slower Log1p
	entropy = math.Log(sum) + lost/sum
	if t < 0 {
		return e / sum, 1 / sum, entropy - t
	}
	return 1 / sum, e / sum, entropy
}

// LogOdds returns ln(p/(1 − p)) for the probability p that the softmax of two or more
// scores gives to a class, and sets gradient to its derivative by each score. It
// keeps its precision when p rounds to 0 or 1.
func LogOdds(gradient, scores []float64, class int) float64 {
	if len(scores) == 2 {
		gradient[class], gradient[1-class] = 1, -1
		return scores[class] - scores[1-class]
	}
	top := math.Inf(-1)
	sum := 0.0
	for k, s := range scores {
		if k != class {
			top = max(top, s)
		}
	}
	for k, s := range scores {
		if k != class {
			gradient[k] = math.Exp(s - top)
			sum += gradient[k]
		}
	}
	for k := range gradient {
		gradient[k] /= -sum
	}
	gradient[class] = 1
	return scores[class] - top - math.Log(sum)
}

// byLogOdds evaluates a loss that depends only on the label's probability. Given the
// log odds t, so that p = σ(t), f returns the loss and its derivative by t.
func byLogOdds(gradient, scores []float64, label float64, f func(t float64) (value, slope float64)) float64 {
	value, slope := f(LogOdds(gradient, scores, int(label)))
	for k := range gradient {
		gradient[k] *= slope
	}
	return value
}

func forClasses(name string, classes bool) error {
	if !classes {
		return fmt.Errorf("loss: %s needs classes, and the label is a number; "+
			"use loss.Huber or loss.OfResidual, or a weighting", name)
	}
	return nil
}

func forNumbers(name string, classes bool) error {
	if classes {
		return fmt.Errorf("loss: %s needs a label that is a number, and this one has classes; "+
			"use loss.CrossEntropy or loss.OfProbability", name)
	}
	return nil
}

func checkCoefficient(name string, v float64) error {
	if !(v >= 0) || math.IsInf(v, 1) {
		return fmt.Errorf("loss: %s is %g; use a finite number from 0 up", name, v)
	}
	return nil
}

func checkShare(name string, v float64) error {
	if !(v >= 0 && v <= 1) {
		return fmt.Errorf("loss: %s is %g; use a number from 0 to 1", name, v)
	}
	return nil
}
