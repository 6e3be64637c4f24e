package moda

import (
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
	type leaf struct {
		Region
		priority float64
	}
	return func(yield func(Region) bool) {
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
				return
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
	}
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
