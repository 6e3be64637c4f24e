package rml

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml/internal/groupby"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
)

const (
	// rareShare is the part of an equal share of the rows under which a class is rare. Commoner
	// classes are left to even out by themselves, so that the parts keep their sizes.
	rareShare = 2.0 / 3
	// maxRetries bounds the search for an even spread, which is NP-hard, to milliseconds.
	maxRetries = 50_000
	unplaced   = -1
)

// assignGroups shares the groups of d among parts in the given proportions, and returns
// each row's part. Large groups go first, and otherwise they come in the order of
// their rows. Each goes to the part that is shortest of its commonest class, or on
// a tie shortest of rows. But the groups that hold rare classes are placed before all
// others, from the rarest class up, if that spreads those classes more evenly.
func assignGroups(d *Dataset, order []int, shares []float64) []int {
	members := groupby.Key(order, func(row int) int { return d.groups[row] })
	slices.SortStableFunc(members, func(a, b []int) int { return cmp.Compare(len(b), len(a)) })
	classes := make([]int, d.Len()) // all 0 for regression
	if d.schema.Task() == Classification {
		for row, y := range d.y {
			classes[row] = int(y)
		}
	}
	plain := newAllocation(members, classes, d.schema.Outputs(), shares)
	plain.placeRest()
	rare := plain.rareClasses()
	if len(rare) == 0 {
		return plain.parts
	}

	even := newAllocation(members, classes, d.schema.Outputs(), shares)
	holders := even.holders()
	for _, class := range rare {
		even.spread(class, holders[class])
	}
	even.placeRest()
	gain := slices.CompareFunc(rare, rare, func(class, _ int) int {
		return compareCosts(even.cost(even.counts[class]), plain.cost(plain.counts[class]))
	})
	if gain < 0 && !slices.Contains(even.sizes, 0) {
		return even.parts
	}
	return plain.parts
}

// An allocation places groups of rows in the parts of a split.
type allocation struct {
	members [][]int     // the rows of each group
	classes []int       // by row
	shares  []float64   // by part
	parts   []int       // by row
	sizes   []float64   // by part
	counts  [][]float64 // of rows, by class and part
	retries int         // placements that the search has taken back
}

func newAllocation(members [][]int, classes []int, outputs int, shares []float64) *allocation {
	a := &allocation{
		members: members, classes: classes, shares: shares,
		parts: slices.Repeat([]int{unplaced}, len(classes)), sizes: make([]float64, len(shares)),
	}
	for range outputs {
		a.counts = append(a.counts, make([]float64, len(shares)))
	}
	return a
}

func (a *allocation) place(rows []int, part int) {
	a.sizes[part] += float64(len(rows))
	for _, row := range rows {
		a.parts[row] = part
		a.counts[a.classes[row]][part]++
	}
}

// byNeed orders parts by how short they are of a class, of which they have these counts and
// are offered so many more rows, and then by how short they are of any rows.
func (a *allocation) byNeed(counts, sizes []float64, offered float64) func(p, q int) int {
	fill := func(part int) float64 { return (counts[part] + offered/2) / a.shares[part] }
	size := func(part int) float64 { return sizes[part] / a.shares[part] }
	return func(p, q int) int { return cmp.Or(cmp.Compare(fill(p), fill(q)), cmp.Compare(size(p), size(q))) }
}

// placeRest puts each group that has no part in the one that most needs its commonest class.
func (a *allocation) placeRest() {
	parts := ints.UpTo(len(a.shares))
	mix := make([]float64, len(a.counts))
	for _, rows := range a.members {
		if a.parts[rows[0]] != unplaced {
			continue
		}
		clear(mix)
		for _, row := range rows {
			mix[a.classes[row]]++
		}
		class := floats.MaxIdx(mix)
		a.place(rows, slices.MinFunc(parts, a.byNeed(a.counts[class], a.sizes, mix[class])))
	}
}

