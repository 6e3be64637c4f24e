package moda

import (
	"iter"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// AlternatingTree is the oracle of an alternating decision tree. The root and both
// sides of every split stay on offer, so a node may be split many times, and a row's
// score sums all the nodes that it reaches. Each round takes the node and the stump
// that are best by [Squares].
type AlternatingTree struct{}

func (AlternatingTree) weak() WeakLearner { return Stumps{Squares} }

// Regions implements [Oracle].
func (AlternatingTree) Regions(s *State) iter.Seq[Region] {
	return func(yield func(Region) bool) {
		b, ok := s.binned()
		if !ok || !b.room(s, 4*s.options.Rounds) {
			return
		}
		t := &alternating{State: s, bins: b, seen: slices.Clone(s.residual), left: make([]float64, len(b.cuts))}
		for next := t.node(s.Everywhere()); next != nil; next = t.best() {
			if !s.offer(yield, Region{next.place, slices.Collect(next.rows.and(next.rows))}) {
				return
			}
			t.reweigh(next.rows)
			if sides := s.newest(); len(sides) == 2 {
				small, large := t.node(sides[0]), t.node(sides[1])
				if len(sides[0].rows) > len(sides[1].rows) {
					small, large = large, small
				}
				t.forks = append(t.forks, fork{next, small, large})
			}
		}
	}
}

// alternating keeps a histogram of the residuals in every node. Nodes overlap, so a
// step changes many of them, but each only by the rows that it shares with the step.
type alternating struct {
	*State
	bins  *bins
	nodes []*node
	forks []fork    // each after that of its parent
	seen  []float64 // by row: the residual that the histograms hold
	left  []float64 // scratch, by cut
}

type node struct {
	place     place
	rows      rowSet
	histogram []float64
	mass      sums
	score     float64 // of its best stump
	stale     bool    // the histogram has changed since it was scored
}

type fork struct{ parent, small, large *node }

func (t *alternating) node(r Region) *node {
	n := &node{place: r.place, rows: newRowSet(len(t.x), r.rows), stale: true}
	n.histogram = make([]float64, len(t.bins.lo))
	t.bins.sum(&n.mass, n.histogram, r.rows, t.mass)
	t.bins.fill(n.histogram, r.rows, t.residual)
	t.nodes = append(t.nodes, n)
	return n
}

// reweigh brings the histograms up to date after a step on these rows. Only the
// smaller side of a fork reads rows. The larger is what remains of the parent.
func (t *alternating) reweigh(changed rowSet) {
	t.absorb(t.nodes[0], changed)
	for _, f := range t.forks {
		t.absorb(f.small, changed)
		f.large.stale = f.large.rows.meets(changed)
		if f.large.stale {
			floats.SubTo(f.large.histogram, f.parent.histogram, f.small.histogram)
		}
	}
	copy(t.seen, t.residual)
}

func (t *alternating) absorb(n *node, changed rowSet) {
	for i := range n.rows.and(changed) {
		t.bins.add(n.histogram, i, t.residual[i]-t.seen[i])
		n.stale = true
	}
}

// best returns the node with the best stump, or nil if no stump scores.
func (t *alternating) best() (best *node) {
	bar := 0.0
	for _, n := range t.nodes {
		if n.stale {
			all := t.bins.lefts(t.left, n.histogram)
			_, n.score = bestSquares(sums{t.left, all}, n.mass, t.leastSide())
			n.stale = false
		}
		if n.score*n.score > bar {
			best = n
			bar = above(n.score)
		}
	}
	return best
}

// A rowSet has a bit for each training row.
type rowSet []uint64

func newRowSet(size int, rows []int) rowSet {
	set := make(rowSet, (size+63)/64)
	for _, i := range rows {
		set[i/64] |= 1 << (i % 64)
	}
	return set
}

// and yields the rows that are in both sets, in order.
func (a rowSet) and(b rowSet) iter.Seq[int] {
	return func(yield func(int) bool) {
		for w, word := range a {
			for word &= b[w]; word != 0; word &= word - 1 {
				if !yield(64*w + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

func (a rowSet) meets(b rowSet) bool {
	for range a.and(b) {
		return true
	}
	return false
}
