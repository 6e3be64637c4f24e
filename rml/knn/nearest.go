package knn

import (
	"cmp"
	"math"
	"slices"
)

type neighbour struct {
	distance uint64 // see rounded
	row      int
}

// nearest returns the training rows nearest to query, in order, until their weight
// reaches k. It reuses the memory of near.
//
// Candidates gather in a list, which is sorted and cut back whenever it has
// doubled. After the first cut, most rows are too far to enter it.
func (m *Model) nearest(near []neighbour, query []float64) []neighbour {
	near = near[:0]
	bound, full := uint64(math.MaxUint64), 2*int(min(m.k, float64(len(m.y))))+8
	for row := range m.y {
		distance := rounded(squaredDistance(query, m.x[row*len(query):]))
		if distance >= bound {
			continue
		}
		if near = append(near, neighbour{distance, row}); len(near) >= full {
			near, bound = m.cut(near)
			full = max(full, 2*len(near))
		}
	}
	near, _ = m.cut(near)
	return near
}

// cut sorts the candidates and drops those beyond a weight of k. It returns the
// distance that a later row must beat.
func (m *Model) cut(near []neighbour) (kept []neighbour, bound uint64) {
	slices.SortFunc(near, func(a, b neighbour) int {
		if a.distance != b.distance {
			return cmp.Compare(a.distance, b.distance)
		}
		return a.row - b.row
	})
	weight := 0.0
	for i, n := range near {
		if weight += m.w[n.row]; weight >= m.k {
			return near[:i+1], n.distance
		}
	}
	return near, math.MaxUint64
}

// squaredDistance compares a with the start of b.
func squaredDistance(a, b []float64) float64 {
	b = b[:len(a)]
	sum := 0.0
	for j, v := range a {
		sum += (v - b[j]) * (v - b[j])
	}
	return sum
}

// rounded returns an integer that orders distances to 32 bits of precision, so
// that rows which are equally near stay tied after scaling has rounded them.
func rounded(distance float64) uint64 { return (math.Float64bits(distance) + 1<<19) >> 20 }
