package rml

import "context"

// A CrossFitter is a learner that cross-validates as it fits, as one that tunes or stacks does. So
// it can say how good its model is without being fitted again for each fold.
type CrossFitter interface {
	Learner
	// CrossFit returns the model that Fit would, with what was learned on the way.
	CrossFit(ctx context.Context, d *Dataset) (*CrossFitted, error)
}

// CrossFitted is a model of all the training rows, with predictions that are fair to score on them.
type CrossFitted struct {
	Model Model
	// OutOfFold has a row for each row of [Dataset.Training]. The label of that row had no part in
	// the models that predict it, nor in any choice among them.
	OutOfFold *Predictions
	// Method names the method, with any setting that was chosen.
	Method string
}
