package knn

import (
	"math"
	"slices"
)

// sortInto sorts src into dst. It deals the neighbours into buckets by distance, which
// leaves each so near its place that insertion soon finishes the job. Sorting by
// comparison would spend most of its time on branches that are hard to predict.
func sortInto(dst, src []neighbour) {
	const (
		few     = 12 // neighbours, which insertion sorts as quickly as they could be dealt
		crowded = 32 // neighbours in one bucket, which insertion would be slow to sort
	)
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
	least := nearest.distance()
	buckets := min(len(src), 256)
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
		places[b] = before
		before += count
		fullest = max(fullest, count)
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
	insertionSort(dst)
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
