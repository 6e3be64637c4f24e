package cart

import (
	"context"
	"math/rand/v2"

	"github.com/rml-notebooks/robustml/rml/internal/ints"
)

// Options say how to grow a tree.
type Options struct {
	// Depth is the most splits on the way to a leaf.
	Depth int
	// MinLeaf is the least weight in a leaf.
	MinLeaf float64
	// Features, if set, is how many features a node draws at random. It draws more
	// while it has found no split. Otherwise it tries them all, in order.
	Features int
	// Extra tries one threshold for each number, drawn at random.
	Extra bool
	// Inner keeps a prediction in every node, and not just in the leaves.
	Inner bool
}

// A Grower grows one tree after another in the same memory.
type Grower struct {
	Options
	table *Table
	rng   *rand.Rand
	tree  Tree

	search search
	sorter sorter
	flags  flagTally
	spare  []int32
	sums   []float64 // by output

	features []int
	// A feature that is constant in a node is constant in all below it.
	constant  []bool
	constants []int // a stack of those features
}

// NewGrower returns a grower for trees on rows of t.
func NewGrower(t *Table, o Options) *Grower {
	return &Grower{
		Options: o, table: t, search: newSearch(t),
		sums: make([]float64, max(1, t.classes)), constant: make([]bool, len(t.columns)),
	}
}

// Grow grows a tree on some rows, which it reorders. It needs rng only for the options
// that draw at random. The next call overwrites the tree.
func (g *Grower) Grow(ctx context.Context, rows []int32, rng *rand.Rand) (*Tree, error) {
	g.rng = rng
	g.features = ints.UpTo(len(g.table.columns))
	g.tree = Tree{g.tree.nodes[:0], g.tree.parts[:0]}
	g.spare = resize(g.spare, len(rows))
	g.branch(ctx, rows, g.Depth)
	return &g.tree, ctx.Err()
}

// branch adds the subtree over some rows.
func (g *Grower) branch(ctx context.Context, rows []int32, depth int) {
	t := &g.tree
	known := len(g.constants)
	at, from := len(t.nodes), len(t.parts)
	weight, pure := g.predict(rows)
	divides := !pure && depth > 0 && ctx.Err() == nil && g.choose(rows, t.parts[from:], weight)
	if divides && !g.Inner {
		t.parts = t.parts[:from]
	}
	t.nodes = append(t.nodes, node{end: int32(len(t.parts))})
	if divides {
		best := g.search.best
		left := g.table.divide(best, rows, g.spare)
		g.branch(ctx, rows[:left], depth-1)
		t.nodes[at].Rule = best.Rule
		t.nodes[at].right = int32(len(t.nodes))
		g.branch(ctx, rows[left:], depth-1)
	}
	for _, feature := range g.constants[known:] {
		g.constant[feature] = false
	}
	g.constants = g.constants[:known]
}

// predict adds the prediction for some rows to the tree. It returns their weight, and
// whether they share one label.
func (g *Grower) predict(rows []int32) (weight float64, pure bool) {
	labels, weights := g.table.labels, g.table.weights
	first := labels[rows[0]]
	others := 0
	clear(g.sums)
	for _, row := range rows {
		y, w := labels[row], weights[row]
		if g.table.classes > 0 {
			g.sums[int(y)] += w
		} else {
			g.sums[0] += w * y
		}
		weight += w
		others += bit(y != first)
	}
	for output, sum := range g.sums {
		if sum != 0 || g.table.classes == 0 {
			g.tree.parts = append(g.tree.parts, part{int32(output), sum / weight})
		}
	}
	return weight, others == 0
}

// choose looks for the best split of a node, and reports whether there is any.
func (g *Grower) choose(rows []int32, prediction []part, weight float64) bool {
	s := &g.search
	s.start(prediction, weight, g.MinLeaf)
	s.load(rows)
	// Tallying every flag at once pays only if all are to be tried.
	tallied := g.table.flagCount > 0 && g.Features == 0 && !g.Extra
	if tallied {
		g.flags.fill(g.table, rows, s.targets, s.outputs())
	}
	for tried := range g.features {
		if g.Features > 0 {
			if tried >= g.Features && s.found() {
				break
			}
			drawn := tried + g.rng.IntN(len(g.features)-tried)
			g.features[tried], g.features[drawn] = g.features[drawn], g.features[tried]
		}
		feature := g.features[tried]
		flag := g.table.columns[feature].flag
		if tallied && flag != 0 {
			if g.flags.varies&flag != 0 {
				s.tryFlag(feature, &g.flags)
			}
		} else if !g.constant[feature] {
			g.try(feature, rows)
		}
		if s.perfect() {
			break
		}
	}
	return s.found()
}

// try offers the search the splits on one feature.
func (g *Grower) try(feature int, rows []int32) {
	c := &g.table.columns[feature]
	s := &g.search
	o := &g.sorter
	var varies bool
	if !g.Extra && narrow(c, len(rows), s.outputs()) {
		ordered := o.tallyNarrow(c, rows, s.targets, s.outputs())
		varies = ordered.varies()
		s.try(feature, ordered)
	} else if o.load(c, rows) {
		varies = true
		if g.Extra && !c.categorical && o.low < o.top() {
			g.tryAtRandom(feature)
		} else {
			s.try(feature, o.order(s.targets, s.outputs()))
		}
	}
	if !varies {
		g.constant[feature] = true
		g.constants = append(g.constants, feature)
	}
}

// tryAtRandom offers the search one threshold, drawn evenly from the range of the loaded rows.
func (g *Grower) tryAtRandom(feature int) {
	values := g.table.columns[feature].values
	s := &g.search
	o := &g.sorter
	threshold := Threshold(values[o.low], values[o.top()], g.rng.Float64())
	o.coarsen(o.rankAt(values, threshold))
	s.try(feature, o.order(s.targets, s.outputs()))
	b := &s.best
	if s.found() && int(b.Feature) == feature && b.Threshold != anyValue {
		b.Threshold = threshold
	}
}

// resize returns s with length n and any contents, in the same memory if it fits.
func resize[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	return s[:n]
}
