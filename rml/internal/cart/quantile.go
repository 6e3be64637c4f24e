package cart

import (
	"github.com/rml-notebooks/robustml/rml"
)

// Bins divide the known values of a feature into rising ranges, so that the search for a
// split can read a histogram and not the rows.
type Bins struct {
	// Low and High have the least and the greatest value in each bin.
	Low, High []float64
	// Codes has each row's bin. That of a missing value is len(Low).
	Codes []uint32
}

// QuantileBins divides a feature into at most this many bins, of about equal weight. Equal
// values share a bin, and if there are few enough, each has its own. Every row must have a
// positive weight.
func QuantileBins(d *rml.Dataset, feature, most int) Bins {
	values, ranks := Ranks(d, feature)
	weights := make([]float64, len(values)+1) // by rank, and last that of the missing values
	for i, rank := range ranks {
		weights[rank] += d.Weight(i)
	}
	var distinct int
	var rest float64 // the weight that is not in a closed bin
	for _, w := range weights[:len(values)] {
		if w > 0 {
			distinct++
			rest += w
		}
	}

	var b Bins
	var filled float64 // the weight in the open bin
	codes := make([]uint32, len(weights))
	for rank, v := range values {
		if weights[rank] == 0 { // only rows outside d have it
			continue
		}
		// A bin closes once it has its share of the weight that is left, so a very
		// common value does not use up the bins of the others.
		unopened := most - len(b.Low)
		if len(b.Low) == 0 || distinct <= most || unopened > 0 && filled*float64(unopened+1) >= rest {
			b.Low, b.High = append(b.Low, v), append(b.High, v)
			rest -= filled
			filled = 0
		}
		bin := len(b.Low) - 1
		b.High[bin] = v
		codes[rank] = uint32(bin)
		filled += weights[rank]
	}
	codes[len(values)] = uint32(len(b.Low))
	b.Codes = make([]uint32, len(ranks))
	for i, rank := range ranks {
		b.Codes[i] = codes[rank]
	}
	return b
}
