// Package prepared lets a ladder do once, for a whole table, the work that every
// replicate of a sweep would repeat.
//
// It is a short cut and nothing more. A replicate says what the ladder's Fit and Predict
// would, up to rounding, so it learns nothing from the rows that it is not trained on.
package prepared

import (
	"context"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// A Ladder is an [rml.Ladder] that can prepare.
type Ladder interface {
	// Prepare returns nil if it has no short cut for these rows, or is cancelled. It
	// leaves every error to the ladder's Fit.
	Prepare(ctx context.Context, d *rml.Dataset, plan Plan) Table
}

// A Plan describes the whole sweep, so that every shard of it prepares alike.
type Plan struct {
	Rounds   int     // how often each row is scored
	Fraction float64 // the share of the rows in a training set
	Workers  int     // how many goroutines may prepare
}

// A Table is a data set that a ladder has prepared. It is safe for concurrent use.
type Table interface {
	// Fit trains on some rows, all of positive weight, to predict others. Both lists
	// rise, and it keeps only the second. It returns nil where the short cut is not
	// safe, or is cancelled, and the ladder must then be fitted as usual.
	Fit(ctx context.Context, train, scored []int) *Forecast
}

// A Forecast is what the models of one training set say.
type Forecast struct {
	// Complexity is that of each step's model.
	Complexity []float64
	// Size is about how many numbers it keeps.
	Size int
	// Predict fills each row of dst for one of the scored rows, from the first'th on.
	// It writes each step's first output, then each step's second, and so on: a bundle,
	// in the terms of package simd. The width of dst is [simd.Padded].
	Predict func(dst simd.Matrix, first int)
}
