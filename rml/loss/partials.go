package loss

import (
	"cmp"
	"fmt"
	"math"
)

// Partials define any loss for class probability estimation, proper or not. The
// functions must be finite between 0 and 1, and may be infinite at either end.
type Partials struct {
	Name string
	// Pos is ℓ₁(u), the cost of guessing u when the label is positive.
	Pos func(u float64) float64
	// Neg is ℓ₋₁(u), the cost of guessing u when the label is negative.
	Neg func(u float64) float64
}

// Risk returns the conditional risk of guessing u when the truth is v:
//
//	L(u, v) = v·ℓ₁(u) + (1 − v)·ℓ₋₁(u)
//
// A label that never occurs costs nothing, even if its loss is infinite.
func (p Partials) Risk(u, v float64) float64 {
	var risk float64
	if v != 0 {
		risk += v * p.Pos(u)
	}
	if v != 1 {
		risk += (1 - v) * p.Neg(u)
	}
	return risk
}

// Best returns the guess of least risk when the truth is v, and that risk, which is
// the Bayes risk. It searches a grid of a thousand guesses, and refines the best.
func (p Partials) Best(v float64) (u, risk float64) {
	u = v
	risk = p.Risk(v, v)
	from, to := 0.0, 1.0
	for _, cells := range []int{1000, 20, 20, 20, 20, 20} {
		step := (to - from) / float64(cells)
		for i := range cells + 1 {
			guess := clip(from + float64(i)*step)
			if r := p.Risk(guess, v); r < risk || math.IsNaN(risk) {
				u, risk = guess, r
			}
		}
		from, to = clip(u-step), clip(u+step)
	}
	return u, risk
}

// Proper returns the loss with its link, inverse link and dual, all found
// numerically. It refuses, with the reason, a loss that [Partials.Properties] does
// not find strictly proper, differentiable and bounded below.
func (p Partials) Proper() (Proper, error) {
	p.Name = cmp.Or(p.Name, "own")
	properties, err := p.Properties()
	if err != nil {
		return Proper{}, err
	}
	if properties.Flaw != "" {
		return Proper{}, fmt.Errorf("loss: %q %s; use a strictly proper, differentiable loss", p.Name, properties.Flaw)
	}
	f := &form{Partials: Partials{p.Name, closed(p.Pos), closed(p.Neg)}, kappa: math.Inf(1)}
	f.weight = func(positive bool, z float64) float64 { return sigmoid(against(positive, f.logit(z))) }
	// The maximum that defines F is at u = σ(z), so an error in u hardly matters.
	f.dual = func(positive bool, z float64) float64 {
		t := f.logit(z)
		risk := f.Risk(sigmoid(t), sigmoid(t))
		weight := sigmoid(against(positive, t))
		if weight == 0 { // z may be infinite
			return risk
		}
		return risk + weight*against(positive, z)
	}
	us := grid(12, 4000)
	for i, u := range us[1:] {
		// A chord is a little steeper than the least slope under it.
		f.kappa = min(f.kappa, 0.9999*(f.link(u)-f.link(us[i]))/(u-us[i]))
	}
	f.kappa = max(f.kappa, 0)
	return Proper{own: f}, nil
}

// The logits of the probabilities nearest to 0 and 1 at which a loss is evaluated.
const leastLogit, mostLogit = -700, 36

// logit returns the logit of σ(z), by bisection.
func (f *form) logit(z float64) float64 {
	lo, hi := float64(leastLogit), float64(mostLogit)
	switch {
	case math.IsNaN(z):
		return z
	case z <= f.link(sigmoid(lo)):
		return math.Inf(-1)
	case z >= f.link(sigmoid(hi)):
		return math.Inf(1)
	}
	for range 60 {
		if mid := (lo + hi) / 2; f.link(sigmoid(mid)) < z {
			lo = mid
		} else {
			hi = mid
		}
	}
	return (lo + hi) / 2
}

// closed gives f its limit at an end where its formula is NaN, as u·ln u is at 0.
func closed(f func(float64) float64) func(float64) float64 {
	return func(u float64) float64 {
		if v := f(u); !math.IsNaN(v) {
			return v
		}
		return f(min(max(u, 0x1p-53), 1-0x1p-53))
	}
}

// grid returns probabilities whose logits run evenly from −reach to reach.
func grid(reach float64, cells int) []float64 {
	us := make([]float64, cells+1)
	for i := range us {
		us[i] = sigmoid(reach * (2*float64(i)/float64(cells) - 1))
	}
	return us
}
