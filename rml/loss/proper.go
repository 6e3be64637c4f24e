package loss

import "fmt"

// A Proper is a strictly proper, differentiable loss. The zero value is [Log].
//
// Probabilities must lie in [0, 1]. Scores may be of any size.
type Proper struct {
	builtIn int   // its place in forms, counted from that of Log
	own     *form // or else a user's loss
}

// The built-in proper losses.
var (
	// Square has ℓ₁(u) = (1 − u)². Its link is 2u − 1.
	Square = register(squareForm)
	// Log has ℓ₁(u) = −ln u. Its link is the logit.
	Log = register(logForm)
	// Matusita has ℓ₁(u) = √((1 − u)/u).
	Matusita = register(matusitaForm)
	// Arctan is asymmetric. Its link has slope 10/(5u² − 8u + 4), and is zero near
	// u = 0.573, so the sign of a score is a cost-sensitive decision.
	Arctan = register(arctanForm)
)

// forms has the formulas of the built-in losses, in the order of their declaration.
var forms []form

// logPlace is the place of Log in forms.
const logPlace = 1

// register adds a built-in loss. A Proper holds a number and not the formulas, so that it
// is plain data, which can be compared and hashed.
func register(f form) Proper {
	forms = append(forms, f)
	return Proper{builtIn: len(forms) - 1 - logPlace}
}

// Propers returns the built-in proper losses.
func Propers() []Proper {
	all := make([]Proper, len(forms))
	for place := range all {
		all[place].builtIn = place - logPlace
	}
	return all
}

func (l Proper) form() *form {
	if l.own != nil {
		return l.own
	}
	return &forms[logPlace+l.builtIn]
}

// String returns the name of the loss.
func (l Proper) String() string { return l.form().Name }

// Partials returns the two partial losses.
func (l Proper) Partials() Partials { return l.form().Partials }

// Risk returns the conditional risk L(u, v) of guessing u when the truth is v.
func (l Proper) Risk(u, v float64) float64 { return l.form().Risk(u, v) }

// BayesRisk returns the least conditional risk, which for a proper loss is L(v, v).
func (l Proper) BayesRisk(v float64) float64 { return l.form().Risk(v, v) }

// Link returns the score of the probability u. It is minus the slope of the Bayes
// risk, ψ(u) = ℓ₋₁(u) − ℓ₁(u). Link(0) and Link(1) may be infinite.
func (l Proper) Link(u float64) float64 { return l.form().link(u) }

// InverseLink returns the probability σ(z) of the score z. It is 0 below the range
// of the link, and 1 above it.
func (l Proper) InverseLink(z float64) float64 { return l.form().weight(false, z) }

// Weight returns |y − σ(z)|, the weight that boosting gives a row with the label y
// and the score z. The built-in losses keep its precision when it is tiny.
func (l Proper) Weight(y, z float64) float64 { return l.form().weight(y > 0, z) }

// Dual returns the loss of the score z for the label y:
//
//	F(z) − yz,  where F(z) = max over u of uz + BayesRisk(u)
//
// It is convex in z. Within the range of the link it is the partial loss of σ(z).
// Beyond it, on the wrong side, it goes on growing with slope 1.
func (l Proper) Dual(y, z float64) float64 { return l.form().dual(y > 0, z) }

// Surrogate returns φ(z) = F(−z). For a symmetric loss, Dual(y, z) is φ(y*z).
//
// Our copy of the poster of Mansour et al. defines φ(z) as F(z), but its formulas need
// this sign.
func (l Proper) Surrogate(z float64) float64 { return l.form().dual(false, -z) }

// Kappa returns κ, the least slope of the link. For a loss of your own it is
// estimated on a grid.
func (l Proper) Kappa() float64 { return l.form().kappa }

// Floor returns C, the lesser of ℓ₁(1) and ℓ₋₁(0). No prediction costs less.
func (l Proper) Floor() float64 { return min(l.BayesRisk(0), l.BayesRisk(1)) }

// MarshalText returns the name of a built-in loss. It refuses any other.
func (l Proper) MarshalText() ([]byte, error) {
	if l.own != nil {
		return nil, fmt.Errorf("loss: %q is made of your own functions, which cannot be stored; "+
			"use a built-in loss, or store the predictions", l)
	}
	return []byte(l.String()), nil
}

// UnmarshalText sets l to the built-in loss of that name.
func (l *Proper) UnmarshalText(name []byte) error {
	for _, p := range Propers() {
		if p.String() == string(name) {
			*l = p
			return nil
		}
	}
	return fmt.Errorf("loss: no proper loss is called %.40q; use one of %v", name, Propers())
}