// rareClasses returns the rare classes of a finished allocation, from the rarest.
func (a *allocation) rareClasses() []int {
	total := func(class int) float64 { return floats.Sum(a.counts[class]) }
	classes := slices.DeleteFunc(ints.UpTo(len(a.counts)), func(class int) bool { return total(class) == 0 })
	most := rareShare * float64(len(a.parts)) / float64(len(classes))
	classes = slices.DeleteFunc(classes, func(class int) bool { return total(class) >= most })
	slices.SortStableFunc(classes, func(p, q int) int { return cmp.Compare(total(p), total(q)) })
	return classes
}

// cost is Σ count²/share over the parts. Like Pearson's χ², of which it is an increasing
// function, it is least when the counts are in proportion to the shares.
func (a *allocation) cost(counts []float64) (cost float64) {
	for part, count := range counts {
		cost += count * count / a.shares[part]
	}
	return cost
}

// compareCosts compares two costs, and takes those that differ by rounding as equal.
func compareCosts(a, b float64) int {
	if math.Abs(a-b) <= 1e-13*b {
		return 0
	}
	return cmp.Compare(a, b)
}

// A holder is a group, and the number of its rows that have some class.
type holder struct {
	rows  []int
	count float64
}

// holders lists the groups that hold each class.
func (a *allocation) holders() [][]holder {
	holders := make([][]holder, len(a.counts))
	for _, rows := range a.members {
		for _, same := range groupby.Key(rows, func(row int) int { return a.classes[row] }) {
			class := a.classes[same[0]]
			holders[class] = append(holders[class], holder{rows, float64(len(same))})
		}
	}
	return holders
}

// spread places the holders of a class that have no part yet, at the least cost. It is a
// depth-first search whose first answer is the greedy one: the group with most of the class
// goes to the part that most needs it. It ends once it does as well as single rows could.
func (a *allocation) spread(class int, holders []holder) {
	holders = slices.DeleteFunc(holders, func(h holder) bool { return a.parts[h.rows[0]] != unplaced })
	slices.SortStableFunc(holders, func(g, h holder) int { return cmp.Compare(h.count, g.count) })
	counts := slices.Clone(a.counts[class])
	sizes := slices.Clone(a.sizes)
	ideal := a.idealCost(counts, holders)
	least := math.Inf(1)
	chosen := make([]int, len(holders))
	var best []int

	var search func(next int) (done bool)
	search = func(next int) bool {
		if next == len(holders) {
			if cost := a.cost(counts); best == nil || compareCosts(cost, least) < 0 {
				least = cost
				best = slices.Clone(chosen)
			}
			return compareCosts(least, ideal) <= 0
		}
		h := holders[next]
		for _, part := range a.choices(counts, sizes, h) {
			chosen[next] = part
			counts[part] += h.count
			sizes[part] += float64(len(h.rows))
			if search(next+1) || a.retries >= maxRetries {
				return true
			}
			a.retries++
			counts[part] -= h.count
			sizes[part] -= float64(len(h.rows))
		}
		return false
	}
	search(0)
	for i, part := range best {
		a.place(holders[i].rows, part)
	}
}

// choices returns the parts that are worth trying for a holder, with the neediest first.
func (a *allocation) choices(counts, sizes []float64, h holder) []int {
	parts := ints.UpTo(len(a.shares))
	slices.SortStableFunc(parts, a.byNeed(counts, sizes, h.count))
	if h.count == 1 { // so have all later holders, and for those the greedy choice is the best
		return parts[:1]
	}
	return slices.CompactFunc(parts, func(p, q int) bool {
		return counts[p] == counts[q] && a.shares[p] == a.shares[q]
	})
}

// idealCost returns the least cost if the holders' rows could be added to counts one by one.
func (a *allocation) idealCost(counts []float64, holders []holder) float64 {
	counts = slices.Clone(counts)
	parts := ints.UpTo(len(a.shares))
	for _, h := range holders {
		for range int(h.count) {
			counts[slices.MinFunc(parts, a.byNeed(counts, a.sizes, 1))]++
		}
	}
	return a.cost(counts)
}
