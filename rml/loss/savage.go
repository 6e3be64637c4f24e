package loss

// Savage is the loss of Masnadi-Shirazi and Vasconcelos (2008):
//
//	φ(v) = 1/(1 + e²ᵛ)² = (1 − p)²
//
// where the margin v is half the log odds of the label. It is bounded, and so not convex: a row
// far on the wrong side stops pulling at the model. With two classes it is [Square] behind the
// logit, in place of its own link, and so it is proper. With more it is not.
type Savage struct{}

// Check implements [Objective].
func (Savage) Check(classes bool) error { return forClasses("Savage", classes) }

// Eval implements [Objective].
func (Savage) Eval(gradient, scores []float64, label float64) float64 {
	return byLogOdds(gradient, scores, label, func(t float64) (float64, float64) { return Square.ofLogOdds(true, t) })
}

// Surrogate returns φ(v).
func (Savage) Surrogate(v float64) float64 {
	value, _ := Square.ofLogOdds(true, 2*v)
	return value
}
