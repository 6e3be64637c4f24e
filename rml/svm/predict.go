package svm

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/batch"
	"github.com/rml-notebooks/robustml/rml/internal/encode"
)

var errOverflow = errors.New("svm: the kernel overflows on a row far from the training rows; check its units, or use a lower Degree")

// A basis is the training rows that some machines share, and the way to compare a new
// row with them.
type basis struct {
	Schema  rml.Schema
	Encoder encode.Encoder
	Kernel  kernel
	Classes []int // those that had rows
	IDs     []int
	x       []float64 // encoded, row after row
}

func (b basis) points(rows []int) points {
	width := b.Encoder.Width()
	return gather(len(rows), width, func(i int) []float64 { return b.x[rows[i]*width:][:width] })
}

// evaluator returns a function from a new row to its kernel with each of b's rows. Each
// call overwrites the last result.
func (b basis) evaluator() func(x []float64) []float64 {
	width := b.Encoder.Width()
	p := gather(len(b.IDs), width, func(i int) []float64 { return b.x[i*width:][:width] })
	encoded, column := make([]float64, width), make([]float64, p.padded())
	return func(x []float64) []float64 {
		b.Encoder.Row(encoded, x)
		b.Kernel.column(column, p, encoded)
		return column
	}
}

// compact returns the machines on a basis of only the rows that they use.
func (b basis) compact(steps ...[]machine) staged {
	used, place := make([]bool, len(b.IDs)), make([]int, len(b.IDs))
	for _, m := range slices.Concat(steps...) {
		for _, row := range m.Rows {
			used[row] = true
		}
	}
	s, width := staged{basis: b}, b.Encoder.Width()
	s.IDs, s.x = nil, nil
	for row, id := range b.IDs {
		if used[row] {
			place[row] = len(s.IDs)
			s.IDs, s.x = append(s.IDs, id), append(s.x, b.x[row*width:][:width]...)
		}
	}
	for _, machines := range steps {
		machines = slices.Clone(machines)
		for at := range machines {
			machines[at].Rows = pick(place, machines[at].Rows)
		}
		s.steps = append(s.steps, machines)
	}
	return s
}

// staged is a fitted ladder. Its steps share the kernel values of each new row.
type staged struct {
	basis
	steps [][]machine
}

func (s staged) Model(step int) rml.Model {
	one := s.compact(s.steps[step])
	return &Model{one.basis, one.steps[0]}
}

func (s staged) Predict(ctx context.Context, d *rml.Dataset) ([]*rml.Predictions, error) {
	kernels, overflowed := s.evaluator(), false
	all, err := batch.Predict(ctx, s.Schema, d, len(s.steps), func(out [][]float64, x []float64) {
		column := kernels(x)
		for step, machines := range s.steps {
			s.couple(out[step], machines, column)
			overflowed = overflowed || floats.HasNaN(out[step])
		}
	})
	if overflowed {
		return nil, errOverflow
	}
	return all, err
}

// couple makes each class's probability proportional to 1/(1 + the sum of the odds
// against it). That is exact when the pairs' odds are consistent.
func (b basis) couple(out []float64, machines []machine, column []float64) {
	const certain = 300 // log odds; beyond this their sums could overflow
	for at := range machines {
		m := &machines[at]
		odds := math.Exp(max(-certain, min(certain, m.Slope*m.decide(column))))
		out[m.Negative] += odds
		out[m.Positive] += 1 / odds
	}
	for _, class := range b.Classes {
		out[class] = 1 / (1 + out[class])
	}
	floats.Scale(1/floats.Sum(out), out)
}

func (m *machine) decide(column []float64) float64 {
	f := m.Intercept
	for at, row := range m.Rows {
		f += m.Beta[at] * column[row]
	}
	return f
}
