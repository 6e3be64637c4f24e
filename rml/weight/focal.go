package weight

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// Focal is the weight of the focal loss (Eq 36), with the cap of Eq 46:
//
//	min{(1 − p)^γ, ν^γ}
//
// It is held fixed through an epoch, where loss.Focal is differentiated. The zero
// value weighs all rows alike.
type Focal struct {
	// Gamma is γ. Positive favours hard rows, and negative easy ones.
	Gamma float64
	// Cap is ν, between 0 and 1. With a positive γ, rows with 1 − p above ν all weigh
	// the same, and the default is no cap. With a negative γ the same goes for rows
	// below ν, and a cap is needed, as their weight would have no bound.
	Cap float64
}

// At returns the weight of a row whose label has probability p.
func (f Focal) At(p float64) float64 { return f.of(1 - p) }

func (f Focal) of(miss float64) float64 {
	if f.Cap > 0 && f.Gamma > 0 {
		miss = min(miss, f.Cap)
	}
	if f.Cap > 0 && f.Gamma < 0 {
		miss = max(miss, f.Cap)
	}
	return power(miss, f.Gamma)
}

// power is math.Pow, but quicker for the usual γ of 2.
func power(x, gamma float64) float64 {
	if gamma == 2 {
		return x * x
	}
	return math.Pow(x, gamma)
}

// Start implements [Scheme].
func (f Focal) Start(int) (Weigher, error) {
	switch {
	case math.IsNaN(f.Gamma) || math.IsInf(f.Gamma, 0):
		return nil, fmt.Errorf("weight: Focal.Gamma is %g; use a finite number", f.Gamma)
	case !(f.Cap >= 0 && f.Cap <= 1):
		return nil, fmt.Errorf("weight: Focal.Cap is %g; use a number from 0 to 1", f.Cap)
	case f.Gamma < 0 && f.Cap == 0:
		return nil, errors.New("weight: a negative Focal.Gamma gives easy rows weights without bound; " +
			"set Cap, for example to 0.2")
	case math.IsInf(f.of(0), 1):
		return nil, fmt.Errorf("weight: Focal.Gamma is %g and Cap is %g, so the weight of an easy row overflows; "+
			"bring Gamma nearer 0, or raise Cap", f.Gamma, f.Cap)
	}
	return byMiss(func(miss, _ float64) float64 { return f.of(miss) }), nil
}

// Theoretical returns the weights of Eq 37, (Errᵢ/MaxErr)^γ, for which [Focal] is a
// stand-in. The errors are each row's least over a sweep, as
// Difficulty.Scores(biasvar.ByLeastError) gives them. The weights do not change in
// training, so they go into rml.Dataset.WithWeights, or a sweep's TrainingWeights.
func Theoretical(errs []float64, gamma float64) ([]float64, error) {
	if math.IsNaN(gamma) || math.IsInf(gamma, 0) {
		return nil, fmt.Errorf("weight: γ is %g; use a finite number", gamma)
	}
	for i, e := range errs {
		if !(e >= 0) || math.IsInf(e, 1) {
			return nil, fmt.Errorf("weight: the error of row %d is %g; use finite errors from 0 up", i, e)
		}
	}
	if len(errs) == 0 || slices.Max(errs) == 0 {
		return nil, errors.New("weight: no row has any error, so none is harder than another; train without weights")
	}
	most := slices.Max(errs)
	weights := make([]float64, len(errs))
	for i, e := range errs {
		weights[i] = math.Pow(e/most, gamma)
		if math.IsInf(weights[i], 1) {
			return nil, fmt.Errorf("weight: with γ = %g, the error %g of row %d has an infinite weight; "+
				"put a floor under the errors", gamma, e, i)
		}
	}
	return weights, nil
}
