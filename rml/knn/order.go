package knn

import (
	"math"
	"slices"
)

// sortInto sorts src into dst. It deals the neighbours into buckets by distance, which
// leaves each so near its place that insertion soon finishes the job. Sorting by
// comparison would spend most of its time on branches that are hard to predict.
func sortInto(dst, src []neighbour) {
	const few, crowded = 12, 32
	if len(src) <= few {
		copy(dst, src)
		insertionSort(dst)
		return
	}
	nearest, furthest := src[0], src[0]
	for _, n := range src {
		nearest, furthest = min(nearest, n), max(furthest, n)
	}
	// Far rows outnumber near ones, so their buckets are narrower. A scale that is not
	// finite makes the buckets useless, but leaves them in range.
	least, buckets := nearest.distance(), min(len(src), 256)
	scale := math.Sqrt(float64(buckets-1)) / (furthest.distance() - least)
	bucket := func(n neighbour) uint8 {
		t := (n.distance() - least) * scale
		return min(uint8(int(t*t)), uint8(buckets-1))
	}

	var places [256]int32
	for _, n := range src {
		places[bucket(n)]++
	}
	var before, fullest int32
	for b, count := range places[:buckets] {
		places[b], before, fullest = before, before+count, max(fullest, count)
	}
	for _, n := range src {
		b := bucket(n)
		dst[places[b]] = n
		places[b]++
	}
	if fullest > crowded {
		slices.Sort(dst)
		return
	}
	for range 3 {
		bubble(dst)
	}
	insertionSort(dst)
}

// sortNearlySorted sorts neighbours that may be near their places already. It returns s
// or spare, whichever has the result.
func sortNearlySorted(s, spare []neighbour) []neighbour {
	// Far rows lie closest together, so they are the likeliest to be out of order.
	last, falls := s[max(0, len(s)-24):], 0
	for i := 3; i < len(last); i++ {
		if last[i-3] > last[i] {
			falls++
		}
	}
	if falls > 5 {
		sortInto(spare, s)
		return spare
	}
	for range min(1+falls, 4) {
		bubble(s)
	}
	insertionSort(s)
	return s
}

// bubble is one pass of bubble sort, which needs no branch.
func bubble(s []neighbour) {
	carried := s[0]
	for i, n := range s[1:] {
		s[i], carried = min(carried, n), max(carried, n)
	}
	s[len(s)-1] = carried
}

func insertionSort(s []neighbour) {
	var greatest neighbour
	for i, n := range s {
		if n >= greatest {
			greatest = n
			continue
		}
		for ; i > 0 && s[i-1] > n; i-- {
			s[i] = s[i-1]
		}
		s[i] = n
	}
}
