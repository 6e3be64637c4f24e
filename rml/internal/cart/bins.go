package cart

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
)

// A bin is a run of consecutive ranks of one feature. Each level of a category has a bin
// to itself, and so have the missing values and any value that is common.
type bin struct {
	first, last uint32    // ranks
	rows        []int     // in order of rank
	weights     []float64 // by class: its cells of the histogram
	ceiling     float64   // no threshold in the bin, or at either end, gains more
}

// cut divides a feature into bins of about √n/2 rows. Chance alone moves the sums of
// n rows by √n, so a bin's ceiling is close to its gains.
func cut(c *column, order []int) (bins []bin) {
	size := int(math.Sqrt(float64(len(order))) / 2)
	for from := 0; from < len(order); {
		rank, to := c.ranks[order[from]], from+1
		for to < len(order) && c.ranks[order[to]] == rank {
			to++
		}
		if last := len(bins) - 1; last >= 0 && !c.categorical && rank != c.missing() && len(bins[last].rows)+to-from <= size {
			bins[last].last, bins[last].rows = rank, order[from-len(bins[last].rows):to]
		} else {
			bins = append(bins, bin{first: rank, last: rank, rows: order[from:to]})
		}
		from = to
	}
	return bins
}

// A histogram holds the weight of each class in each bin of each feature.
type histogram struct {
	bins    [][]bin   // by feature
	totals  []float64 // by class: the first cells
	cells   []float64
	fullest []int // by feature

	// Each row adds to its class's total, and to a cell of each feature. A feature's fullest
	// bin is left out and found by subtraction, which spares most of a sparse table.
	entries []entry // shortest first, so that the processor can guess their lengths
	cellsOf []uint32

	last    []float64 // the weights now in the cells
	changes []change
}

// An entry is a row, and the stretch of cellsOf that is its own.
type entry struct {
	from       int
	row, cells int32
}

type change struct {
	entry
	by float64
}

// rounding is the most by which two ways of multiplying a weight can differ.
const rounding = 0x1p-50

func newHistogram(t *Table, d *rml.Dataset) *histogram {
	h := &histogram{entries: make([]entry, d.Len()), last: make([]float64, d.Len()), changes: make([]change, d.Len())}
	for row := range h.entries {
		h.entries[row] = entry{row: int32(row), cells: int32(1 + len(t.columns))}
	}
	size := t.classes
	for feature := range t.columns {
		bins, fullest := cut(&t.columns[feature], d.Order(feature)), 0
		for b := range bins {
			if len(bins[b].rows) > len(bins[fullest].rows) {
				fullest = b
			}
		}
		for _, row := range bins[fullest].rows {
			h.entries[row].cells--
		}
		h.bins, h.fullest, size = append(h.bins, bins), append(h.fullest, fullest), size+len(bins)*t.classes
	}
	slices.SortFunc(h.entries, func(a, b entry) int { return int(cmp.Or(a.cells-b.cells, a.row-b.row)) })
	next, end := make([]int, d.Len()), 0 // each row's next place in cellsOf
	for i, e := range h.entries {
		h.entries[i].from, next[e.row], end = end, end, end+int(e.cells)
	}

	h.cells, h.cellsOf = make([]float64, size), make([]uint32, end)
	cell := 0
	assign := func(rows []int) []float64 {
		for _, row := range rows {
			h.cellsOf[next[row]] = uint32(cell + int(t.labels[row]))
			next[row]++
		}
		cell += t.classes
		return h.cells[cell-t.classes : cell]
	}
	h.totals = assign(ints.UpTo(d.Len()))
	for feature, bins := range h.bins {
		for b := range bins {
			if b == h.fullest[feature] {
				bins[b].weights = assign(nil)
			} else {
				bins[b].weights = assign(bins[b].rows)
			}
		}
	}
	return h
}

// fill sums the rows' weights. A row whose weight is factor times its last is settled by
// scaling the cells, so only the others are visited.
func (h *histogram) fill(weights []float64, factor float64) {
	cells, changes, n := h.cells, h.changes, 0
	floats.Scale(factor, cells)
	for _, e := range h.entries {
		w := weights[e.row]
		changes[n] = change{e, w - factor*h.last[e.row]}
		n += bit(math.Abs(changes[n].by) > rounding*w)
	}
	copy(h.last, weights)
	for _, c := range changes[:n] {
		for _, cell := range h.cellsOf[c.from:][:c.cells] {
			cells[cell] += c.by
		}
	}
	for feature, bins := range h.bins {
		clear(bins[h.fullest[feature]].weights)
		for class, others := range h.totals {
			for b := range bins {
				others -= bins[b].weights[class]
			}
			bins[h.fullest[feature]].weights[class] = max(others, 0)
		}
	}
}
