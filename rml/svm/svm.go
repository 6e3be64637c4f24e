package svm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/rml-notebooks/robustml/rml"
)

// Hinge returns the shifted hinge loss of Eq 32, max(0, 1 + μ − margin) − νμ, where
// the margin is y·f(x) for a label y of ±1. At μ = 0 it is the plain hinge of Eq 31.
func Hinge(margin, mu, nu float64) float64 { return max(0, 1+mu-margin) - nu*mu }

// A Learner fits soft-margin machines, which minimise
//
//	½‖w‖² + C·Σ max(0, 1 + Shift − y·f(x)), where f(x) = w·φ(x) + b.
//
// The zero value has C = 1 and an RBF kernel.
type Learner struct {
	// C is the cost of one row's hinge loss. The default is 1.
	C float64
	// Lambda, the λ of Eq 30, is the cost of the mean loss: C = λ/N, where N is the
	// weight of a machine's rows. Set C or Lambda, not both.
	Lambda float64
	// Shift is the μ of Eq 32, and is above −1. That equation's other term, −νμ, is a
	// constant and cannot change a fit. To let ν choose the shift, use [Nu].
	Shift float64
	// Kernel is φ(x)·φ(z). The default is RBF{}.
	Kernel Kernel
	Options
}

// A Nu fits ν-SVMs (Schölkopf et al., 2000), which choose their own margin ρ:
//
//	minimise ½‖w‖² − νρ + mean max(0, ρ − y·f(x)).
//
// At most a share ν of the rows fall inside the margin, and at least that share are
// support vectors. Eq 35 prints a sum for the mean, which would make ν act as ν/N.
type Nu struct {
	// Nu is ν. The default is 0.5. There is no solution if it is more than twice the
	// share of the smaller class of a pair, and Fit then fails at once.
	Nu float64
	// Clamp lowers an infeasible ν to that bound instead. It suits resamples, in
	// which the shares vary. [Machine.Nu] gives the value that was used.
	Clamp bool
	// Kernel is φ(x)·φ(z). The default is RBF{}.
	Kernel Kernel
	Options
}

// Options are the settings that both kinds of machine share.
type Options struct {
	// Unscaled leaves numbers in their own units, as suits pixels.
	Unscaled bool
	// Folds, if set, calibrates probabilities on held-out rows, at the cost of that
	// many more fits. By default they are calibrated on the training rows, which makes
	// those of an overfitted machine too confident.
	Folds int
	// Tolerance is how far a row may be from the conditions for an optimum, as a share
	// of the margin. The default is 0.001.
	Tolerance float64
	// MaxSteps bounds the solver's steps for one machine. The default is ten million.
	MaxSteps int
	// CacheMB bounds the kernel cache of one fit, in MiB, though it always holds two
	// columns. It changes the time taken and never the result. The default is 128.
	CacheMB int
}

// maxFolds and maxCost bound the options.
const (
	maxFolds = 100
	maxCost  = 1e50
)

func (o Options) withDefaults() (Options, error) {
	switch {
	case o.Folds < 0 || o.Folds == 1 || o.Folds > maxFolds:
		return o, fmt.Errorf("svm: Folds is %d; use 2 to %d, or 0 to calibrate on the training rows", o.Folds, maxFolds)
	case !(o.Tolerance >= 0 && o.Tolerance < 1):
		return o, fmt.Errorf("svm: Tolerance is %g; use a number between 0 and 1", o.Tolerance)
	case o.MaxSteps < 0:
		return o, fmt.Errorf("svm: MaxSteps is %d; use a positive number, or 0 for the default", o.MaxSteps)
	case o.CacheMB < 0 || o.CacheMB > 1<<20:
		return o, fmt.Errorf("svm: CacheMB is %d; use 1 to %d, or 0 for the default", o.CacheMB, 1<<20)
	}
	o.Tolerance, o.MaxSteps, o.CacheMB = cmp.Or(o.Tolerance, 1e-3), cmp.Or(o.MaxSteps, 10_000_000), cmp.Or(o.CacheMB, 128)
	return o, nil
}

// Fit returns a [*Model].
func (l Learner) Fit(ctx context.Context, d *rml.Dataset) (rml.Model, error) {
	switch {
	case l.Lambda == 0:
		return fitOne(ctx, d, l.Costs(cmp.Or(l.C, 1)))
	case l.C == 0:
		return fitOne(ctx, d, l.Lambdas(l.Lambda))
	}
	return nil, errors.New("svm: both C and Lambda are set; they are two forms of one cost, so set only one")
}

// Fit returns a [*Model].
func (l Nu) Fit(ctx context.Context, d *rml.Dataset) (rml.Model, error) {
	return fitOne(ctx, d, l.Nus(cmp.Or(l.Nu, 0.5)))
}

func fitOne(ctx context.Context, d *rml.Dataset, l rml.Ladder) (rml.Model, error) {
	staged, err := l.Fit(ctx, d)
	if err != nil {
		return nil, err
	}
	return staged.Model(0), nil
}

// Costs returns the ladder that is l with each value of C in place of its own cost.
// Its steps share one kernel cache.
func (l Learner) Costs(cs ...float64) rml.Ladder { return l.ladder(costForm, cs) }

// Lambdas is like [Learner.Costs], for values of Lambda.
func (l Learner) Lambdas(lambdas ...float64) rml.Ladder { return l.ladder(lambdaForm, lambdas) }

func (l Learner) ladder(f form, values []float64) ladder {
	return ladder{
		form: f, values: slices.Sorted(slices.Values(values)), shift: l.Shift, kernel: l.Kernel, options: l.Options,
	}
}

// Nus returns the ladder that is l with each of nus in place of Nu. It runs from the
// largest ν, which is the simplest model. Its steps share one kernel cache.
func (l Nu) Nus(nus ...float64) rml.Ladder {
	falling := slices.Sorted(slices.Values(nus))
	slices.Reverse(falling)
	return ladder{form: nuForm, values: falling, clamp: l.Clamp, kernel: l.Kernel, options: l.Options}
}

// A form is a way to state the cost of the loss, named by its parameter.
type form string

const (
	costForm   form = "C"
	lambdaForm form = "λ"
	nuForm     form = "ν"
)

type ladder struct {
	form    form
	values  []float64
	shift   float64
	clamp   bool
	kernel  Kernel
	options Options
}

func (l ladder) Axis() rml.Axis {
	return rml.Axis{Name: string(l.form), Values: slices.Clone(l.values)}
}

func (l ladder) check() error {
	for _, v := range l.values {
		if l.form == nuForm && !(v > 0 && v <= 1) {
			return fmt.Errorf("svm: ν is %g; use a number above 0 and at most 1", v)
		}
		if !(v >= 1/maxCost && v <= maxCost) {
			return fmt.Errorf("svm: %s is %g; use a positive number, from %g to %g", l.form, v, 1/maxCost, maxCost)
		}
	}
	if !(l.shift > -1) || math.Abs(l.shift) > maxCost {
		return fmt.Errorf("svm: Shift is %g; use a number above −1, so that there is a margin, and at most %g",
			l.shift, maxCost)
	}
	return l.Axis().Check()
}
