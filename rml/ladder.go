package rml

import (
	"context"
	"fmt"
	"math"
	"slices"
)

// An Axis is the hyper-parameter that a ladder varies: the λ of Wu et al.
type Axis struct {
	Name string
	// Values has one entry for each step, from the simplest model to the most
	// complex. So they fall when, as with a penalty, more means simpler.
	Values []float64
}

// Check returns an error unless the axis has steps, all finite and different.
func (a Axis) Check() error {
	if len(a.Values) == 0 {
		return fmt.Errorf("rml: the ladder over %s has no steps; give it values, or a range that rises (and for LogSpace, positive ends)", a.Name)
	}
	for step, v := range a.Values {
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return fmt.Errorf("rml: the ladder has a step at %s = %g; use finite values", a.Name, v)
		}
		if slices.Contains(a.Values[:step], v) {
			return fmt.Errorf("rml: the ladder has two steps at %s = %g; give each value once", a.Name, v)
		}
	}
	return nil
}

// A Ladder is a family of learners in order of complexity, fitted all at once.
// Fit keeps the promises of [Learner].
type Ladder interface {
	Axis() Axis
	Fit(ctx context.Context, d *Dataset) (Staged, error)
}

// Staged is a fitted ladder: a model for each step.
type Staged interface {
	// Model returns the model at a step, counting from 0.
	Model(step int) Model
	// Predict returns each step's predictions, sharing work where it can.
	Predict(ctx context.Context, d *Dataset) ([]*Predictions, error)
}

// Stages is the plainest [Staged]: each model predicts by itself.
type Stages []Model

// Model returns the model at a step.
func (m Stages) Model(step int) Model { return m[step] }

// Predict returns the predictions of each model.
func (m Stages) Predict(ctx context.Context, d *Dataset) ([]*Predictions, error) {
	all := make([]*Predictions, len(m))
	for step, model := range m {
		var err error
		all[step], err = model.Predict(ctx, d)
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

// LadderOf returns the ladder that fits learner(v) afresh for each of the values,
// which run from the simplest model to the most complex.
func LadderOf(name string, values []float64, learner func(v float64) Learner) Ladder {
	l := listLadder{axis: Axis{name, slices.Clone(values)}}
	if learner != nil {
		for _, v := range values {
			l.learners = append(l.learners, learner(v))
		}
	}
	return l
}

type listLadder struct {
	axis     Axis
	learners []Learner
}

func (l listLadder) Axis() Axis { return Axis{l.axis.Name, slices.Clone(l.axis.Values)} }

func (l listLadder) Fit(ctx context.Context, d *Dataset) (Staged, error) {
	if err := l.axis.Check(); err != nil {
		return nil, err
	}
	if l.learners == nil || slices.Contains(l.learners, nil) {
		return nil, fmt.Errorf("rml: the ladder over %s lacks a learner; give LadderOf a function that returns one for each value", l.axis.Name)
	}
	models := make(Stages, len(l.learners))
	for step, learner := range l.learners {
		err := ctx.Err()
		if err == nil {
			models[step], err = learner.Fit(ctx, d)
		}
		if err != nil {
			return nil, fmt.Errorf("at %s = %g: %w", l.axis.Name, l.axis.Values[step], err)
		}
	}
	return models, nil
}

// LogSpace returns n values from first to last, each the same multiple of the one
// before, to make the steps of a ladder. It returns nil, which a ladder refuses,
// unless both ends are positive and n is at least 2.
func LogSpace(first, last float64, n int) []float64 {
	if !(first > 0 && last > 0) || n < 2 {
		return nil
	}
	values := make([]float64, n)
	from, to := math.Log10(first), math.Log10(last)
	for i := range values {
		// Rounding the exponent makes whole powers of ten exact.
		values[i] = math.Pow(10, math.Round(1e12*(from+(to-from)*float64(i)/float64(n-1)))/1e12)
	}
	values[0], values[n-1] = first, last
	return values
}
