package linear

import (
	"context"
	"math"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/batch"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// staged is a fitted ladder. Its models differ only in their coefficients.
type staged []*Model

func (s staged) Model(step int) rml.Model { return s[step] }

// Predict expands each row once, and scores it for every step in one product.
func (s staged) Predict(ctx context.Context, d *rml.Dataset) ([]*rml.Predictions, error) {
	m := s[0]
	d, err := m.schema.Align(d)
	if err != nil {
		return nil, err
	}
	outputs, size := m.coefficients.Dims()
	coefficients := simd.New(size, len(s)*outputs)
	all := batch.Blank(m.schema, d, len(s))
	for step, model := range s {
		simd.Copy(coefficients.Cols(step*outputs, (step+1)*outputs), model.coefficients.T())
	}
	block := min(batch.BlockRows, d.Len())
	terms, scores := simd.New(block, size), simd.New(block, len(s)*outputs)
	for first := 0; first < d.Len(); first += block {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		rows := min(block, d.Len()-first)
		for i := range rows {
			m.basis.expand(terms.Row(i), d.Row(first+i))
		}
		simd.Mul(scores, terms, coefficients)
		for step, p := range all {
			out := batch.Rows(p, first, first+rows)
			simd.Copy(out, scores.Rows(0, rows).Cols(step*outputs, (step+1)*outputs))
			m.link.apply(out)
		}
	}
	for _, p := range all {
		// A polynomial can overflow far from the training rows.
		v := p.Values.RawMatrix().Data
		if !(simd.Dot(v, v) <= math.MaxFloat64) {
			if err := p.Check(d); err != nil {
				return nil, err
			}
		}
	}
	return all, nil
}
