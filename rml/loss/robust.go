package loss

import (
	"cmp"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
)

// Focal is the focal loss of Lin et al. (2017), with the cap of Wu et al., Eq 46:
//
//	−min{(1 − p)^γ, ν^γ}·ln p
//
// The gradient passes through the weight. For a weight that is held fixed while the
// model moves, use weight.Focal. The zero value is [CrossEntropy].
type Focal struct {
	// Gamma is γ. It cannot be under −1, where the loss would reward doubt in a right
	// answer; weight.Focal takes any γ.
	Gamma float64
	// Cap is ν, between 0 and 1. It caps the weight of hard rows if γ is positive, and
	// of easy rows if it is negative. The default is no cap.
	Cap float64
}

// Check implements [Objective].
func (f Focal) Check(classes bool) error {
	if !(f.Gamma >= -1) || math.IsInf(f.Gamma, 1) {
		return fmt.Errorf("loss: Focal.Gamma is %g; use a finite number from −1 up, or weight.Focal for a lower one", f.Gamma)
	}
	return cmp.Or(forClasses("Focal", classes), checkShare("Focal.Cap", f.Cap))
}

// Eval implements [Objective].
func (f Focal) Eval(gradient, scores []float64, label float64) float64 {
	return byLogOdds(gradient, scores, label, func(t float64) (float64, float64) {
		p, miss, entropy := fromLogOdds(t)
		if f.Cap > 0 && f.Gamma*(miss-f.Cap) > 0 {
			w := math.Pow(f.Cap, f.Gamma)
			return w * entropy, -w * miss
		}
		// −ln p/(1 − p) tends to 1 with p. Taking it out leaves no negative power of 0.
		ratio := 1.0
		if miss > 1e-17 {
			ratio = entropy / miss
		}
		w := math.Pow(miss, f.Gamma+1)
		return w * ratio, -w * (1 + f.Gamma*p*ratio)
	})
}

// Bootstrap is the loss of Reed et al. (2014), and Eq 49-50 of Wu et al.: the
// cross-entropy against a blend of the one-hot label q and the model's own belief.
//
//	−Σ ((1 − λ)·qₖ + λ·pₖ)·ln pₖ
//
// The gradient passes through the blend. Were that held fixed, the soft form would be
// cross-entropy times 1 − λ. The zero value is [CrossEntropy].
type Bootstrap struct {
	// Lambda is λ, the trust in the model, from 0 to 1.
	Lambda float64
	// Hard blends in the likeliest class, in place of p. A tie goes to the label.
	Hard bool
}

// Check implements [Objective].
func (b Bootstrap) Check(classes bool) error {
	return cmp.Or(forClasses("Bootstrap", classes), checkShare("Bootstrap.Lambda", b.Lambda))
}

// Eval implements [Objective].
func (b Bootstrap) Eval(gradient, scores []float64, label float64) float64 {
	if len(scores) == 2 {
		return byLogOdds(gradient, scores, label, b.twoClasses)
	}
	y := int(label)
	total := floats.LogSumExp(scores)
	likeliest, entropy := y, 0.0
	for k, s := range scores {
		gradient[k] = math.Exp(s - total)
		entropy += gradient[k] * (total - s)
		if s > scores[likeliest] {
			likeliest = k
		}
	}
	if b.Hard {
		gradient[likeliest] -= b.Lambda
		entropy = total - scores[likeliest]
	} else {
		for k, s := range scores {
			gradient[k] *= 1 - b.Lambda + b.Lambda*(total-s-entropy)
		}
	}
	gradient[y] -= 1 - b.Lambda
	return (1-b.Lambda)*(total-scores[y]) + b.Lambda*entropy
}

// twoClasses returns the loss and its slope at the label's log odds t. The other class
// has ln(1 − p) = ln p − t, so the blend adds t times its share to the cross-entropy.
func (b Bootstrap) twoClasses(t float64) (value, slope float64) {
	p, miss, entropy := fromLogOdds(t)
	switch {
	case !b.Hard:
		return entropy + b.Lambda*miss*t, -miss * (1 - b.Lambda + b.Lambda*p*t)
	case t < 0:
		return entropy + b.Lambda*t, b.Lambda - miss
	}
	return entropy, -miss
}

// Generalised is the generalised cross-entropy of Zhang and Sabuncu (2018),
// (1 − p^q)/q. It is bounded, so no wrong label can cost more than 1/q.
type Generalised struct {
	// Q runs from 0, which is [CrossEntropy], to 1, which is 1 − p. They suggest 0.7.
	Q float64
}

// Check implements [Objective].
func (g Generalised) Check(classes bool) error {
	return cmp.Or(forClasses("Generalised", classes), checkShare("Generalised.Q", g.Q))
}

// Eval implements [Objective].
func (g Generalised) Eval(gradient, scores []float64, label float64) float64 {
	if g.Q == 0 {
		return CrossEntropy{}.Eval(gradient, scores, label)
	}
	return byLogOdds(gradient, scores, label, func(t float64) (float64, float64) {
		_, miss, entropy := fromLogOdds(t)
		power := -g.Q * entropy
		return -math.Expm1(power) / g.Q, -math.Exp(power) * miss
	})
}

// Smoothed is label smoothing: the cross-entropy against a blend of the one-hot label
// and even odds on every class. The zero value is [CrossEntropy].
type Smoothed struct {
	// Share is the part of the blend that is spread evenly, from 0 to 1.
	Share float64
}

// Check implements [Objective].
func (s Smoothed) Check(classes bool) error {
	return cmp.Or(forClasses("Smoothed", classes), checkShare("Smoothed.Share", s.Share))
}

// Eval implements [Objective].
func (s Smoothed) Eval(gradient, scores []float64, label float64) float64 {
	total := floats.LogSumExp(scores)
	value := 0.0
	for k, score := range scores {
		target := s.Share / float64(len(scores))
		if k == int(label) {
			target += 1 - s.Share
		}
		gradient[k] = math.Exp(score-total) - target
		value += target * (total - score)
	}
	return value
}
