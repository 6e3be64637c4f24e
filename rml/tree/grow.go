package tree

import (
	"context"
	"fmt"
	"math"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/batch"
)

// An entry is a row's place in the order of one feature.
type entry struct {
	row  int32
	rank int32 // equal for equal values
}

const missingRank = math.MaxInt32

// A grower keeps the rows sorted by every feature. A node owns the same stretch of
// each order, and a split divides that stretch stably, so nothing is sorted again.
type grower struct {
	search
	sorted [][]entry // by feature
	goLeft []bool    // by row
	spare  []entry
	nodes  []node
}

func grow(ctx context.Context, d *rml.Dataset, depth int, minLeaf float64) (*Model, error) {
	if !(minLeaf >= 0) {
		return nil, fmt.Errorf("tree: MinLeaf is %g; use 0 or more", minLeaf)
	}
	d, err := d.Training()
	if err != nil {
		return nil, err
	}
	g := grower{search: newSearch(d, minLeaf), goLeft: make([]bool, d.Len()), spare: make([]entry, d.Len())}
	for feature := range g.schema.Features {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		g.sorted = append(g.sorted, sortBy(d, feature))
	}
	g.branch(ctx, 0, d.Len(), depth)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return &Model{g.schema, g.nodes}, nil
}

func sortBy(d *rml.Dataset, feature int) []entry {
	entries := make([]entry, d.Len())
	rank, last := int32(0), math.Inf(-1)
	for at, row := range d.Order(feature) {
		if v := d.Row(row)[feature]; math.IsNaN(v) {
			rank = missingRank
		} else if v != last {
			rank, last = rank+1, v
		}
		entries[at] = entry{int32(row), rank}
	}
	return entries
}

// branch grows the subtree over a stretch of the orders, and returns its root.
func (g *grower) branch(ctx context.Context, from, to, depth int) int {
	rows, at := g.sorted[0][from:to], len(g.nodes)
	value, pure := g.mean(rows)
	g.nodes = append(g.nodes, node{Value: value})
	if pure || depth == 0 || ctx.Err() != nil {
		return at
	}
	g.start(rows, value)
	for feature, order := range g.sorted {
		g.try(feature, order[from:to])
	}
	if !g.found {
		return at
	}
	best := g.best
	middle := from + g.divide(best, from, to)
	left, right := g.branch(ctx, from, middle, depth-1), g.branch(ctx, middle, to, depth-1)
	g.nodes[at] = node{value, best, left, right}
	return at
}

// mean returns the prediction for some rows, and whether they share one label.
func (g *grower) mean(rows []entry) (value []float64, pure bool) {
	value, pure = make([]float64, g.schema.Outputs()), true
	first, total := g.data.Label(int(rows[0].row)), 0.0
	for _, e := range rows {
		label, w := g.data.Label(int(e.row)), g.data.Weight(int(e.row))
		k, v := batch.Target(g.schema.Task(), label)
		value[k] += w * v
		total += w
		pure = pure && label == first
	}
	for k := range value {
		value[k] /= total
	}
	return value, pure
}

// divide moves the rows that go left to the front of a stretch, in every order,
// and returns their number.
func (g *grower) divide(r rule, from, to int) (left int) {
	for _, e := range g.sorted[0][from:to] {
		g.goLeft[e.row] = r.left(g.data.Row(int(e.row)))
	}
	for _, order := range g.sorted {
		stretch, right := order[from:to], 0
		left = 0
		for _, e := range stretch {
			// Write to both sides and advance one: this has no branch to mispredict.
			stretch[left], g.spare[right] = e, e
			step := 0
			if g.goLeft[e.row] {
				step = 1
			}
			left, right = left+step, right+1-step
		}
		copy(stretch[left:], g.spare[:right])
	}
	return left
}
