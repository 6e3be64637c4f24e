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
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

var errOverflow = errors.New("svm: the kernel overflows on a row far from the training rows; " +
	"check its units, or use a lower Degree")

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

func (b basis) points() simd.Matrix { return simd.View(len(b.IDs), b.Encoder.Width(), b.x) }

// decider returns a function from a block of encoded rows to their decisions, with a
// row for each machine. Each call overwrites the last result.
func (b basis) decider(machines []machine) func(x simd.Matrix) simd.Matrix {
	points := b.points()
	kernels, decisions := make([]float64, len(b.IDs)*batch.BlockRows), make([]float64, len(machines)*batch.BlockRows)
	return func(x simd.Matrix) simd.Matrix {
		rows, _ := x.Dims()
		k, f := simd.View(len(b.IDs), rows, kernels), simd.View(len(machines), rows, decisions)
		b.Kernel.fill(k, points, x)
		for at, m := range machines {
			sums := f.Row(at)
			for i := range sums {
				sums[i] = m.Intercept
			}
			for s, row := range m.Rows {
				simd.Axpy(m.Beta[s], k.Row(row), sums)
			}
		}
		return f
	}
}

// compact returns the machines on a basis of only the rows that they use.
func (b basis) compact(steps ...[]machine) staged {
	used := make([]bool, len(b.IDs))
	place := make([]int, len(b.IDs))
	for _, m := range slices.Concat(steps...) {
		for _, row := range m.Rows {
			used[row] = true
		}
	}
	s := staged{basis: b}
	width := b.Encoder.Width()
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
			machines[at].Rows = ints.Pick(place, machines[at].Rows)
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
	decide := s.decider(slices.Concat(s.steps...))
	overflowed := false
	all, err := batch.Blocks(ctx, s.Schema, s.Encoder, d, len(s.steps), func(out []simd.Matrix, x simd.Matrix) {
		decisions := decide(x)
		first := 0
		for step, machines := range s.steps {
			s.couple(out[step], machines, decisions.Rows(first, first+len(machines)))
			overflowed = overflowed || floats.HasNaN(out[step].Data())
			first += len(machines)
		}
	})
	if overflowed {
		return nil, errOverflow
	}
	return all, err
}

// couple makes each class's probability proportional to 1/(1 + the sum of the odds
// against it). That is exact when the pairs' odds are consistent.
func (b basis) couple(out simd.Matrix, machines []machine, decisions simd.Matrix) {
	const certain = 300 // log odds; beyond this their sums could overflow
	for at, m := range machines {
		for i, f := range decisions.Row(at) {
			odds := math.Exp(max(-certain, min(certain, m.Slope*f)))
			p := out.Row(i)
			p[m.Negative] += odds
			p[m.Positive] += 1 / odds
		}
	}
	rows, _ := out.Dims()
	for i := range rows {
		p := out.Row(i)
		for _, class := range b.Classes {
			p[class] = 1 / (1 + p[class])
		}
		floats.Scale(1/floats.Sum(p), p)
	}
}
