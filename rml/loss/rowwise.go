package loss

import (
	"errors"
	"fmt"

	"github.com/rml-notebooks/robustml/rml"
)

// A Row is what a [Rowwise] loss knows of one training row, just before a step. The loss must
// not change the slices, and must copy any that it keeps past the step.
type Row struct {
	// Index is the row's place among the rows of this fit, from 0. ID is its place in
	// the table that they came from.
	Index, ID int
	// Features and Label are as in rml.Dataset, and Copies is the row's weight there.
	Features []float64
	Label    float64
	Copies   float64

	// Scores are the model's, as [Objective.Eval] sees them. P is their softmax, with a
	// probability for each class of the schema. It is nil for regression.
	Scores, P []float64
	// Loss is the row's plain loss: −ln p, or half the squared residual.
	Loss float64
	// Peer is the same row as the other model sees it, if two are trained in step.
	Peer *Row

	// Epoch counts the epochs that are over.
	Epoch int
	// Progress runs from 0 in the first epoch of this loss to 1 in the last.
	Progress float64
}

// A Rowwise loss differs from row to row, or changes as training goes on. One may serve many
// fits at once, so it keeps no state itself: that belongs to the Rule of each fit. Its Eval is
// for rows that are not trained on, such as those held out for early stopping.
//
// [ByRow] and [Stateful] make one from a function of your own.
type Rowwise interface {
	Objective
	// Start begins a fit to the rows of d. It follows Check.
	Start(d *rml.Dataset) (Rule, error)
}

// A Rule sets the loss of each row of a batch, for one step. The gradient passes through those
// losses, and not through anything that the rule read from the rows. A nil loss leaves its row
// out of the step, and the others share its weight.
//
// A fit shows the rule each row once an epoch, and never makes two calls at once.
type Rule func(losses []Objective, batch []Row) error

// A fixed loss is Rowwise only because it must know the classes, so a [ByRow] may return it.
type fixed interface {
	checkClasses(classes int) error
}

// same returns the rule that gives every row one loss.
func same(o Objective) Rule {
	return func(losses []Objective, _ []Row) error {
		for i := range losses {
			losses[i] = o
		}
		return nil
	}
}

// ByRow is a loss that chooses each row's loss by itself, as a [Rule] does. Fits may call it at
// the same time, so it must not change any variable outside it; for that, use [Stateful].
type ByRow func(Row) Objective

// Check implements [Objective].
func (f ByRow) Check(bool) error {
	if f == nil {
		return errors.New("loss: the function is nil; give one that returns a row's loss")
	}
	return nil
}

// Eval implements [Objective]. With no row to go by, it is [CrossEntropy] or [LeastSquares].
func (ByRow) Eval(gradient, scores []float64, label float64) float64 {
	if len(scores) == 1 {
		return LeastSquares{}.Eval(gradient, scores, label)
	}
	return CrossEntropy{}.Eval(gradient, scores, label)
}

// Start implements [Rowwise]. Its rule checks each loss that f returns.
func (f ByRow) Start(*rml.Dataset) (Rule, error) {
	return func(losses []Objective, batch []Row) error {
		for i, r := range batch {
			losses[i] = f(r)
			if err := checkChosen(losses[i], len(r.P)); err != nil {
				return fmt.Errorf("the loss of row %d: %w", r.ID, err)
			}
		}
		return nil
	}, f.Check(true)
}

func checkChosen(o Objective, classes int) error {
	switch o := o.(type) {
	case nil:
		return nil
	case fixed:
		if err := o.checkClasses(classes); err != nil {
			return err
		}
	case Rowwise:
		return fmt.Errorf("loss: a %T needs a whole fit, to choose losses by row itself; make it a learner's Loss", o)
	}
	return o.Check(classes > 0)
}

// Stateful is a loss with a memory. It is called at the start of each fit, with the numbers of
// rows and classes, and the variables that it declares belong to that fit alone.
type Stateful func(rows, classes int) ByRow

// Check implements [Objective].
func (s Stateful) Check(classes bool) error {
	if s == nil {
		return ByRow(nil).Check(classes)
	}
	return nil
}

// Eval implements [Objective], as [ByRow.Eval] does.
func (Stateful) Eval(gradient, scores []float64, label float64) float64 {
	return ByRow(nil).Eval(gradient, scores, label)
}

// Start implements [Rowwise].
func (s Stateful) Start(d *rml.Dataset) (Rule, error) {
	if err := s.Check(true); err != nil {
		return nil, err
	}
	return s(d.Len(), classCount(d)).Start(d)
}

func classCount(d *rml.Dataset) int { return len(d.Schema().Classes) }
