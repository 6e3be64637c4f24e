package loss

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
)

// A Transition is the matrix T of class-conditional noise: T[i][j] is the chance that a row of
// class i is labelled j. Its rows sum to 1, and its classes are in the order of the schema.
type Transition [][]float64

func (t Transition) check() error {
	if len(t) == 0 {
		return errors.New("loss: the transition matrix is missing; set Transition, or estimate it with train.Corrected")
	}
	for i, row := range t {
		if len(row) != len(t) || !isDistribution(row) {
			return fmt.Errorf("loss: row %d of the transition matrix is %.3g; give it %d chances that sum to 1",
				i, row, len(t))
		}
	}
	return nil
}

func (t Transition) checkClasses(classes int) error {
	if len(t) != classes {
		return fmt.Errorf("loss: the transition matrix has %d rows; give one for each of the %d classes",
			len(t), classes)
	}
	return nil
}

// Forward is the forward correction of Patrini et al. (2017). It passes the prediction through
// the noise, and takes the cross-entropy of that:
//
//	−ln Σᵢ T[i][label]·pᵢ
//
// So p itself estimates the posterior of the true class. With T = I it is [CrossEntropy].
type Forward struct{ Transition Transition }

// Check implements [Objective].
func (f Forward) Check(classes bool) error {
	return cmp.Or(forClasses("Forward", classes), f.Transition.check())
}

func (f Forward) checkClasses(classes int) error { return f.Transition.checkClasses(classes) }

// Start implements [Rowwise].
func (f Forward) Start(d *rml.Dataset) (Rule, error) {
	if err := f.checkClasses(classCount(d)); err != nil {
		return nil, err
	}
	for j, class := range d.Schema().Classes {
		possible := slices.ContainsFunc(f.Transition, func(row []float64) bool { return row[j] > 0 })
		if !possible && slices.Contains(d.Labels(), float64(j)) {
			return nil, fmt.Errorf("loss: some rows are labelled %q, and the transition matrix gives that no chance; "+
				"check that T[i][j] is the chance that class i is labelled j", class)
		}
	}
	return same(f), nil
}

// Eval implements [Objective]. The gradient is p less the posterior given the label too.
func (f Forward) Eval(gradient, scores []float64, label float64) float64 {
	joint := gradient
	for i, score := range scores {
		joint[i] = score + math.Log(f.Transition[i][int(label)])
	}
	total, labelled := floats.LogSumExp(scores), floats.LogSumExp(joint)
	for i, score := range scores {
		gradient[i] = math.Exp(score-total) - math.Exp(joint[i]-labelled)
	}
	return total - labelled
}

// Backward is the backward correction of Patrini et al. (2017), which for two classes is the
// unbiased estimator of Natarajan et al. (2013):
//
//	−Σⱼ T⁻¹[label][j]·ln pⱼ
//
// Its mean over the noise is the cross-entropy of the true class. T⁻¹ has negative entries, so the
// loss has no least value, and a flexible model needs a penalty. With T = I it is [CrossEntropy].
type Backward struct{ Transition Transition }

// Check implements [Objective].
func (b Backward) Check(classes bool) error {
	_, err := b.targets()
	return cmp.Or(forClasses("Backward", classes), err)
}

func (b Backward) checkClasses(classes int) error { return b.Transition.checkClasses(classes) }

// targets returns the rows of T⁻¹. Each sums to 1, and serves as a soft label.
func (b Backward) targets() ([]Objective, error) {
	// Past this condition number, the rounding that is allowed in T can swamp its inverse.
	const singular = 1e6
	if err := b.Transition.check(); err != nil {
		return nil, err
	}
	classes := len(b.Transition)
	t := mat.NewDense(classes, classes, slices.Concat(b.Transition...))
	var inverse mat.Dense
	if err := inverse.Inverse(t); err != nil || mat.Norm(&inverse, math.Inf(1)) > singular {
		return nil, errors.New("loss: the transition matrix has no inverse, as its labels cannot tell " +
			"some classes apart; use forward correction")
	}
	targets := make([]Objective, classes)
	for label := range targets {
		targets[label] = Soft(inverse.RawRowView(label))
	}
	return targets, nil
}

// Start implements [Rowwise]. It inverts the matrix once for the whole fit.
func (b Backward) Start(d *rml.Dataset) (Rule, error) {
	targets, err := b.targets()
	return func(losses []Objective, batch []Row) error {
		for i, r := range batch {
			losses[i] = targets[int(r.Label)]
		}
		return nil
	}, cmp.Or(err, b.checkClasses(classCount(d)))
}

// Eval implements [Objective]. It inverts the matrix at each call, and is NaN where Check fails.
func (b Backward) Eval(gradient, scores []float64, label float64) float64 {
	targets, err := b.targets()
	if err != nil {
		return math.NaN()
	}
	return targets[int(label)].Eval(gradient, scores, label)
}
