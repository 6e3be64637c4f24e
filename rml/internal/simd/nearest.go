package simd

import (
	"math"
	"slices"
)

// A Neighbour is a row of a matrix, and its squared distance from a query.
type Neighbour struct {
	Row             int
	SquaredDistance float64
}

// Nearest returns the k rows of x that are nearest to one query, and any that tie with the last,
// in the order of x. It passes over the rows that skip names, unless that is nil.
//
// It needs no preparation. Package knn's search is far quicker for many queries at once, but it
// rounds the distances, and keeps a second copy of the rows.
func Nearest(x Matrix, query []float64, k int, skip func(row int) bool) []Neighbour {
	const tie = 1e-10 // the share by which rounding may part equal distances
	need(x.cols == len(query) && x.across == 1 && k > 0)
	var (
		found []Neighbour
		least []float64 // the k least distances so far, in order
	)
	reach := math.Inf(1)
	for row := range x.rows {
		distance := 0.0
		for j, v := range x.data[row*x.down:][:len(query)] {
			distance += (v - query[j]) * (v - query[j])
		}
		if distance > reach || skip != nil && skip(row) {
			continue
		}
		found = append(found, Neighbour{row, distance})
		at, _ := slices.BinarySearch(least, distance)
		least = slices.Insert(least, at, distance)
		if len(least) >= k {
			least = least[:k]
			reach = least[k-1] * (1 + tie)
		}
	}
	return slices.DeleteFunc(found, func(n Neighbour) bool { return !(n.SquaredDistance <= reach) })
}
