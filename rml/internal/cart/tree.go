// Package cart grows the trees of packages tree and forest, and the stumps of
// package boost. Read it in this order:
//
//   - tree.go has what is grown, and the rule by which a row goes left or right;
//   - walk.go takes new rows down a tree;
//   - table.go replaces each value by its rank, once for any number of trees;
//   - grow.go divides the rows, node by node;
//   - search.go scores the splits of a node, given its rows in order;
//   - order.go and tally.go put them in order, by a radix sort or a histogram;
//   - flags.go tallies all the one-hot columns at once;
//   - stump.go and bins.go repeat the search of the root under changing weights.
//
// Every search is exact: no threshold is lost to binning.
package cart

import (
	"math"
	"reflect"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A Rule sends a row left if its feature is at most Threshold or, for a level of
// a category, equal to it.
type Rule struct {
	Feature     int32
	Level       bool `json:",omitzero"`
	MissingLeft bool `json:",omitzero"`
	Threshold   float64
}

// GoesLeft reports whether the rule sends a row left.
func (r *Rule) GoesLeft(x []float64) bool { return r.left(x) == 1 }

// left returns 1 if a row goes left, and otherwise 0.
func (r *Rule) left(x []float64) int {
	v := x[r.Feature]
	return bit(v < r.Threshold)&^bit(r.Level) | bit(v == r.Threshold) | bit(math.IsNaN(v))&bit(r.MissingLeft)
}

// A Tree lists its nodes depth first. The root is node 0, and a node's left child
// comes straight after it.
type Tree struct {
	nodes []node
	parts []part // of each node's prediction in turn
}

type node struct {
	Rule
	right int32 // zero in a leaf
	end   int32 // of the node's parts
}

// A part is one output of a prediction. Outputs that are zero are left out, as most
// leaves hold few of the classes.
type part struct {
	output int32
	value  float64
}

// Leaves returns the number of leaves.
func (t *Tree) Leaves() int { return (len(t.nodes) + 1) / 2 }

// Bytes returns the memory that the tree takes.
func (t *Tree) Bytes() int {
	return len(t.nodes)*int(reflect.TypeFor[node]().Size()) + len(t.parts)*int(reflect.TypeFor[part]().Size())
}

// Add adds to some rows of sums the predictions of the nodes that they are at. A prediction
// is the mean label of the node's training rows, or the share of each class.
func (t *Tree) Add(sums *mat.Dense, rows, at []int32) {
	raw := sums.RawMatrix()
	for i, row := range rows {
		for _, p := range t.prediction(at[i]) {
			raw.Data[int(row)*raw.Stride+int(p.output)] += p.value
		}
	}
}

func (t *Tree) prediction(at int32) []part {
	if at == 0 {
		return t.parts[:t.nodes[0].end]
	}
	return t.parts[t.nodes[at-1].end:t.nodes[at].end]
}

// Clone returns a copy of the tree.
func (t *Tree) Clone() *Tree { return &Tree{slices.Clone(t.nodes), slices.Clone(t.parts)} }

// Pruned returns a copy of a tree grown with [Options.Inner], cut off at a depth.
func (t *Tree) Pruned(depth int) *Tree {
	size := min(len(t.nodes), 2<<min(depth, 30))
	p := &Tree{make([]node, 0, size), make([]part, 0, t.nodes[size-1].end)}
	var keep func(from int32, depth int)
	keep = func(from int32, depth int) {
		n := &t.nodes[from]
		at := len(p.nodes)
		p.parts = append(p.parts, t.prediction(from)...)
		p.nodes = append(p.nodes, node{end: int32(len(p.parts))})
		if n.right != 0 && depth > 0 {
			keep(from+1, depth-1)
			p.nodes[at].Rule = n.Rule
			p.nodes[at].right = int32(len(p.nodes))
			keep(n.right, depth-1)
		}
	}
	keep(0, depth)
	return p
}

// Paths tabulates [Tree.Pruned] at each depth from first to last, which no leaf may lie below.
//
//   - predictions are what those trees give the rows of each leaf reached: by leaf, depth and output;
//   - numbers has, for each node that is such a leaf, its place in that order;
//   - leaves has how many leaves each of those trees has.
func (t *Tree) Paths(first, last, outputs int, reached []int32) (
	predictions []float64, numbers []int32, leaves []float64,
) {
	wanted := make([]bool, len(t.nodes))
	for _, at := range reached {
		wanted[at] = true
	}
	path := make([]float64, (last+1)*outputs) // the predictions from the root down to the present node
	width := len(path) - first*outputs
	predictions = make([]float64, 0, min(t.Leaves(), len(reached))*width)
	numbers = make([]int32, len(t.nodes))
	splits := make([]float64, last+1) // by the depth of their children
	var visit func(at int32, depth int)
	visit = func(at int32, depth int) {
		own := path[depth*outputs:][:outputs]
		clear(own)
		for _, p := range t.prediction(at) {
			own[p.output] = p.value
		}
		if t.nodes[at].right != 0 {
			splits[depth+1]++
			visit(at+1, depth+1)
			visit(t.nodes[at].right, depth+1)
			return
		}
		if !wanted[at] {
			return
		}
		for below := depth + 1; below <= last; below++ {
			copy(path[below*outputs:], own)
		}
		numbers[at] = int32(len(predictions) / width)
		predictions = append(predictions, path[first*outputs:]...)
	}
	visit(0, 0)
	splits[0] = 1 // a tree has one leaf more than it has splits
	return predictions, numbers, floats.CumSum(splits, splits)[first:]
}

// bit is 1 for true. The compiler needs no branch for it, so loops use it where a
// condition is too random for the processor to guess.
func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
