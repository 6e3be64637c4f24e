package rml

import (
	"cmp"
	"math"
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
}

// A ranking numbers the distinct values of a feature in increasing order.
type ranking struct {
	once     sync.Once
	ranks    []int32 // by row; missing values share the last rank
	distinct int
}

func newTable(rows, features int) *table {
	return &table{x: make([]float64, rows*features), ids: ints.UpTo(rows), source: rows, rankings: make([]ranking, features)}
}

func (t *table) row(i int) []float64 {
	width := len(t.rankings)
	return t.x[i*width : (i+1)*width : (i+1)*width]
}

// ranking sorts a feature the first time that it is asked for.
func (t *table) ranking(feature int) *ranking {
	r := &t.rankings[feature]
	r.once.Do(func() {
		values := make([]float64, len(t.ids))
		for i := range values {
			if values[i] = t.row(i)[feature]; math.IsNaN(values[i]) {
				values[i] = math.Inf(1)
			}
		}
		order := ints.UpTo(len(values))
		slices.SortFunc(order, func(a, b int) int { return cmp.Compare(values[a], values[b]) })
		r.ranks = make([]int32, len(order))
		for at, i := range order {
			if at == 0 || values[i] != values[order[at-1]] {
				r.distinct++
			}
			r.ranks[i] = int32(r.distinct - 1)
		}
	})
	return r
}

// Order returns the rows of d in increasing order of a feature, with missing
// values last and ties in row order. The feature is sorted once for d and all
// its subsets; after that, a call takes linear time.
func (d *Dataset) Order(feature int) []int {
	r := d.table.ranking(feature)
	next := make([]int32, r.distinct+1) // a counting sort: the next free place for each rank
	for _, row := range d.rows {
		next[r.ranks[row]+1]++
	}
	for rank := range r.distinct {
		next[rank+1] += next[rank]
	}
	order := make([]int, len(d.rows))
	for i, row := range d.rows {
		order[next[r.ranks[row]]] = i
		next[r.ranks[row]]++
	}
	return order
}

// pick returns the given elements of s, or nil if s is nil.
func pick[T any](s []T, at []int) []T {
	if s == nil {
		return nil
	}
	picked := make([]T, len(at))
	for i, j := range at {
		picked[i] = s[j]
	}
	return picked
}
