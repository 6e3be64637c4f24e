// Package knn predicts from the k nearest training rows, for regression and
// classification.
//
// Distance is Euclidean. Numbers are standardised, categories are one-hot, and
// missing values are replaced by the training mean. A weight is a number of copies, so
// neighbours are taken until their weights reach k, and the last may count in part. Rows
// that are as near as the last, to seven digits, share its part in proportion to their
// weights. That is the mean over all ways to break the tie, so the order of the rows
// does not matter.
package knn

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/encode"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
)

// A Learner stores the training rows. The zero value uses five neighbours.
type Learner struct {
	// K is the number of neighbours. The default is 5, or every row if there are
	// fewer. A K of more rows than there are is refused.
	K int
	// Unscaled leaves numbers in their own units, as suits pixels.
	Unscaled bool
}

// Fit returns a [*Model].
func (l Learner) Fit(ctx context.Context, d *rml.Dataset) (rml.Model, error) {
	m, err := l.fit(ctx, d)
	if err != nil {
		return nil, err
	}
	return m, nil
}

func (l Learner) fit(ctx context.Context, d *rml.Dataset) (*Model, error) {
	d, err := d.Training()
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	m := &Model{schema: d.Schema(), encoder: encode.Fit(d, !l.Unscaled), y: d.Labels(), w: d.Weights()}
	m.k = float64(l.K)
	m.total = floats.Sum(m.w)
	if l.K == 0 {
		m.k = min(5, m.total)
	}
	if l.K < 0 || m.k > m.total*(1+1e-9) {
		return nil, fmt.Errorf("knn: cannot take k = %d neighbours from %d training rows of total weight %g; "+
			"use a k from 1 to that weight, and scale any weights to a mean of 1", l.K, d.Len(), m.total)
	}
	m.x, err = m.encoder.Table(d)
	if err != nil {
		return nil, fmt.Errorf("knn: %w", err)
	}
	return m, nil
}

// Ks returns the ladder over the given numbers of neighbours.
func Ks(ks ...int) rml.Ladder { return Learner{}.Ks(ks...) }

// Ks returns the ladder that is l with each of ks in place of K. It runs from the
// largest k, which is the simplest model. One search serves every step.
func (l Learner) Ks(ks ...int) rml.Ladder {
	values := ints.Floats(ks)
	slices.Sort(values)
	slices.Reverse(values)
	return ladder{values, l.Unscaled}
}

type ladder struct {
	ks       []float64 // falling
	unscaled bool
}

func (l ladder) Axis() rml.Axis { return rml.Axis{Name: "k", Values: slices.Clone(l.ks)} }

func (l ladder) check() error {
	if err := l.Axis().Check(); err != nil {
		return err
	}
	if least := slices.Min(l.ks); least < 1 {
		return fmt.Errorf("knn: the ladder has k = %g; use 1 or more", least)
	}
	return nil
}

// widest fits the model of the largest k.
func (l ladder) widest(ctx context.Context, d *rml.Dataset) (*Model, error) {
	if err := l.check(); err != nil {
		return nil, err
	}
	return Learner{K: int(l.ks[0]), Unscaled: l.unscaled}.fit(ctx, d)
}

func (l ladder) Fit(ctx context.Context, d *rml.Dataset) (rml.Staged, error) {
	m, err := l.widest(ctx, d)
	if err != nil {
		return nil, err
	}
	return staged{l.ks, m}, nil
}

type staged struct {
	ks     []float64
	widest *Model
}

func (s staged) Model(step int) rml.Model {
	m := *s.widest
	m.k = s.ks[step]
	return &m
}

func (s staged) Predict(ctx context.Context, d *rml.Dataset) ([]*rml.Predictions, error) {
	return s.widest.predict(ctx, d, s.ks)
}
