package gbdt

import (
	"cmp"
	"math"
	"slices"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/cart"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
)

// A column is a feature with each value replaced by its bin.
type column struct {
	feature int
	bins    int     // not counting that of the missing values, which is the last
	codes   []uint8 // by row
	// A number has the threshold above each bin, and a category the level in each.
	thresholds []float64
	levels     []int
}

func binNumber(d *rml.Dataset, feature, most int) *column {
	b := cart.QuantileBins(d, feature, most)
	c := &column{feature: feature, bins: len(b.Low), codes: make([]uint8, d.Len())}
	for row, code := range b.Codes {
		c.codes[row] = uint8(code)
	}
	for bin := 1; bin < c.bins; bin++ {
		c.thresholds = append(c.thresholds, cart.Threshold(b.High[bin-1], b.Low[bin], 0.5))
	}
	c.thresholds = append(c.thresholds, math.MaxFloat64) // which parts the known values from the missing
	return c
}

func binCategory(d *rml.Dataset, feature, levels int) *column {
	values, weights := d.Column(feature), make([]float64, levels)
	for row, v := range values {
		if !math.IsNaN(v) {
			weights[int(v)] += d.Weight(row)
		}
	}
	c := &column{feature: feature, codes: make([]uint8, d.Len())}
	c.levels = slices.DeleteFunc(ints.UpTo(levels), func(level int) bool { return weights[level] == 0 })
	slices.SortStableFunc(c.levels, func(a, b int) int { return cmp.Compare(weights[b], weights[a]) })
	c.bins = min(len(c.levels), maxBins)
	c.levels = c.levels[:c.bins]

	codes := slices.Repeat([]uint8{uint8(c.bins)}, levels)
	for bin, level := range c.levels {
		codes[level] = uint8(bin)
	}
	for row, v := range values {
		c.codes[row] = uint8(c.bins)
		if !math.IsNaN(v) {
			c.codes[row] = codes[int(v)]
		}
	}
	return c
}

// varies reports whether the rows are in more than one bin.
func (c *column) varies() bool {
	return slices.ContainsFunc(c.codes, func(code uint8) bool { return code != c.codes[0] })
}
