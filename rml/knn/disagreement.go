package knn

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/batch"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// Disagreement returns, for each row of d, the share of its K nearest other rows whose
// class differs from its own. It is the usual baseline for finding wrong labels. A row
// is never its own neighbour, whatever its weight, but a duplicate of it is.
func (l Learner) Disagreement(ctx context.Context, d *rml.Dataset) ([]float64, error) {
	m, err := l.fit(ctx, d)
	if err != nil {
		return nil, err
	}
	if m.schema.Task() != rml.Classification {
		return nil, fmt.Errorf("knn: disagreement needs classes, and %q is a number; "+
			"use a sweep's errors instead", m.schema.Label)
	}
	k := m.k
	others := m.total - floats.Max(m.w)
	if l.K == 0 {
		k = min(k, others)
	}
	if k <= 0 || k > others*(1+1e-9) {
		return nil, fmt.Errorf("knn: a row has others of total weight %g, too few for k = %d; "+
			"use a smaller k or more rows", others, cmp.Or(l.K, 1))
	}

	shares := make([]float64, d.Len())
	s := m.newSearch(d.Len())
	kept := 0 // rows of positive weight so far, which are the model's
	err = batch.Encoded(ctx, m.encoder, d, func(first, end int, x simd.Matrix) {
		s.each(x, func(query int, distances []float64) {
			i := first + query
			near := s.nearest(distances, k+d.Weight(i))
			if d.Weight(i) > 0 {
				near = slices.DeleteFunc(near, func(n neighbour) bool { return n.row() == kept })
				kept++
			}
			shares[i] = m.dissent(near, d.Label(i), k)
		})
		rml.ReportProgress(ctx, rml.Progress{Task: "neighbours", Done: end, Total: len(shares)})
	})
	if err != nil {
		return nil, err
	}
	return shares, nil
}

// dissent returns the share of the k nearest neighbours that do not have a label.
func (m *Model) dissent(near []neighbour, label, k float64) float64 {
	left, against := k, 0.0
	for left > 0 && len(near) > 0 {
		_, end := tiedWith(near, 0)
		var weight, differing float64
		for _, n := range near[:end] {
			weight += m.w[n.row()]
			if m.y[n.row()] != label {
				differing += m.w[n.row()]
			}
		}
		against += min(left, weight) * (differing / weight)
		left -= weight
		near = near[end:]
	}
	return against / k
}
