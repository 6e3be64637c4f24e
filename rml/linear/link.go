package linear

import (
	"slices"

	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// A link turns linear scores into a prediction.
type link string

const (
	identityLink link = "identity"
	simplexLink  link = "simplex"
	softmaxLink  link = "softmax"
)

// apply turns each row of scores into a prediction, in place.
func (l link) apply(scores simd.Matrix) {
	_, classes := scores.Dims()
	switch l {
	case simplexLink:
		for row := range slices.Chunk(scores.Data(), classes) {
			projectOntoSimplex(row)
		}
	case softmaxLink:
		simd.SoftmaxRows(scores.Data(), classes, nil)
	}
}

// projectOntoSimplex replaces v by the nearest probabilities. That lowers its entries by one
// amount and cuts them off at zero, so it keeps their order.
//
// The amount is found as by Michelot (1986): share the excess over 1 among the entries
// that are left, drop those that this takes below zero, and repeat.
func projectOntoSimplex(v []float64) {
	top := slices.Max(v) // taken from each, so that huge entries do not absorb the 1
	shift := -1.0
	for {
		sum, left := 0.0, 0
		for _, score := range v {
			kept := 0 // as a factor, since a branch here is hard to predict
			if score-top > shift {
				kept = 1
			}
			sum += float64(kept) * (score - top)
			left += kept
		}
		next := (sum - 1) / float64(left)
		if !(next > shift) {
			break
		}
		shift = next
	}
	for k, score := range v {
		v[k] = max(0, score-top-shift)
	}
}
