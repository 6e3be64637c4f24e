package moda

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"
)

// Tree is the oracle of a decision tree: each region is a leaf, which its stump
// splits in two. Whatever the loss, a leaf's posterior is its share of positives,
// unless there is shrinkage. A leaf is left alone if it is pure or has no stump with
// an edge, so growth stops on an exact exclusive or.
type Tree struct {
	// Criterion chooses the stump. With Edge, the default, the next leaf is the one
	// of largest J, as the theorem asks. With the others it is the leaf whose best
	// stump scores highest, which makes Impurity best-first CART.
	Criterion Criterion
}

func (t Tree) weak() WeakLearner { return Stumps(t) }

// Regions implements [Oracle].
func (t Tree) Regions(s *State) iter.Seq[Region] {
	return func(yield func(Region) bool) { t.grow(s, math.MaxInt, yield) }
}

// AdditiveTrees is the oracle of a sum of small trees, as in gradient boosting. It grows a
// [Tree] by [Squares], and then offers the whole space again. It is not one of the poster's
// five architectures. With Shrinkage, it is the one for real tables; see [ForTables].
type AdditiveTrees struct {
	// Leaves is the most leaves of each tree. The default is 6.
	Leaves int
}

func (AdditiveTrees) weak() WeakLearner { return Stumps{Squares} }

// Regions implements [Oracle].
func (a AdditiveTrees) Regions(s *State) iter.Seq[Region] {
	return func(yield func(Region) bool) {
		if a.Leaves < 0 || a.Leaves == 1 {
			s.Fail(fmt.Errorf("moda: AdditiveTrees.Leaves is %d; use 2 or more", a.Leaves))
			return
		}
		if !s.offer(yield, s.Everywhere()) { // for the constant
			return
		}
		for {
			before := s.Round()
			if !(Tree{Squares}).grow(s, before+cmp.Or(a.Leaves, 6)-1, yield) || s.Round() == before {
				return
			}
		}
	}
}

// grow yields the leaves of one tree, until it is whole or the run has so many rounds. It
// reports whether the run goes on.
func (t Tree) grow(s *State, rounds int, yield func(Region) bool) bool {
	type leaf struct {
		Region
		priority float64
	}
	leaves := []leaf{{Region: s.Everywhere()}}
	for len(leaves) > 0 {
		next := 0
		for k := range leaves {
			if leaves[k].priority > leaves[next].priority*(1+1e-9) {
				next = k
			}
		}
		region := leaves[next].Region
		round := s.Round()
		leaves = slices.Delete(leaves, next, next+1)
		if !yield(region) {
			return false
		}
		if s.Round() == rounds {
			break
		}
		if s.Round() == round {
			continue
		}
		for _, r := range s.newest() {
			if slices.ContainsFunc(r.rows, func(i int) bool { return s.y[i] != s.y[r.rows[0]] }) {
				leaves = append(leaves, leaf{r, t.priority(s, r.rows)})
			}
		}
	}
	return true
}

func (t Tree) priority(s *State, rows []int) float64 {
	if t.Criterion != Edge {
		b, ok := s.binned()
		if !ok {
			return 0
		}
		_, score := s.search(b, rows, t.Criterion)
		return score
	}
	var size, weight float64
	for _, i := range rows {
		size += s.mass[i]
		weight += math.Abs(s.residual[i])
	}
	return weight * weight / size
}
