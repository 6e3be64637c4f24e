package loss

import (
	"cmp"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
)

// Soft is the cross-entropy against a soft label q, which takes the place of the row's own:
//
//	−Σ qₖ·ln pₖ
//
// It has a probability for each class of the schema. Return one for each row from a [ByRow].
type Soft []float64

// Check implements [Objective].
func (q Soft) Check(classes bool) error {
	if !isDistribution(q) {
		return fmt.Errorf("loss: the soft label is %.3g; use probabilities that sum to 1", []float64(q))
	}
	return forClasses("Soft", classes)
}

func (q Soft) checkClasses(classes int) error {
	if len(q) != classes {
		return cmp.Or(forClasses("Soft", classes > 0),
			fmt.Errorf("loss: the soft label has %d probabilities; give one for each of the %d classes",
				len(q), classes))
	}
	return nil
}

// Start implements [Rowwise].
func (q Soft) Start(d *rml.Dataset) (Rule, error) { return same(q), q.checkClasses(classCount(d)) }

// Eval implements [Objective].
func (q Soft) Eval(gradient, scores []float64, _ float64) float64 {
	total, mass := floats.LogSumExp(scores), floats.Sum(q)
	value := 0.0
	for k, score := range scores {
		gradient[k] = mass*math.Exp(score-total) - q[k]
		value += q[k] * (total - score)
	}
	return value
}

func isDistribution(p []float64) bool {
	const rounding = 1e-6 // as in rml.Predictions.Check
	return len(p) > 0 && floats.Min(p) >= 0 && math.Abs(floats.Sum(p)-1) <= rounding
}
