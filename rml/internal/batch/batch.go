// Package batch runs a predictor over a data set, by rows or by blocks of rows, for
// every step of a ladder at once. It also has the short cut that a ladder may offer a
// sweep, which is [Preparer].
package batch

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/encode"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// CheckCounts checks a ladder's axis that counts something, such as rounds or trees.
// An error begins with pkg, the name of the learner's package.
func CheckCounts(pkg string, a rml.Axis) error {
	if err := a.Check(); err != nil {
		return err
	}
	least := slices.Min(a.Values)
	if least < 1 {
		return fmt.Errorf("%s: the ladder has a step at %.0f %s; use 1 or more", pkg, least, a.Name)
	}
	return nil
}

// Predict aligns d with s and calls predict for each row x, in order, to fill
// out[step] for each step. Out starts as zeros.
func Predict(
	ctx context.Context, s rml.Schema, d *rml.Dataset, steps int, predict func(out [][]float64, x []float64),
) ([]*rml.Predictions, error) {
	d, err := s.Align(d)
	if err != nil {
		return nil, err
	}
	all := Blank(s, d, steps)
	out := make([][]float64, steps)
	for i := range d.Len() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for step, p := range all {
			out[step] = p.Values.RawRowView(i)
		}
		predict(out, d.Row(i))
	}
	return all, nil
}

// BlockRows is the most rows in a block.
const BlockRows = 64

// Blocks is like [Predict] for many rows at a time, which suits matrix products. It
// encodes them as the rows of x, and each out[step] has a row for each.
func Blocks(
	ctx context.Context, s rml.Schema, e encode.Encoder, d *rml.Dataset, steps int,
	predict func(out []simd.Matrix, x simd.Matrix),
) ([]*rml.Predictions, error) {
	d, err := s.Align(d)
	if err != nil {
		return nil, err
	}
	all, out := Blank(s, d, steps), make([]simd.Matrix, steps)
	err = Encoded(ctx, e, d, func(first, end int, x simd.Matrix) {
		for step, p := range all {
			out[step] = Rows(p, first, end)
		}
		predict(out, x)
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}

// Encoded calls visit for each block of d in order, with the rows from first up to
// end encoded in x.
func Encoded(ctx context.Context, e encode.Encoder, d *rml.Dataset, visit func(first, end int, x simd.Matrix)) error {
	x := simd.New(min(BlockRows, d.Len()), e.Width())
	for first := 0; first < d.Len(); first += BlockRows {
		if err := ctx.Err(); err != nil {
			return err
		}
		end := min(first+BlockRows, d.Len())
		for i := first; i < end; i++ {
			e.Row(x.Row(i-first), d.Row(i))
		}
		visit(first, end, x.Rows(0, end-first))
	}
	return nil
}

// Blank returns predictions of zero for each step.
func Blank(s rml.Schema, d *rml.Dataset, steps int) []*rml.Predictions {
	all := make([]*rml.Predictions, steps)
	for step := range all {
		all[step] = &rml.Predictions{Classes: slices.Clone(s.Classes), Values: mat.NewDense(d.Len(), s.Outputs(), nil)}
	}
	return all
}

// Rows returns the values of a blank's rows from first up to end, to be filled in.
func Rows(p *rml.Predictions, first, end int) simd.Matrix {
	raw := p.Values.RawMatrix()
	return simd.View(end-first, raw.Cols, raw.Data[first*raw.Cols:])
}

// Only unwraps the result of Predict or Blocks for a single step.
func Only(all []*rml.Predictions, err error) (*rml.Predictions, error) {
	if err != nil {
		return nil, err
	}
	return all[0], nil
}

// Target writes a label as the ideal prediction: the output that it concerns,
// and that output's value. A class is a 1 in its own output, and a number is
// itself in the only output.
func Target(task rml.Task, label float64) (output int, value float64) {
	if task == rml.Classification {
		return int(label), 1
	}
	return 0, label
}
