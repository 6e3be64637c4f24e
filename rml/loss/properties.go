package loss

import (
	"cmp"
	"fmt"
	"math"
)

// Properties say what kind of loss a pair of [Partials] is. They are measured on a
// grid from about 0.001 to 0.999, so they are evidence and not proof.
type Properties struct {
	// Symmetric means that ℓ₁(u) = ℓ₋₁(1 − u): the classes have the same costs.
	Symmetric bool
	// Differentiable means that neither partial loss has a kink or a jump.
	Differentiable bool
	// LowerBounded means that neither falls without limit towards 0 or 1.
	LowerBounded bool
	// Proper means that no guess has less risk than the truth.
	Proper bool
	// StrictlyProper means that every other guess has more.
	StrictlyProper bool
	// Flaw says what keeps the loss from being a [Proper], with an example. It is
	// empty if nothing does.
	Flaw string
}

// Properties examines the loss. It fails if a partial loss is nil or not finite.
func (p Partials) Properties() (Properties, error) {
	if p.Pos == nil || p.Neg == nil {
		return Properties{}, fmt.Errorf("loss: %q lacks a partial loss; set both Pos and Neg", p.Name)
	}
	us := grid(7, 400)
	pos, neg := make([]float64, len(us)), make([]float64, len(us))
	symmetric := true
	for i, u := range us {
		pos[i], neg[i] = p.Pos(u), p.Neg(u)
		if sum := pos[i] + neg[i]; math.IsNaN(sum) || math.IsInf(sum, 0) {
			return Properties{}, fmt.Errorf("loss: %q has the partial losses %g and %g at %.3g; "+
				"make both finite between 0 and 1", p.Name, pos[i], neg[i], u)
		}
		symmetric = symmetric && math.Abs(pos[i]-p.Neg(1-u)) <= 1e-9*(math.Abs(pos[i])+math.Abs(neg[i]))
	}
	improper, tied := rivals(us, pos, neg)
	kinked := cmp.Or(kink(p.Pos, us), kink(p.Neg, us))
	unbounded := cmp.Or(plunge(p.Pos), plunge(p.Neg))
	return Properties{
		Symmetric:      symmetric,
		Differentiable: kinked == "",
		LowerBounded:   unbounded == "",
		Proper:         improper == "",
		StrictlyProper: improper == "" && tied == "",
		Flaw:           cmp.Or(improper, tied, kinked, unbounded),
	}, nil
}

// rivals describes the guess that beats the truth by most, and one that ties with it.
func rivals(us, pos, neg []float64) (improper, tied string) {
	var most, widest float64
	for i, v := range us {
		for j, u := range us {
			saving := v*(pos[i]-pos[j]) + (1-v)*(neg[i]-neg[j])
			rounding := 1e-14 * (v*math.Abs(pos[i]) + (1-v)*math.Abs(neg[i]))
			switch gap := math.Abs(u - v); {
			case saving > max(most, 1000*rounding):
				most = saving
				improper = fmt.Sprintf("is not proper: when the truth is %.3g, guessing %.3g costs less", v, u)
			case saving >= -rounding && gap > max(widest, 0.005):
				widest = gap
				tied = fmt.Sprintf("is not strictly proper: when the truth is %.3g, guessing %.3g costs no more", v, u)
			}
		}
	}
	return improper, tied
}

// kink describes a place where f is not differentiable. It closes in on the sharpest
// bend near each point. A smooth bend flattens as it does so, and a kink does not.
func kink(f func(float64) float64, us []float64) string {
	for i := 1; i < len(us)-1; i++ {
		u, h := us[i], us[i+1]-us[i]
		bend := func(u float64) float64 { return math.Abs(f(u-h)-2*f(u)+f(u+h)) / h }
		for range 14 {
			h /= 2
			for _, near := range []float64{u - h, u + h} {
				if bend(near) > bend(u) {
					u = near
				}
			}
		}
		slope, rounding := math.Abs(f(u+h)-f(u-h))/h, 1e-14*(1+math.Abs(f(u)))/h
		if !(bend(u) <= 1e-3*(slope+math.Abs(f(0.25)-f(0.75)))+rounding) {
			return fmt.Sprintf("is not differentiable near %.3g", u)
		}
	}
	return ""
}

// plunge describes an end towards which f is still falling fast.
func plunge(f func(float64) float64) string {
	for _, end := range []float64{0, 1} {
		far, near, nearest := f(math.Abs(end-1e-5)), f(math.Abs(end-1e-10)), f(math.Abs(end-1e-15))
		if math.IsInf(f(end), -1) || near-nearest > max(0.9*(far-near), 1e-6*(1+math.Abs(far))) {
			return fmt.Sprintf("is not bounded below near %g", end)
		}
	}
	return ""
}
