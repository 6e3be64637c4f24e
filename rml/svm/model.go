package svm

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/batch"
	"github.com/rml-notebooks/robustml/rml/internal/groupby"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// A Stop says why the solver stopped.
type Stop string

// The reasons for stopping.
const (
	// Converged means that the machine is optimal, to within the tolerance.
	Converged Stop = "converged"
	// StepLimit means that MaxSteps ran out first. A lower cost converges sooner.
	StepLimit Stop = "step limit"
	// NoMargin means that ν is too small for classes that overlap so much. The optimum
	// is w = 0, and the machine favours the heavier class everywhere.
	NoMargin Stop = "no margin"
)

// A Machine describes the fit to one pair of classes.
type Machine struct {
	Negative, Positive int     // the classes with y = −1 and y = +1, as indices
	Norm               float64 // ‖w‖
	Margin             float64 // ρ: 1 + Shift, or what a ν-SVM chose
	Loss               float64 // the mean hinge loss of f/ρ on the training rows
	Objective          float64 // the value that the learner minimises
	Nu                 float64 // the ν that was used, or 0 for a soft margin
	Support            int     // the number of support vectors
	Steps              int     // of the solver
	Stop               Stop
}

// A machine computes f(x)/ρ = Intercept + Σ Beta·k(row, x).
type machine struct {
	Machine
	Rows      []int // of a basis
	Beta      []float64
	Intercept float64
	Slope     float64 // turns a decision into log odds
}

var errEmpty = errors.New("svm: the model is empty; fit one first")

// A Model is a machine for each pair of the classes that had rows in training.
type Model struct {
	basis    basis
	machines []machine
}

func (m *Model) empty() bool { return m == nil || len(m.basis.Classes) == 0 }

// Schema returns the schema of the training data.
func (m *Model) Schema() rml.Schema { return cmp.Or(m, new(Model)).basis.Schema.Clone() }

// Machines describes each machine, in the order (0, 1), (0, 2), …, (1, 2), … of classes.
func (m *Model) Machines() []Machine {
	m = cmp.Or(m, new(Model))
	all := make([]Machine, len(m.machines))
	for i := range all {
		all[i] = m.machines[i].Machine
	}
	return all
}

// Support returns the IDs of the training rows that are support vectors.
func (m *Model) Support() []int { return slices.Clone(cmp.Or(m, new(Model)).basis.IDs) }

// Complexity returns ‖w‖/ρ, which is 1 over the distance from the boundary to the
// margin. With several machines it is the root of the sum of their squares.
func (m *Model) Complexity() float64 {
	m = cmp.Or(m, new(Model))
	total := 0.0
	for _, c := range m.machines {
		if c.Margin > 0 {
			total = math.Hypot(total, c.Norm/c.Margin)
		}
	}
	return total
}

// Predict gives each class a probability. For two classes it is a sigmoid of the
// decision value, so the likelier class is the machine's own choice. For more, the
// pairs' odds are coupled as by Price et al. (1995), which can differ from their vote.
func (m *Model) Predict(ctx context.Context, d *rml.Dataset) (*rml.Predictions, error) {
	if m.empty() {
		return nil, errEmpty
	}
	return batch.Only(staged{m.basis, [][]machine{m.machines}}.Predict(ctx, d))
}

// Decisions returns f(x)/ρ, with a row for each row of d and a column for each machine.
// It is ±1 on the margins. The matrix is empty if training saw only one class.
func (m *Model) Decisions(ctx context.Context, d *rml.Dataset) (*mat.Dense, error) {
	if m.empty() {
		return nil, errEmpty
	}
	d, err := m.basis.Schema.Align(d)
	if err != nil {
		return nil, err
	}
	if len(m.machines) == 0 {
		return &mat.Dense{}, nil
	}
	decisions := simd.New(d.Len(), len(m.machines))
	decide := m.basis.decider(m.machines)
	err = batch.Encoded(ctx, m.basis.Encoder, d, func(first, end int, x simd.Matrix) {
		simd.Copy(decisions.Rows(first, end), decide(x).T())
	})
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(decisions.Data(), func(f float64) bool { return math.IsNaN(f) || math.IsInf(f, 0) }) {
		return nil, errOverflow
	}
	return mat.NewDense(d.Len(), len(m.machines), decisions.Data()), nil
}

// Frame returns a line for each machine, with the fields of [Machine] as columns.
func (m *Model) Frame() dataframe.DataFrame {
	m = cmp.Or(m, new(Model))
	classes := m.basis.Schema.Classes
	number := func(name string, of func(machine) float64) series.Series {
		return groupby.Series(name, series.Float, m.machines, of)
	}
	return dataframe.New(
		groupby.Series("negative", series.String, m.machines, func(c machine) string { return classes[c.Negative] }),
		groupby.Series("positive", series.String, m.machines, func(c machine) string { return classes[c.Positive] }),
		number("norm", func(c machine) float64 { return c.Norm }),
		number("margin", func(c machine) float64 { return c.Margin }),
		number("loss", func(c machine) float64 { return c.Loss }),
		number("objective", func(c machine) float64 { return c.Objective }),
		number("nu", func(c machine) float64 { return c.Nu }),
		groupby.Series("support", series.Int, m.machines, func(c machine) int { return c.Support }),
		groupby.Series("steps", series.Int, m.machines, func(c machine) int { return c.Steps }),
		groupby.Series("stop", series.String, m.machines, func(c machine) string { return string(c.Stop) }),
	)
}
