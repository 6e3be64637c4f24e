package loss

import (
	"cmp"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/memory"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// EarlyLearning is the early-learning regularisation of Liu et al. (2020). A model learns the
// right labels before it memorises the wrong ones, so each row is drawn towards t, a running
// average of the model's own earlier predictions for it, which starts at zero:
//
//	t ← β·t + (1 − β)·p
//	−ln p[label] + λ·ln(1 − ⟨p, t⟩)
//
// The zero value is [CrossEntropy].
type EarlyLearning struct {
	// Lambda is λ, the strength of the regulariser. They use 3 on CIFAR-10.
	Lambda float64
	// Beta is β, the momentum of the average, which is under 1. The default is their 0.7.
	Beta float64
}

// Check implements [Objective].
func (e EarlyLearning) Check(classes bool) error {
	if !(e.Beta >= 0 && e.Beta < 1) {
		return fmt.Errorf("loss: EarlyLearning.Beta is %g; use a number between 0 and 1", e.Beta)
	}
	return cmp.Or(forClasses("EarlyLearning", classes), checkCoefficient("EarlyLearning.Lambda", e.Lambda))
}

// Eval implements [Objective]. A row that is not trained on has t = 0, which leaves [CrossEntropy].
func (EarlyLearning) Eval(gradient, scores []float64, label float64) float64 {
	return CrossEntropy{}.Eval(gradient, scores, label)
}

// Start implements [Rowwise].
func (e EarlyLearning) Start(d *rml.Dataset) (Rule, error) {
	beta, classes := cmp.Or(e.Beta, 0.7), classCount(d)
	if err := memory.Check(8 * float64(d.Len()) * float64(classes)); err != nil {
		return nil, fmt.Errorf("loss: EarlyLearning keeps a number for each row and class: %w", err)
	}
	rows := make([]regularised, d.Len())
	for i := range rows {
		rows[i] = regularised{lambda: e.Lambda, target: make([]float64, classes)}
	}
	return func(losses []Objective, batch []Row) error {
		for i, r := range batch {
			t := rows[r.Index].target
			floats.Scale(beta, t)
			floats.AddScaled(t, 1-beta, r.P)
			losses[i] = &rows[r.Index]
		}
		return nil
	}, nil
}

// regularised is the loss of one row, with its target held fixed.
type regularised struct {
	lambda float64
	target []float64
}

func (*regularised) Check(bool) error { return nil }

func (r *regularised) Eval(gradient, scores []float64, label float64) float64 {
	// A target can round to 1, and 1 − ⟨p, t⟩ = Σ pₖ·(1 − tₖ) must still have a logarithm.
	const leastDoubt = 1e-12
	p := gradient
	copy(p, scores)
	var total [1]float64
	simd.SoftmaxRows(p, len(p), total[:])
	doubt := 0.0
	for k, t := range r.target {
		doubt += p[k] * max(1-t, leastDoubt)
	}
	for k, t := range r.target {
		gradient[k] = p[k] * (1 + r.lambda*(max(1-t, leastDoubt)/doubt-1))
	}
	y := int(label)
	gradient[y]--
	return total[0] - scores[y] + r.lambda*math.Log(doubt)
}
