package moda

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/rml-notebooks/robustml/rml/internal/encode"
)

// bins groups the values of each feature, so that the search for a stump reads a
// histogram and not the rows. The bins of all the features are numbered in one run.
type bins struct {
	columns []column
	codes   []uint32  // the bin of each row and feature
	lo, hi  []float64 // the least and the greatest value in each bin
	cuts    []cut     // every stump, in order of feature and threshold
}

// A column has the bins from first up to missing, which is for its missing values.
type column struct {
	first, missing int
	categorical    bool
	gaps           bool // some value is missing
}

// A cut sends left the bins of a number up to this one, or this bin of a category.
type cut struct {
	feature, bin int32
	missingLeft  bool
}

type cell struct {
	value float64
	row   int
}

func (s *State) binned() (*bins, bool) {
	return s.bins.get(s, func() (*bins, error) {
		width := len(s.Schema.Features)
		b := &bins{codes: make([]uint32, len(s.x)*width)}
		cells := make([]cell, len(s.x))
		for j := range width {
			if err := s.ctx.Err(); err != nil {
				return nil, err
			}
			b.addColumn(s, j, cells[:0])
		}
		return b, nil
	})
}

func (b *bins) addColumn(s *State, j int, known []cell) {
	width := len(s.Schema.Features)
	c := column{first: len(b.lo), categorical: s.Schema.Features[j].Categorical()}
	var total float64
	for i, x := range s.x {
		if !math.IsNaN(x[j]) {
			known, total = append(known, cell{x[j], i}), total+s.data.Weight(i)
		}
	}
	slices.SortFunc(known, func(a, b cell) int { return cmp.Compare(a.value, b.value) })
	distinct := 0
	for n := range known {
		if n == 0 || known[n].value != known[n-1].value {
			distinct++
		}
	}
	// A bin closes once it has its share of the weight that is left, so a very
	// common value does not use up the bins of the others.
	each, left, filled := c.categorical || distinct <= s.options.Bins, s.options.Bins, 0.0
	for n, e := range known {
		if n == 0 {
			b.lo, b.hi = append(b.lo, e.value), append(b.hi, e.value)
		} else if e.value != known[n-1].value && (each || left > 1 && filled*float64(left) >= total) {
			b.lo, b.hi = append(b.lo, e.value), append(b.hi, e.value)
			total, left, filled = total-filled, left-1, 0
		}
		bin := len(b.lo) - 1
		b.hi[bin], b.codes[e.row*width+j], filled = e.value, uint32(bin), filled+s.data.Weight(e.row)
	}
	c.missing, c.gaps = len(b.lo), len(known) < len(s.x)
	b.lo, b.hi = append(b.lo, math.NaN()), append(b.hi, math.NaN())
	for i := 0; c.gaps && i < len(s.x); i++ {
		if math.IsNaN(s.x[i][j]) {
			b.codes[i*width+j] = uint32(c.missing)
		}
	}
	b.columns = append(b.columns, c)

	// The order of the cuts is that of lefts.
	for bin := c.first; bin < c.missing; bin++ {
		b.cuts = append(b.cuts, cut{int32(j), int32(bin), false})
	}
	switch {
	case c.gaps && c.categorical:
		b.cuts = append(b.cuts, cut{int32(j), int32(c.missing), true})
	case c.gaps:
		for bin := c.first; bin < c.missing; bin++ {
			b.cuts = append(b.cuts, cut{int32(j), int32(bin), true})
		}
	}
}

// add adds v to the bins of one row in a histogram.
func (b *bins) add(histogram []float64, row int, v float64) {
	width := len(b.columns)
	codes := b.codes[row*width : (row+1)*width]
	for ; len(codes) >= 4; codes = codes[4:] { // unrolled, as most of the time goes here
		histogram[codes[0]] += v
		histogram[codes[1]] += v
		histogram[codes[2]] += v
		histogram[codes[3]] += v
	}
	for _, code := range codes {
		histogram[code] += v
	}
}

// fill sets a histogram to the sums of the values of some rows.
func (b *bins) fill(histogram []float64, rows []int, values []float64) {
	clear(histogram)
	for _, i := range rows {
		b.add(histogram, i, values[i])
	}
}

// lefts sets dst to the sum of a histogram on the left of each cut, and returns the
// sum on both sides.
func (b *bins) lefts(dst, histogram []float64) (total float64) {
	for _, c := range b.columns {
		known, missing := histogram[c.first:c.missing], histogram[c.missing]
		left, sum := dst[:len(known)], 0.0
		for n, v := range known {
			sum += v
			left[n] = sum
		}
		dst, total = dst[len(known):], sum+missing
		if c.categorical {
			copy(left, known)
		}
		switch {
		case c.gaps && c.categorical:
			dst[0], dst = missing, dst[1:]
		case c.gaps:
			for n, v := range left {
				dst[n] = v + missing
			}
			dst = dst[len(known):]
		}
	}
	return total
}

// room reports whether this many histograms may be kept. If not, it fails the run.
func (b *bins) room(s *State, histograms int) bool {
	if histograms*len(b.cuts) > encode.MaxCells {
		s.Fail(fmt.Errorf("moda: %d rounds over %d possible stumps may need more than 2 GiB; lower Rounds or Bins", s.options.Rounds, len(b.cuts)))
	}
	return s.err == nil
}
