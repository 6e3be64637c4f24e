package tree

import (
	"context"
	"sync"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/batch"
	"github.com/rml-notebooks/robustml/rml/internal/cart"
)

// Prepare implements [batch.Preparer]. Replicates share the table's ranks and the growers'
// memory, and predict once for each leaf and not for each row.
func (l ladder) Prepare(ctx context.Context, d *rml.Dataset, _ batch.Plan) batch.PreparedFit {
	if l.check() != nil || checkMinLeaf(l.minLeaf) != nil {
		return nil
	}
	table, err := cart.NewTable(ctx, d)
	if err != nil {
		return nil
	}
	outputs := d.Schema().Outputs()
	options := cart.Options{Depth: l.last, MinLeaf: l.minLeaf, Inner: true}
	growers := sync.Pool{New: func() any { return cart.NewGrower(table, options) }}

	return func(ctx context.Context, train, scored []int) *batch.OutOfFold {
		grower := growers.Get().(*cart.Grower)
		defer growers.Put(grower)
		t, err := grower.Grow(ctx, int32s(train), nil)
		if err != nil {
			return nil
		}
		leaves := t.Route(d, int32s(scored))
		values, numbers, complexity := t.Paths(l.first, l.last, outputs, leaves)
		for i, node := range leaves {
			leaves[i] = numbers[node]
		}
		return &batch.OutOfFold{Values: values, Leaves: leaves, Complexity: complexity}
	}
}

func int32s(rows []int) []int32 {
	narrow := make([]int32, len(rows))
	for i, row := range rows {
		narrow[i] = int32(row)
	}
	return narrow
}
