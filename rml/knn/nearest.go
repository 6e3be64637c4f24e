package knn

import (
	"math"
	"slices"
)

// A neighbour packs a distance above a row's number, so that neighbours sort as plain
// integers: nearest first, and then earliest. That rounds the distance to 24 bits, so
// rows which are equally near also stay tied after scaling has blurred them.
type neighbour uint64

const rowBits = 28 // enough for encode.MaxCells

func newNeighbour(distance float64, row int) neighbour {
	return neighbour((math.Float64bits(distance)+1<<(rowBits-1))>>rowBits<<rowBits) | neighbour(row)
}

func (n neighbour) row() int { return int(n & (1<<rowBits - 1)) }

// nearest returns the training rows nearest to query, in order, until their weight
// reaches k. It reuses the memory of near.
//
// Candidates gather in a list, which is sorted and cut back whenever it has
// doubled. After the first cut, most rows are too far to enter it.
func (m *Model) nearest(near []neighbour, query []float64, k float64) []neighbour {
	near = near[:0]
	bound, full := neighbour(math.MaxUint64), 2*int(min(k, float64(len(m.y))))+8
	for row := range m.y {
		n := newNeighbour(squaredDistance(query, m.x[row*len(query):]), row)
		if n > bound {
			continue
		}
		if near = append(near, n); len(near) >= full {
			near, bound = m.cut(near, k)
			full = max(full, 2*len(near))
		}
	}
	near, _ = m.cut(near, k)
	return near
}

// cut sorts the candidates and drops those beyond a weight of k. It returns the one
// that a later row must beat.
func (m *Model) cut(near []neighbour, k float64) (kept []neighbour, bound neighbour) {
	slices.Sort(near)
	weight := 0.0
	for i, n := range near {
		if weight += m.w[n.row()]; weight >= k {
			return near[:i+1], n
		}
	}
	return near, math.MaxUint64
}

// squaredDistance compares a with the start of b. Two sums keep the processor busy.
func squaredDistance(a, b []float64) float64 {
	b = b[:len(a)]
	var even, odd float64
	for j := 1; j < len(a); j += 2 {
		p, q := a[j-1]-b[j-1], a[j]-b[j]
		even, odd = even+p*p, odd+q*q
	}
	if j := len(a) - 1; j%2 == 0 {
		even += (a[j] - b[j]) * (a[j] - b[j])
	}
	return even + odd
}
