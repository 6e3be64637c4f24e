package cart

import (
	"math"
	"slices"
)

// A bin is a run of consecutive ranks of one feature. Each level of a category has a bin
// to itself, and so have the missing values and any value that is common.
type bin struct {
	first, last uint32    // ranks
	rows        []int32   // in order of rank
	weights     []float64 // by class: its cells of the histogram
	ceiling     float64   // no threshold in the bin, or at either end, gains more
}

// A histogram holds the weight of each class in each bin of each feature.
type histogram struct {
	bins    [][]bin // by feature
	fullest []int   // by feature
	cells   []float64
	// cellsOf[ends[i]:ends[i+1]] are the cells that row i adds to. Those of a feature's fullest
	// bin are left out, and found by subtraction. That is most of a sparse table.
	cellsOf []uint32
	ends    []int
}

func newHistogram(t *Table) *histogram {
	n, size := len(t.labels), 0
	h := &histogram{ends: make([]int, n+1)}
	for feature := range t.columns {
		bins, fullest := t.columns[feature].bins(), 0
		for b := range bins {
			if len(bins[b].rows) > len(bins[fullest].rows) {
				fullest = b
			}
		}
		for _, row := range bins[fullest].rows {
			h.ends[row+1]--
		}
		h.bins, h.fullest, size = append(h.bins, bins), append(h.fullest, fullest), size+len(bins)*t.classes
	}
	for row := range n {
		h.ends[row+1] += h.ends[row] + len(t.columns)
	}
	h.cells, h.cellsOf = make([]float64, size), make([]uint32, h.ends[n])
	next, cell := slices.Clone(h.ends), 0
	for feature, bins := range h.bins {
		for b := range bins {
			bins[b].weights = h.cells[cell : cell+t.classes]
			if b != h.fullest[feature] {
				for _, row := range bins[b].rows {
					h.cellsOf[next[row]] = uint32(cell + int(t.labels[row]))
					next[row]++
				}
			}
			cell += t.classes
		}
	}
	return h
}

// bins cuts the column into about √n bins of about √n rows.
func (c *column) bins() (bins []bin) {
	ends := make([]int32, len(c.values)+2) // a counting sort
	for _, rank := range c.ranks {
		ends[rank+1]++
	}
	for rank := range c.missing() {
		ends[rank+1] += ends[rank]
	}
	rows := make([]int32, len(c.ranks))
	for row, rank := range c.ranks {
		rows[ends[rank]] = int32(row)
		ends[rank]++
	}
	size, from := int32(math.Sqrt(float64(len(rows)))), int32(0)
	for first := uint32(0); int(from) < len(rows); {
		last := first
		for !c.categorical && last+1 < c.missing() && ends[last+1]-from <= size {
			last++
		}
		bins = append(bins, bin{first: first, last: last, rows: rows[from:ends[last]]})
		first, from = last+1, ends[last]
	}
	return bins
}

// fill sums the rows' weights, whose totals by class are given.
func (h *histogram) fill(weights, totals []float64) {
	cells := h.cells
	clear(cells)
	for row, w := range weights {
		for _, cell := range h.cellsOf[h.ends[row]:h.ends[row+1]] {
			cells[cell] += w
		}
	}
	for feature, bins := range h.bins {
		for class, rest := range totals {
			for b := range bins {
				rest -= bins[b].weights[class]
			}
			bins[h.fullest[feature]].weights[class] = max(rest, 0)
		}
	}
}
