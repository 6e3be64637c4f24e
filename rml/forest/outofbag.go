package forest

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/cart"
)

// OutOfBag predicts each row of d from the trees that saw neither it nor any row of its
// group. That is as honest as cross-validation, for the cost of one fit. Rows of weight
// zero are never learned from, and every tree predicts them.
//
// If d has groups, a tree sees each whole or not at all, and Fraction is a share of the
// groups. No tree is kept, so memory does not grow with their number.
func (l Learner) OutOfBag(ctx context.Context, d *rml.Dataset) (*rml.Predictions, error) {
	train, err := l.prepare(d)
	if err != nil {
		return nil, err
	}
	keys := train.Groups()
	if keys == nil {
		keys = train.IDs()
	}
	bags := newBags(keys, l.Fraction, l.Seed)
	switch {
	case l.Fraction == 1:
		return nil, errors.New("forest: with Fraction 1 no row is out of bag; use less, or 0 for the default")
	case bags.units == 1:
		return nil, errors.New("forest: the data is a single row or group, so none can be left out; give at least two")
	case l.Trees < bags.leastTrees():
		return nil, fmt.Errorf("forest: with %d trees some row is never out of bag; use at least %d, or a smaller Fraction", l.Trees, bags.leastTrees())
	}

	var weighted, weightless []int32 // rows of d; the first are those of train
	for row := range d.Len() {
		if d.Weight(row) > 0 {
			weighted = append(weighted, int32(row))
		} else {
			weightless = append(weightless, int32(row))
		}
	}
	s := d.Schema()
	sums, counts := mat.NewDense(d.Len(), s.Outputs(), nil), make([]float64, d.Len())
	err = l.grow(ctx, train, bags, func(t *cart.Tree, unseen []int32) func() {
		for i, row := range unseen {
			unseen[i] = weighted[row]
		}
		rows := slices.Concat(unseen, weightless)
		leaves := t.Route(d, rows)
		return func() {
			t.Add(sums, rows, leaves)
			for _, row := range rows {
				counts[row]++
			}
		}
	})
	if err != nil {
		return nil, err
	}
	sums.Apply(func(row, _ int, sum float64) float64 { return sum / counts[row] }, sums)
	return &rml.Predictions{Classes: s.Classes, Values: sums}, nil
}
