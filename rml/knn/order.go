package knn

import "slices"

// Sorting by comparison spends most of its time on branches that the processor guesses
// wrongly. These two do their work by arithmetic instead.

// choose returns what would be s[rank] if s were sorted, by Hoare's quickselect. It
// reorders s.
func choose(s []neighbour, rank int) neighbour {
	for {
		pivot, below := s[len(s)/2], 0
		s[len(s)/2], s = s[len(s)-1], s[:len(s)-1]
		for i, n := range s {
			s[i], s[below] = s[below], n
			below += int((n - pivot) >> 63) // 1 if n < pivot
		}
		switch {
		case rank < below:
			s = s[:below]
		case rank > below:
			s, rank = s[below:], rank-below-1
		default:
			return pivot
		}
	}
}

// sortInto sorts src into dst. It deals the neighbours into buckets by distance, which
// leaves each so near its place that insertion soon finishes the job.
func sortInto(dst, src []neighbour) {
	const buckets, few, crowded = 256, 12, 32
	if len(src) <= few {
		copy(dst, src)
		insertionSort(dst)
		return
	}
	least := slices.Min(src).distance()
	scale := (buckets - 1) / (slices.Max(src).distance() - least)
	// A scale that is not finite makes the buckets useless, but leaves them in range.
	bucket := func(n neighbour) uint8 { return uint8(int((n.distance() - least) * scale)) }

	var places [buckets]int32
	for _, n := range src {
		places[bucket(n)]++
	}
	var before, fullest int32
	for b, count := range &places {
		places[b], before, fullest = before, before+count, max(fullest, count)
	}
	for _, n := range src {
		b := bucket(n)
		dst[places[b]] = n
		places[b]++
	}
	if fullest > crowded {
		slices.Sort(dst)
	} else {
		insertionSort(dst)
	}
}

func insertionSort(s []neighbour) {
	for i, n := range s {
		for ; i > 0 && s[i-1] > n; i-- {
			s[i] = s[i-1]
		}
		s[i] = n
	}
}
