package moda

import (
	"cmp"
	"iter"
	"math"
	"slices"
)

// BranchingProgram is the oracle of a labeled branching program: a tree whose
// branches may join. Its terminal nodes partition the space. Each round merges some
// of them and splits their union, and a row's score sums the labels along its path.
//
// With S the sum of residual times stump over the union, and n its number of rows, it
// takes the terminals and the stump of largest S²/n. That is the edge squared times J.
type BranchingProgram struct{}

// Regions implements [Oracle].
func (BranchingProgram) Regions(s *State) iter.Seq[Region] {
	return func(yield func(Region) bool) {
		b, ok := s.binned()
		if !ok || !b.room(s, 2*s.options.Rounds) {
			return
		}
		histogram := make([]float64, len(b.lo))
		var terminals []*terminal
		for union := s.Everywhere(); s.offer(yield, union); {
			for _, r := range s.newest() {
				t := &terminal{Region: r}
				b.sum(&t.residual, histogram, r.rows, s.residual)
				b.sum(&t.mass, histogram, r.rows, s.mass)
				if t.mass.all > 0 {
					terminals = append(terminals, t)
				}
			}
			chosen := merger(terminals, len(b.cuts), s.leastSide())
			if chosen == nil {
				return
			}
			union = Region{}
			terminals = slices.DeleteFunc(terminals, func(t *terminal) bool {
				if !slices.Contains(chosen, t) {
					return false
				}
				union.Branches, union.rows = append(union.Branches, t.Branches...), append(union.rows, t.rows...)
				return true
			})
		}
	}
}

// A terminal's sums never change, as no step touches its rows without ending it.
type terminal struct {
	Region
	residual, mass sums
}

// merger returns the terminals to merge, or nil if no stump scores on any.
//
// For one stump, the best subset is a run from either end of the terminals in order of
// S/n. Only such runs are tried, even when they leave too little on one side.
func merger(terminals []*terminal, cuts int, least float64) (chosen []*terminal) {
	type entry struct {
		*terminal
		sum, mean float64
	}
	order := make([]entry, len(terminals))
	bar := above(0)
	for k := range cuts {
		// By Cauchy-Schwarz, no union beats the sum of S²/n over the terminals of its sign.
		var up, down float64
		for n, t := range terminals {
			sum := t.residual.all - 2*t.residual.left[k]
			order[n] = entry{t, sum, sum / t.mass.all}
			up += max(sum, 0) * order[n].mean
			down += min(sum, 0) * order[n].mean
		}
		if max(up, down) <= bar {
			continue
		}
		slices.SortStableFunc(order, func(a, b entry) int { return cmp.Compare(a.mean, b.mean) })
		for range 2 {
			var sum, size, left float64
			for n, e := range order {
				sum += e.sum
				size += e.mass.all
				left += e.mass.left[k]
				if n+1 < len(order) && math.Abs(order[n+1].mean-e.mean) < tie {
					continue // rounding must not part terminals that tie
				}
				if sum*sum > bar*size && left >= least && size-left >= least {
					bar = above(math.Abs(sum) / math.Sqrt(size))
					chosen = chosen[:0]
					for _, e := range order[:n+1] {
						chosen = append(chosen, e.terminal)
					}
				}
			}
			slices.Reverse(order)
		}
	}
	return chosen
}
