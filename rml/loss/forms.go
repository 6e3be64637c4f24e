package loss

import "math"

// A form holds the formulas of one proper loss.
type form struct {
	Partials
	weight, dual func(positive bool, z float64) float64
	kappa        float64
	// ofLogOdds, which a symmetric loss may have, returns the partial loss and its slope
	// at the log odds against the label. Without it the slope is found numerically.
	ofLogOdds func(t float64) (value, slope float64)
}

func (f *form) link(u float64) float64 { return f.Neg(u) - f.Pos(u) }

var squareForm = form{
	Partials: Partials{
		Name: "square",
		Pos:  func(u float64) float64 { return (1 - u) * (1 - u) },
		Neg:  func(u float64) float64 { return u * u },
	},
	weight: func(positive bool, z float64) float64 { return clip((1 + against(positive, z)) / 2) },
	dual:   func(positive bool, z float64) float64 { return squareConjugate(against(positive, z)) },
	kappa:  2,
	ofLogOdds: func(t float64) (float64, float64) {
		miss := sigmoid(t)
		return miss * miss, 2 * miss * miss * sigmoid(-t)
	},
}

var logForm = form{
	Partials: Partials{
		Name: "log",
		Pos:  func(u float64) float64 { return 0 - math.Log(u) },
		Neg:  func(u float64) float64 { return -math.Log1p(-u) },
	},
	weight:    func(positive bool, z float64) float64 { return sigmoid(against(positive, z)) },
	dual:      func(positive bool, z float64) float64 { return softplus(against(positive, z)) },
	kappa:     4,
	ofLogOdds: func(t float64) (float64, float64) { return softplus(t), sigmoid(t) },
}

var matusitaForm = form{
	Partials: Partials{
		Name: "Matusita",
		Pos:  func(u float64) float64 { return math.Sqrt((1 - u) / u) },
		Neg:  func(u float64) float64 { return math.Sqrt(u / (1 - u)) },
	},
	weight: func(positive bool, z float64) float64 { return matusitaInverse(against(positive, z)) },
	dual:   func(positive bool, z float64) float64 { return matusitaConjugate(against(positive, z)) },
	kappa:  4,
	ofLogOdds: func(t float64) (float64, float64) {
		const overflow = 600 // not far past this, the square of the slope would be infinite
		root := math.Exp(min(t, overflow) / 2)
		return root, root / 2
	},
}

var arctanForm = form{
	Partials: Partials{Name: "arctan", Pos: arctanPos, Neg: arctanNeg},
	weight:   arctanWeight,
	dual:     arctanDual,
	kappa:    2.5,
}

// against returns −y*z. A symmetric loss has the weight σ(−y*z) and the dual
// F(−y*z), which need no subtraction.
func against(positive bool, z float64) float64 {
	if positive {
		return -z
	}
	return z
}

func clip(u float64) float64 { return min(max(u, 0), 1) }

func sigmoid(z float64) float64 {
	e := math.Exp(-math.Abs(z))
	if z < 0 {
		return e / (1 + e)
	}
	return 1 / (1 + e)
}

func softplus(z float64) float64 { return max(z, 0) + math.Log1p(math.Exp(-math.Abs(z))) }

func squareConjugate(z float64) float64 {
	if z > 1 {
		return z
	}
	u := clip((1 + z) / 2)
	return u * u
}

// matusitaInverse is (1 + z/s)/2 with s = √(4 + z²), written so that nothing cancels.
func matusitaInverse(z float64) float64 {
	s := math.Hypot(2, z)
	tail := 2 / (s * (s + math.Abs(z)))
	if z < 0 {
		return tail
	}
	return 1 - tail
}

// matusitaConjugate is (z + s)/2, likewise.
func matusitaConjugate(z float64) float64 {
	return max(z, 0) + 2/(math.Hypot(2, z)+math.Abs(z))
}

// The arctan loss has the link 5·atan((5u − 4)/2) − arctanShift, which runs from
// arctanLow to arctanHigh.
const (
	arctanLow  = -math.Pi/2 - 2*math.Ln2
	arctanHigh = 2*math.Pi - 2*math.Ln2
)

var arctanShift = 2*math.Ln2 - 4*math.Atan(2) + math.Atan(0.5)

func arctanPos(u float64) float64 {
	return max(0, math.Log(5*u*u-8*u+4)+(math.Atan(0.5)-math.Atan((5*u-4)/2)))
}

func arctanNeg(u float64) float64 {
	return max(0, math.Log((5*u*u-8*u+4)/4)+4*(math.Atan(2)+math.Atan((5*u-4)/2)))
}

func arctanInverse(z float64) float64 {
	switch {
	case z <= arctanLow:
		return 0
	case z >= arctanHigh:
		return 1
	}
	return clip((4 + 2*math.Tan((z+arctanShift)/5)) / 5)
}

func arctanWeight(positive bool, z float64) float64 {
	if positive {
		return 1 - arctanInverse(z)
	}
	return arctanInverse(z)
}

func arctanDual(positive bool, z float64) float64 {
	if positive {
		return arctanPos(arctanInverse(z)) + max(0, arctanLow-z)
	}
	return arctanNeg(arctanInverse(z)) + max(0, z-arctanHigh)
}
