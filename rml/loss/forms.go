package loss

import "math"

// A form holds the formulas of one proper loss.
type form struct {
	Partials
	weight, dual func(positive bool, z float64) float64
	kappa        float64
}

func (f *form) link(u float64) float64 { return f.Neg(u) - f.Pos(u) }

var forms = [...]form{
	{
		Partials{"log", func(u float64) float64 { return 0 - math.Log(u) }, func(u float64) float64 { return -math.Log1p(-u) }},
		func(positive bool, z float64) float64 { return sigmoid(against(positive, z)) },
		func(positive bool, z float64) float64 { return softplus(against(positive, z)) },
		4,
	},
	{
		Partials{"square", func(u float64) float64 { return (1 - u) * (1 - u) }, func(u float64) float64 { return u * u }},
		func(positive bool, z float64) float64 { return clip((1 + against(positive, z)) / 2) },
		func(positive bool, z float64) float64 { return squareConjugate(against(positive, z)) },
		2,
	},
	{
		Partials{"Matusita", func(u float64) float64 { return math.Sqrt((1 - u) / u) }, func(u float64) float64 { return math.Sqrt(u / (1 - u)) }},
		func(positive bool, z float64) float64 { return matusitaInverse(against(positive, z)) },
		func(positive bool, z float64) float64 { return matusitaConjugate(against(positive, z)) },
		4,
	},
	{Partials{"arctan", arctanPos, arctanNeg}, arctanWeight, arctanDual, 2.5},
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
