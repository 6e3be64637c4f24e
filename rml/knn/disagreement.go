package knn

import (
	"cmp"
	"context"
	"fmt"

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
		return nil, fmt.Errorf("knn: disagreement needs classes, and %q is a number; use a sweep's errors instead", m.schema.Label)
	}
	k, others := m.k, m.total-floats.Max(m.w)
	if l.K == 0 {
		k = min(k, others)
	}
	if k <= 0 || k > others*(1+1e-9) {
		return nil, fmt.Errorf("knn: a row has others of total weight %g, too few for k = %d; use a smaller k or more rows", others, cmp.Or(l.K, 1))
	}

	shares, s := make([]float64, d.Len()), m.newSearch(d.Len())
	kept := 0 // rows of positive weight so far, which are the model's
	err = batch.Encoded(ctx, m.encoder, d, func(first, end int, x simd.Matrix) {
		s.each(x, func(query int, distances []float64) {
			i, self, left := first+query, -1, k
			if d.Weight(i) > 0 {
				self, kept = kept, kept+1
			}
			for _, n := range s.nearest(distances, k+d.Weight(i)) {
				if n.row() == self {
					continue
				}
				weight := min(left, m.w[n.row()])
				if left -= weight; m.y[n.row()] != d.Label(i) {
					shares[i] += weight
				}
			}
			shares[i] /= k
		})
		rml.ReportProgress(ctx, rml.Progress{Task: "neighbours", Done: end, Total: len(shares)})
	})
	if err != nil {
		return nil, err
	}
	return shares, nil
}
