package train

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
)

// ClassWeights counts each row in inverse proportion to the size n of its class, for any
// learner that takes weights:
//
//	ω ∝ 1/n^(1 − Damping)
//
// The total weight stays as it was. The zero value is scikit-learn's class_weight="balanced",
// and the model is the learner's own. Its probabilities are those of a world in which the classes
// are equally common, so score it by balanced accuracy.
type ClassWeights struct {
	// Learner is the zero [Learner] by default.
	Learner rml.Learner
	// Damping is 0.5 for the inverse square root, and 1 for plain training. Under 0, and down
	// to −1, it favours the rare classes beyond balance.
	Damping float64
}

// Fit returns the Learner's model of the weighted rows.
func (c ClassWeights) Fit(ctx context.Context, d *rml.Dataset) (rml.Model, error) {
	if !(math.Abs(c.Damping) <= 1) {
		return nil, fmt.Errorf("train: Damping is %g; use a number from −1 to 1", c.Damping)
	}
	d, err := classified("weighting by class", d)
	if err != nil {
		return nil, err
	}
	sizes, weights := classSizes(d), d.Weights()
	total := floats.Sum(weights)
	for i, label := range d.Labels() {
		weights[i] *= math.Pow(sizes[int(label)]/total, c.Damping-1)
	}
	floats.Scale(total/floats.Sum(weights), weights)
	return fitWeighted(ctx, orPlain(c.Learner), d, weights)
}
