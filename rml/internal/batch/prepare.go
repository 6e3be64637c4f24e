package batch

import (
	"context"

	"github.com/rml-notebooks/robustml/rml"
)

// This file has the two short cuts that a ladder may offer a sweep. Each gives what the
// ladder's Fit and Predict would, up to rounding.

// OutOfFold is what the models of one training set predict for the rows that it leaves out.
type OutOfFold struct {
	// Predictions has an entry for each step, with a row for each scored row, or else for
	// each leaf of that step's tree.
	Predictions []*rml.Predictions
	// Complexity is that of each step's model, or NaN.
	Complexity []float64

	// For trees, Nodes has the node of the deepest tree that each scored row ends in. Leaves
	// has, by step and node, the leaf that the node falls in at that step. Otherwise both are nil.
	Nodes  []int32
	Leaves [][]int32
}

// Row returns where the i'th scored row is in the predictions of a step.
func (o *OutOfFold) Row(step, i int) int {
	if o.Nodes == nil {
		return i
	}
	return int(o.Leaves[step][o.Nodes[i]])
}

// Size returns about how many numbers o holds.
func (o *OutOfFold) Size() int {
	size := len(o.Nodes)
	for _, p := range o.Predictions {
		size += len(p.Values.RawMatrix().Data)
	}
	for _, leaves := range o.Leaves {
		size += len(leaves)
	}
	return size
}

// A LeafPredictor is an [rml.Staged] that predicts once for each leaf, and not for each row.
type LeafPredictor interface {
	Steps() int
	PredictLeaves(ctx context.Context, d *rml.Dataset) (*OutOfFold, error)
}

// A Preparer is an [rml.Ladder] that can do once, for a whole table, work that every
// replicate would repeat. A replicate still learns nothing from the rows that it leaves out.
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
