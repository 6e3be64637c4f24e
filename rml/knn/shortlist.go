package knn

import (
	"slices"

	"github.com/rml-notebooks/robustml/rml/internal/encode"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// A shortlist finds one replicate's neighbours among the candidates of a table.
type shortlist struct {
	*table
	trained []uint8   // by row: 1 if the replicate trains on it
	scales  []float64 // the replicate's own
	// shrink is the least that those can multiply a squared distance of the table by.
	shrink float64
	unseen []int // the columns of levels that no training row has

	rows          []int
	distances     []float64
	found, sorted []neighbour
}

func (t *table) newShortlist(train []int, e encode.Encoder) *shortlist {
	s := &shortlist{
		table: t, trained: make([]uint8, t.data.Len()), scales: scales(e), shrink: 1,
		rows: make([]int, t.length), distances: make([]float64, t.length),
		found: make([]neighbour, t.length), sorted: make([]neighbour, t.length),
	}
	for _, row := range train {
		s.trained[row] = 1
	}
	for j, scale := range t.scales {
		if scale > 0 {
			ratio := s.scales[j] / scale
			s.shrink = min(s.shrink, ratio*ratio)
		}
	}
	s.shrink *= 1 - 1e-6 // more than rounding can hide
	column := 0
	for _, c := range e {
		for level, share := range c.Shares {
			if share == 0 {
				s.unseen = append(s.unseen, column+level)
			}
		}
		column += max(1, len(c.Shares))
	}
	return s
}

// nearest is [search.nearest] for a row of the table, or nil if its candidates cannot
// settle the matter.
//
// The first candidates that weigh k lie within some radius, and so must the k nearest.
// It goes on until the rest are so far in the table that no shrinking could bring them in.
func (s *shortlist) nearest(query int, k float64) []neighbour {
	x := s.x.Row(query)
	if slices.ContainsFunc(s.unseen, func(j int) bool { return x[j] != 0 }) {
		return nil // it would be encoded as missing, and so lie elsewhere
	}
	list := s.lists[query*s.length:][:s.length]
	if s.tiers != nil {
		return s.listed(list, s.tiers[query*s.length:][:s.length], k)
	}
	reached := s.reached[query*s.length/stage:][:s.length/stage]

	stages, taken, enough := s.takeEnough(list, k)
	if enough == 0 {
		return nil
	}
	simd.ScaledDistances(s.distances[:taken], s.x, s.rows[:taken], x, s.scales)
	var furthest neighbour
	found, distances := s.found[:enough], s.distances[:enough]
	for i, row := range s.rows[:enough] {
		found[i] = newNeighbour(distances[i], row)
		furthest = max(furthest, found[i])
	}

	last := stages
	measured := taken
	for last < len(reached) && s.shrink*reached[last-1] <= furthest.distance() {
		last++
	}
	taken = s.take(taken, list[stages*stage:last*stage])
	simd.ScaledDistances(s.distances[measured:taken], s.x, s.rows[measured:taken], x, s.scales)
	inside := enough
	for i := enough; i < taken; i++ {
		n := newNeighbour(s.distances[i], s.rows[i])
		s.found[inside] = n
		if n>>rowBits <= furthest>>rowBits {
			inside++
		}
	}
	near := s.sorted[:inside]
	sortInto(near, s.found[:inside])

	// If the list ran out first, the k nearest may still be well inside the radius.
	beyond := s.shrink * reached[last-1]
	if beyond <= furthest.distance() {
		weight := 0.0
		for _, n := range near {
			if n.distance() < beyond {
				weight += s.voters.w[n.row()]
			}
		}
		if weight < k {
			return nil
		}
	}
	return near
}

// listed is nearest for a list that is in order already. Tiers stand in for the distances.
func (s *shortlist) listed(list []int32, tiers []uint16, k float64) []neighbour {
	taken := 0
	weight := 0.0
	for rank, row := range list {
		if weight >= k && tiers[rank] != tiers[rank-1] {
			return s.found[:taken]
		}
		s.found[taken] = neighbour(tiers[rank])<<rowBits | neighbour(row) // wanted or not, which saves a branch
		taken += int(s.trained[row])
		weight += float64(s.trained[row]) * s.voters.w[row]
	}
	return nil
}

// takeEnough takes whole stages of a list. It returns their number, the training rows in
// them, and how many of those it takes to weigh k, which is 0 if the list runs out.
func (s *shortlist) takeEnough(list []int32, k float64) (stages, taken, enough int) {
	for weight := 0.0; weight < k; {
		if stages*stage == len(list) {
			return stages, taken, 0
		}
		taken = s.take(taken, list[stages*stage:][:stage])
		stages++
		if s.voters.equal {
			enough = min(taken, int(k))
			weight = float64(enough)
		}
		for ; enough < taken && weight < k; enough++ {
			weight += s.voters.w[s.rows[enough]]
		}
	}
	return stages, taken, enough
}

// take adds the candidates that are training rows to the so many already taken.
func (s *shortlist) take(taken int, candidates []int32) int {
	rows := s.rows
	trained := s.trained
	for _, row := range candidates {
		rows[taken] = int(row) // wanted or not, which saves a branch
		taken += int(trained[row])
	}
	return taken
}
