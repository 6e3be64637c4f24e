package rml

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/rml-notebooks/robustml/rml/internal/ints"
)

// A table holds the feature values that a data set shares with its subsets.
type table struct {
	x        []float64 // row after row
	ids      []int     // each row's place in the source of the data
	source   int       // how many rows the source had
	rankings []ranking // one for each feature
	warned   sync.Once // of small weights
}

// A ranking numbers the distinct values of a feature in increasing order.
type ranking struct {
	once   sync.Once
	values []float64
	ranks  []uint32 // by row
}

func newTable(rows, features int) *table {
	return tableOf(make([]float64, rows*features), rows, features)
}

func tableOf(x []float64, rows, features int) *table {
	return &table{x: x, ids: ints.UpTo(rows), source: rows, rankings: make([]ranking, features)}
}

func (t *table) row(i int) []float64 {
	width := len(t.rankings)
	return t.x[i*width : (i+1)*width : (i+1)*width]
}

// Ranks returns values of a feature, distinct and rising, and for each row the index of
// its own. A missing value has the index len(values). The feature is sorted once for d and
// all its subsets, so the values may include some that no row of d has. The caller must
// not change them.
func (d *Dataset) Ranks(feature int) (values []float64, ranks []uint32) {
	r := &d.table.rankings[feature]
	r.once.Do(func() { r.values, r.ranks = d.table.rank(feature) })
	return r.values, ints.Pick(r.ranks, d.rows)
}

// Order returns the rows of d in increasing order of a feature, with missing
// values last and ties in row order. After the first call for a feature, on d or any
// of its subsets, it takes linear time.
func (d *Dataset) Order(feature int) []int {
	values, ranks := d.Ranks(feature)
	next := make([]int32, len(values)+2) // a counting sort: the next free place for each rank
	for _, rank := range ranks {
		next[rank+1]++
	}
	for rank := range values {
		next[rank+1] += next[rank]
	}
	order := make([]int, len(ranks))
	for i, rank := range ranks {
		order[next[rank]] = i
		next[rank]++
	}
	return order
}

func (t *table) rank(feature int) (values []float64, ranks []uint32) {
	cells := make([]cell, len(t.ids))
	for row := range cells {
		cells[row] = cell{sortable(t.row(row)[feature]), uint32(row)}
	}
	cells, ranks = radixSort(cells), make([]uint32, len(cells))
	rank := uint32(0)
	for at, c := range cells {
		if at == 0 || c.key != cells[at-1].key {
			rank = uint32(len(values))
			if c.key != sortable(math.NaN()) {
				values = append(values, unsortable(c.key))
			}
		}
		ranks[c.row] = rank
	}
	return slices.Clip(values), ranks
}

// A cell is a value to be sorted, and its row.
type cell struct {
	key uint64
	row uint32
}

const signBit = 1 << 63

// sortable maps numbers to whole numbers in the same order, with NaN last.
func sortable(v float64) uint64 {
	switch {
	case math.IsNaN(v):
		return signBit | math.Float64bits(math.Inf(1))
	case v < 0:
		return -math.Float64bits(v)
	}
	return signBit | math.Float64bits(v) // the same for 0 and −0
}

// unsortable is the inverse of sortable, for a number.
func unsortable(key uint64) float64 {
	if key&signBit == 0 {
		return math.Float64frombits(-key)
	}
	return math.Float64frombits(key &^ signBit)
}

// radixBytes is how many of the keys' leading bytes are sorted by counting. Few numbers agree
// in so many unless they are equal.
const radixBytes = 4

// radixSort sorts by each leading byte of the keys in turn, from the lowest, and then sorts any
// runs that agree in those. It skips the bytes that never differ, which for whole numbers is
// most of them.
func radixSort(cells []cell) []cell {
	var differ uint64
	for _, c := range cells {
		differ |= c.key ^ cells[0].key
	}
	sorted := make([]cell, len(cells))
	lowest := max(0, bits.Len64(differ)-8*radixBytes)
	for shift := lowest; shift < 64; shift += 8 {
		if byte(differ>>shift) == 0 {
			continue
		}
		var next [256]int
		for _, c := range cells {
			next[byte(c.key>>shift)]++
		}
		place := 0
		for digit, count := range next {
			next[digit], place = place, place+count
		}
		for _, c := range cells {
			digit := byte(c.key >> shift)
			sorted[next[digit]] = c
			next[digit]++
		}
		cells, sorted = sorted, cells
	}
	for from, to := 0, 1; from < len(cells); to++ {
		if to < len(cells) && cells[to].key>>lowest == cells[from].key>>lowest {
			continue
		}
		if to > from+1 {
			slices.SortFunc(cells[from:to], func(a, b cell) int { return cmp.Compare(a.key, b.key) })
		}
		from = to
	}
	return cells
}
