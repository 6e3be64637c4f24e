package loss

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Check implements [Objective].
func (l Proper) Check(classes bool) error { return forClasses("a proper loss", classes) }

// Eval implements [Objective], so that a proper loss can drive the training loop. The model
// keeps its softmax, and pays the partial loss of the probability u that this gives to the
// second class, which is the positive one. So [Log] is [CrossEntropy], and [Square] is the
// Brier score (y − u)². Unlike [Proper.Dual], that need not be convex in the scores.
//
// With more than two classes, it is the sum of that loss for each class against the rest,
// which is proper too. A loss of your own is held to the log odds that [OfProbability] is.
func (l Proper) Eval(gradient, scores []float64, label float64) float64 {
	y := int(label)
	if len(scores) == 2 {
		return byLogOdds(gradient, scores, 1, func(t float64) (float64, float64) { return l.ofLogOdds(y == 1, t) })
	}
	// Only the likeliest class can have a probability near 1, where 1 − p needs care.
	top := floats.MaxIdx(scores)
	sum := byLogOdds(gradient, scores, float64(top), func(t float64) (float64, float64) {
		return l.ofLogOdds(y == top, t)
	})

	// The log odds of class k change with score j at the rate (δₖⱼ − pⱼ)/(1 − pₖ).
	total := floats.LogSumExp(scores)
	shared := 0.0
	for k, s := range scores {
		if k == top {
			continue
		}
		p := math.Exp(s - total)
		value, slope := l.ofLogOdds(y == k, s-total-math.Log1p(-p))
		sum += value
		gradient[k] += slope / (1 - p)
		shared += slope / (1 - p)
	}
	for j, s := range scores {
		gradient[j] -= shared * math.Exp(s-total)
	}
	return sum
}

// ofLogOdds returns the partial loss of the probability whose log odds are t, and its
// derivative by t.
func (l Proper) ofLogOdds(positive bool, t float64) (value, slope float64) {
	if exact := l.form().ofLogOdds; exact != nil {
		value, slope = exact(against(positive, t))
		return value, against(positive, slope)
	}
	partial := l.form().Neg
	if positive {
		partial = l.form().Pos
	}
	t = min(max(t, leastLogOdds), mostLogOdds)
	f := func(t float64) float64 { return partial(sigmoid(t)) }
	return f(t), difference(f, t)
}
