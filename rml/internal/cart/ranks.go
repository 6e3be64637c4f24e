package cart

import (
	"slices"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/limit"
)

// Ranks is [rml.Dataset.Ranks], except that values which differ only by rounding share a
// rank, and the least stands for them all. So no threshold falls between them.
func Ranks(d *rml.Dataset, feature int) (values []float64, ranks []uint32) {
	values, ranks = d.Ranks(feature)
	first := 1
	for first < len(values) && !limit.Blurred(values[first-1], values[first]) {
		first++
	}
	if first >= len(values) {
		return values, ranks
	}

	var kept []float64
	merged := make([]uint32, 0, len(values)+1) // by old rank
	for from := 0; from < len(values); {
		to := from + 1
		for to < len(values) && limit.Blurred(values[to-1], values[to]) {
			to++
		}
		// A run of close values whose ends are far apart is a finely measured quantity.
		blurred := limit.Blurred(values[from], values[to-1])
		for at, v := range values[from:to] {
			if at == 0 || !blurred {
				kept = append(kept, v)
			}
			merged = append(merged, uint32(len(kept)-1))
		}
		from = to
	}
	merged = append(merged, uint32(len(kept))) // for the missing values
	for row, rank := range ranks {
		ranks[row] = merged[rank]
	}
	return slices.Clip(kept), ranks
}
