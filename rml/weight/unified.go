package weight

import (
	"cmp"
	"fmt"
	"math"
)

// Unified is the weighting of Eq 55-57, which joins self-paced learning to the focal
// loss. A negative γ gives a sigmoid that favours easy rows, and sharpens into
// [SelfPaced] as γ falls. A positive γ gives a capped [Focal]. At γ = 0, as with the
// zero value, all rows weigh the same.
//
// Eq 55 is Eq 56 with Err/MaxErr in place of 1 − p, so [Unified.At] gives that too.
type Unified struct {
	// Gamma is the schedule of γ; see [CaseI], [CaseII] and [CaseIII].
	Gamma Ramp
	// Threshold is p̄, or τ in Eq 56. It lies between 0 and 1, and is a half by default.
	Threshold float64
	// Form is Aligned by default.
	Form Form
}

// A Form is one way to write the unified weighting. Below, σ is the logistic function.
type Form int

// The forms.
const (
	// Aligned is σ(γ·(p̄ − p)), then min{(1 − p)^γ, (1 − p̄)^γ}. Both turn at p = p̄.
	Aligned Form = iota
	// Eq56 is σ(γ·(1 − p − τ)), then min{(1 − p)^γ, τ}.
	Eq56
	// Eq57 is as printed: σ(γ·(1 − p − p̄)), then min{(1 − p)^γ, (1 − p̄)^γ}. The one
	// turns at p = 1 − p̄ and the other at p = p̄, so it is Aligned only if p̄ is a half.
	Eq57
)

// CaseI is the schedule that rises from −|γ| to 0: easy rows first, and all in the end.
func CaseI(gamma float64) Ramp { return Ramp{-math.Abs(gamma), 0} }

// CaseII is the schedule that rises from 0 to |γ|: all rows first, and then hard ones.
func CaseII(gamma float64) Ramp { return Ramp{0, math.Abs(gamma)} }

// CaseIII is the schedule that rises from −|first| to |last|: easy rows, then hard ones.
func CaseIII(first, last float64) Ramp { return Ramp{-math.Abs(first), math.Abs(last)} }

// At returns the weight of a row whose label has probability p, at a [Row.Progress].
func (u Unified) At(p, progress float64) float64 { return u.of(1-p, progress) }

func (u Unified) of(miss, progress float64) float64 {
	gamma := u.Gamma.At(progress)
	threshold := cmp.Or(u.Threshold, 0.5)
	switch {
	case gamma < 0 && u.Form == Aligned:
		return 1 / (1 + math.Exp(-gamma*(miss-(1-threshold))))
	case gamma < 0:
		return 1 / (1 + math.Exp(-gamma*(miss-threshold)))
	case u.Form == Eq56:
		return min(power(miss, gamma), threshold)
	}
	return power(min(miss, 1-threshold), gamma)
}

// Start implements [Scheme].
func (u Unified) Start(int) (Weigher, error) {
	switch {
	case !u.Gamma.within(math.Inf(-1), math.MaxFloat64):
		return nil, fmt.Errorf("weight: Unified.Gamma runs from %g to %g; keep both ends finite", u.Gamma.From, u.Gamma.To)
	case !(u.Threshold >= 0 && u.Threshold < 1):
		return nil, fmt.Errorf("weight: Unified.Threshold is %g; use a number between 0 and 1", u.Threshold)
	case u.Form < Aligned || u.Form > Eq57:
		return nil, fmt.Errorf("weight: there is no form %d; use Aligned, Eq56 or Eq57", u.Form)
	}
	return byMiss(u.of), nil
}
