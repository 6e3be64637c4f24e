package moda

import (
	"iter"
	"math/bits"
	"runtime"
	"slices"
	"sync"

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
		t := &alternating{State: s, bins: b, seen: slices.Clone(s.residual), change: make([]float64, len(s.x))}
		t.left, t.spare = make([]float64, len(b.cuts)), make([]float64, len(b.lo))
		for next := t.node(s.Everywhere()); next != nil; next = t.best() {
			if !s.offer(yield, Region{next.place, next.rows.list()}) {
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
	bins         *bins
	nodes        []*node
	forks        []fork    // each after that of its parent
	seen, change []float64 // by row: the residual in the histograms, and its last change
	left, spare  []float64 // scratch, by cut and by bin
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
	n := &node{place: r.place, rows: newRowSet(len(t.x), r.rows), histogram: make([]float64, len(t.spare)), stale: true}
	t.bins.fill(n.histogram, r.rows, t.residual)
	t.bins.sum(&n.mass, t.spare, r.rows, t.mass)
	t.nodes = append(t.nodes, n)
	return n
}

// reweigh brings the histograms up to date after a step on these rows. Only the
// smaller side of a fork reads rows. The larger is what remains of the parent.
func (t *alternating) reweigh(changed rowSet) {
	rows := changed.list()
	for _, i := range rows {
		t.change[i], t.seen[i] = t.residual[i]-t.seen[i], t.residual[i]
	}
	t.absorb(t.nodes[0], changed)
	// Each histogram has one writer, so the sums do not depend on the number of workers.
	workers := min(runtime.GOMAXPROCS(0), 1+len(rows)*len(t.forks)/50000)
	var wg sync.WaitGroup
	for w := range workers {
		share := func() {
			for k := w; k < len(t.forks); k += workers {
				t.absorb(t.forks[k].small, changed)
			}
		}
		if w < workers-1 {
			wg.Go(share)
		} else {
			share()
		}
	}
	wg.Wait()
	for _, f := range t.forks {
		f.large.stale = f.large.rows.meets(changed)
		if f.large.stale {
			floats.SubTo(f.large.histogram, f.parent.histogram, f.small.histogram)
		}
	}
}

func (t *alternating) absorb(n *node, changed rowSet) {
	for w, word := range n.rows {
		for word &= changed[w]; word != 0; word &= word - 1 {
			i := 64*w + bits.TrailingZeros64(word)
			t.bins.add(n.histogram, i, t.change[i])
			n.stale = true
		}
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

func (a rowSet) list() (rows []int) {
	for w, word := range a {
		for ; word != 0; word &= word - 1 {
			rows = append(rows, 64*w+bits.TrailingZeros64(word))
		}
	}
	return rows
}

func (a rowSet) meets(b rowSet) bool {
	for w, word := range a {
		if word&b[w] != 0 {
			return true
		}
	}
	return false
}
