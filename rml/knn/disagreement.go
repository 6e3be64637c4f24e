package knn

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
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
	k, others := m.k, floats.Sum(m.w)-floats.Max(m.w)
	if l.K == 0 {
		k = min(k, others)
	}
	if k <= 0 || k > others*(1+1e-9) {
		return nil, fmt.Errorf("knn: a row has others of total weight %g, too few for k = %d; use a smaller k or more rows", others, cmp.Or(l.K, 1))
	}

	shares, query := make([]float64, d.Len()), make([]float64, m.encoder.Width())
	var near []neighbour
	self := -1 // the row's place among those of positive weight
	for i := range shares {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		m.encoder.Row(query, d.Row(i))
		near = m.nearest(near, query, k+d.Weight(i))
		if d.Weight(i) > 0 {
			self++
			near = slices.DeleteFunc(near, func(n neighbour) bool { return n.row() == self })
		}
		left := k
		for _, n := range near {
			weight := min(left, m.w[n.row()])
			if left -= weight; m.y[n.row()] != d.Label(i) {
				shares[i] += weight
			}
		}
		shares[i] /= k
		if done := i + 1; done%256 == 0 || done == len(shares) {
			rml.Report(ctx, rml.Progress{Task: "neighbours", Done: done, Total: len(shares)})
		}
	}
	return shares, nil
}
