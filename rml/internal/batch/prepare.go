package batch

import (
	"context"

	"gonum.org/v1/gonum/mat"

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
	Steps []Step
	// Nodes has, for trees, the node of the deepest one that each scored row ends in.
	Nodes []int32
}

// A Step is what one model predicts.
type Step struct {
	// Values has the outputs for each scored row in turn, or for each leaf of a tree.
	Values []float64
	// Leaves has, for a tree, the leaf that each of [OutOfFold.Nodes] falls in.
	Leaves []int32
	// Complexity is the model's, or NaN.
	Complexity float64
}

// Size returns about how many numbers o holds.
func (o *OutOfFold) Size() int {
	size := len(o.Nodes)
	for _, step := range o.Steps {
		size += len(step.Values) + len(step.Leaves)
	}
	return size
}

// Values returns the rows of p one after another. It copies them only if they do not lie so.
func Values(p *rml.Predictions) []float64 {
	raw := p.Values.RawMatrix()
	if raw.Stride != raw.Cols {
		raw = mat.DenseCopyOf(p.Values).RawMatrix()
	}
	return raw.Data[:raw.Rows*raw.Cols]
}
