// Package batch runs a row-by-row predictor over a data set, for every step of
// a ladder at once.
package batch

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
)

// Predict aligns d with s and calls predict for each row x, in order, to fill
// out[step] for each step. Out starts as zeros.
func Predict(ctx context.Context, s rml.Schema, d *rml.Dataset, steps int, predict func(out [][]float64, x []float64)) ([]*rml.Predictions, error) {
	d, err := s.Align(d)
	if err != nil {
		return nil, err
	}
	all := make([]*rml.Predictions, steps)
	for step := range all {
		all[step] = &rml.Predictions{Classes: slices.Clone(s.Classes), Values: mat.NewDense(d.Len(), s.Outputs(), nil)}
	}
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

// Only unwraps the result of Predict for a single step.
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
