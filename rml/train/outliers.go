package train

import (
	"math"
	"slices"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/encode"
	"github.com/rml-notebooks/robustml/rml/loss"
)

// A bulk is the range of the labels that are not gross outliers.
type bulk struct{ low, high float64 }

func everyLabel() bulk { return bulk{math.Inf(-1), math.Inf(1)} }

func bulkOf(d *rml.Dataset) bulk {
	if d.Schema().Task() == rml.Classification {
		return everyLabel()
	}
	low, high := encode.Bulk(d.Labels(), d.Weights())
	return bulk{low, high}
}

// bulk returns the labels that set the scale. Plain least squares must fit every label,
// however far out, so it is scaled by them all.
func (l Learner) bulk(d *rml.Dataset) bulk {
	if _, plain := l.Loss.(loss.LeastSquares); plain && l.Weighting == nil {
		return everyLabel()
	}
	return bulkOf(d)
}

// mask returns a copy of some values, one for each row of d, with 0 for the gross outliers.
func (b bulk) mask(d *rml.Dataset, values []float64) []float64 {
	values = slices.Clone(values)
	for i := range values {
		if y := d.Label(i); y < b.low || y > b.high {
			values[i] = 0
		}
	}
	return values
}
