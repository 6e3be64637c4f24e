package moda

import (
	"fmt"
	"math"
	"slices"

	"github.com/rml-notebooks/robustml/rml/internal/cart"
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

func (s *State) binned() (*bins, bool) {
	return s.bins.get(s, func() (*bins, error) {
		width := len(s.Schema.Features)
		b := &bins{codes: make([]uint32, len(s.x)*width)}
		for j := range width {
			if err := s.ctx.Err(); err != nil {
				return nil, err
			}
			b.addColumn(s, j)
		}
		return b, nil
	})
}

func (b *bins) addColumn(s *State, j int) {
	c := column{first: len(b.lo), categorical: s.Schema.Features[j].Categorical()}
	most := s.options.Bins
	if c.categorical {
		most = Exact
	}
	binned := cart.QuantileBins(s.data, j, most)
	c.missing = c.first + len(binned.Low)
	c.gaps = slices.Contains(binned.Codes, uint32(len(binned.Low)))
	for i, code := range binned.Codes {
		b.codes[i*len(s.Schema.Features)+j] = uint32(c.first) + code
	}
	b.lo = append(append(b.lo, binned.Low...), math.NaN())
	b.hi = append(append(b.hi, binned.High...), math.NaN())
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
	for _, code := range b.codes[row*width : (row+1)*width] {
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
		s.Fail(fmt.Errorf("moda: %d rounds over %d possible stumps may need more than 2 GiB; lower Rounds or Bins",
			s.options.Rounds, len(b.cuts)))
	}
	return s.err == nil
}
