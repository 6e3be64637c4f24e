package batch

import (
	"context"

	"github.com/rml-notebooks/robustml/rml"
)

// A Preparer is an [rml.Ladder] that can do once, for a whole table, work that every
// replicate would repeat. It is a short cut and nothing more: a replicate says what the ladder's
// Fit and Predict would, up to rounding, so it learns nothing from the rows that it leaves out.
type Preparer interface {
	// Prepare returns nil if it has no short cut for these rows, or is cancelled. It
	// leaves every error to the ladder's Fit.
	Prepare(ctx context.Context, d *rml.Dataset, plan Plan) PreparedFit
}

// A Plan describes the whole sweep, so that every shard of it prepares alike.
type Plan struct {
	Rounds   int     // how often each row is scored
	Fraction float64 // the share of the rows in a training set
	Workers  int     // how many goroutines may prepare
}

// A PreparedFit trains on some rows of a prepared table, all of positive weight, and predicts
// others. Both lists rise. It returns nil where the short cut is not safe, or is cancelled,
// and the ladder must then be fitted as usual. It is safe for concurrent use.
type PreparedFit func(ctx context.Context, train, scored []int) *OutOfFold

// OutOfFold is what the models of one training set predict for the rows that it leaves out.
type OutOfFold struct {
	// Values has the predictions by scored row, step and output. For trees it is by leaf and not
	// by row, and Leaves has the leaf of each scored row.
	Values []float64
	Leaves []int32
	// Complexity is that of each step's model, or NaN.
	Complexity []float64
}

// Interleave returns the predictions of some steps by row, step and output.
func Interleave(steps ...*rml.Predictions) []float64 {
	rows, outputs := steps[0].Values.Dims()
	width := len(steps) * outputs
	values := make([]float64, rows*width)
	for first := 0; first < rows; first += BlockRows { // which stay in the cache for all the steps
		end := min(first+BlockRows, rows)
		for step, p := range steps {
			from := p.Values.RawMatrix()
			for k := range outputs {
				for i := first; i < end; i++ {
					values[i*width+step*outputs+k] = from.Data[i*from.Stride+k]
				}
			}
		}
	}
	return values
}
