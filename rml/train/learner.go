package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/batch"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/loss"
	"github.com/rml-notebooks/robustml/rml/weight"
)

// FullBatch is the [Learner.Batch] that takes one step an epoch, on all the rows.
const FullBatch = math.MaxInt

// Limits on the size of a run.
const (
	maxParameters = 1 << 24
	maxUnits      = 1 << 18 // in all the hidden layers together
	maxEpochs     = 1 << 24
)

// ErrDiverged is the error when the loss stops being finite, or passes a million times
// its first value.
var ErrDiverged = errors.New("training diverged")

// A Learner minimises, with Adam,
//
//	Σ wᵢ·ωᵢ·Loss(f(xᵢ + σᵢ), yᵢ) + ½·Penalty·‖W‖²
//
// where wᵢ is a row's weight in the data, ωᵢ comes from the Weighting and σᵢ from the
// Adversary. The zero value is plain logistic or least-squares regression.
//
// A label that is a number is standardised, so losses see residuals in standard
// deviations of the label. Under a Weighting, or any loss but least squares, gross outliers
// have no part in that mean and deviation, in the plain epochs at the start, or in early
// stopping. They are the labels whose distance from the median is over ten times its upper
// quartile, and ten times its median among the labels that differ at all. A row that the
// Weighting puts under the mean weight gets none while its residual is over 30 deviations.
//
// A class with no training row gets probability zero. Under a [loss.Rowwise] loss it has a
// score like any other, since a soft label or a correction may call for it.
type Learner struct {
	// Hidden has the width of each hidden layer of rectified units. With none, the
	// model is linear.
	Hidden []int

	// Loss is loss.CrossEntropy for classes and loss.LeastSquares for a number, by default.
	// One that is [loss.Rowwise] sees each batch before its step, and before the Adversary.
	Loss loss.Objective
	// Weighting weighs the rows before each epoch but the first, when there is no model
	// to judge them. Its weights are scaled to a mean of 1, so that they move attention
	// between rows and leave the penalty's share alone.
	Weighting weight.Scheme
	// Adversary perturbs each row before each step.
	Adversary Adversary
	// Warmup is how many of the epochs are plain training, before these three take over.
	Warmup int
	// Peer trains a second network in step with the first, on the same batches, from other first
	// weights. A row-wise Loss has a rule for each, and sees the other in [loss.Row.Peer]. The
	// model is the first. It needs Hidden layers, as two linear models would never differ.
	Peer bool
	// From is a model of this package to start from, which is not changed. Its layers and its
	// scaling of the features and the label are kept. The optimiser and the epochs start afresh.
	From rml.Model

	// Epochs is the number of passes over the rows. The default is 50.
	Epochs int
	// Batch is the number of rows in a step. The default is 32. A row is never split
	// between steps, so only under FullBatch is weight 2 exactly a repeated row.
	Batch int
	// Rate is Adam's step size. The default is 0.01.
	Rate float64
	// Anneal lowers the rate to zero along a half cosine, so that the run settles.
	Anneal bool
	// Penalty is the weight decay, as in linear.Logistic. It spares the intercepts. The
	// default is none.
	Penalty float64

	// Validation is the share of the rows to set aside for early stopping, which setting
	// either this or Patience turns on. The default is then 0.1.
	Validation float64
	// Patience is how many epochs may pass without a new least Loss on those rows before
	// the run ends, with the model of its best epoch. The default is 10.
	Patience int

	// Unscaled leaves the features in their own units.
	Unscaled bool
	// NoIntercept fixes the intercepts of the last layer at zero. For regression, that
	// is zero in the label's own units.
	NoIntercept bool
	// Seed chooses the first weights, the order of the rows and those held out.
	Seed uint64
}

// Fit returns a [*Model].
func (l Learner) Fit(ctx context.Context, d *rml.Dataset) (rml.Model, error) {
	r, err := l.start(d, false)
	if err != nil {
		return nil, err
	}
	models, err := r.train(ctx, []int{r.Epochs})
	if err != nil {
		return nil, err
	}
	return models[0], nil
}

// Record is Fit that also keeps what happened to each row in each epoch.
func (l Learner) Record(ctx context.Context, d *rml.Dataset) (*History, error) {
	r, err := l.start(d, true)
	if err != nil {
		return nil, err
	}
	models, err := r.train(ctx, []int{r.Epochs})
	if err != nil {
		return nil, err
	}
	r.history.Model = models[0].(*Model)
	return r.history, nil
}

// AtEpochs returns the ladder that is one run, read after each of these numbers of
// epochs. The largest takes the place of Epochs, so ramps and annealing span that.
func (l Learner) AtEpochs(epochs ...int) rml.Ladder {
	l.Hidden = slices.Clone(l.Hidden)
	return epochLadder{l, slices.Sorted(slices.Values(epochs))}
}

// Penalties returns the ladder that is l with each of the penalties, from the largest.
func (l Learner) Penalties(penalties ...float64) rml.Ladder {
	falling := slices.Sorted(slices.Values(penalties))
	slices.Reverse(falling)
	return rml.LadderOf("penalty", falling, func(penalty float64) rml.Learner {
		l.Penalty = penalty
		return l
	})
}

// Widths returns the ladder that is l with each of the widths in all its hidden layers,
// or in one if it has none.
func (l Learner) Widths(widths ...int) rml.Ladder {
	return rml.LadderOf("width", ints.Floats(slices.Sorted(slices.Values(widths))), func(width float64) rml.Learner {
		l.Hidden = slices.Repeat([]int{int(width)}, max(1, len(l.Hidden)))
		return l
	})
}

type epochLadder struct {
	learner Learner
	epochs  []int // rising
}

func (e epochLadder) Axis() rml.Axis { return rml.Axis{Name: "epochs", Values: ints.Floats(e.epochs)} }

func (e epochLadder) Fit(ctx context.Context, d *rml.Dataset) (rml.Staged, error) {
	if err := batch.CheckCounts("train", e.Axis()); err != nil {
		return nil, err
	}
	e.learner.Epochs = slices.Max(e.epochs)
	r, err := e.learner.start(d, false)
	if err != nil {
		return nil, err
	}
	models, err := r.train(ctx, e.epochs)
	if err != nil {
		return nil, err
	}
	return models, nil
}

func (l Learner) rowwise() bool {
	_, ok := l.Loss.(loss.Rowwise)
	return ok
}

// plainLoss returns the loss of plain training.
func plainLoss(classes bool) loss.Objective {
	if classes {
		return loss.CrossEntropy{}
	}
	return loss.LeastSquares{}
}

// filled returns l with its defaults, or an error if an option is unsound.
func (l Learner) filled(classes bool) (Learner, error) {
	l.Epochs, l.Batch, l.Rate = cmp.Or(l.Epochs, 50), cmp.Or(l.Batch, 32), cmp.Or(l.Rate, 0.01)
	if l.Validation != 0 || l.Patience != 0 {
		l.Validation, l.Patience = cmp.Or(l.Validation, 0.1), cmp.Or(l.Patience, 10)
	}
	if l.Loss == nil {
		l.Loss = plainLoss(classes)
	}
	switch {
	case slices.ContainsFunc(l.Hidden, func(width int) bool { return width < 1 || width > maxParameters }):
		return l, fmt.Errorf("train: the hidden layers have the widths %v; give each from 1 to %d units",
			l.Hidden, maxUnits)
	case l.Epochs < 0 || l.Epochs > maxEpochs:
		return l, fmt.Errorf("train: Epochs is %d; use from 1 to %d", l.Epochs, maxEpochs)
	case l.Batch < 0:
		return l, fmt.Errorf("train: Batch is %d; use 1 or more, or train.FullBatch", l.Batch)
	case !(l.Rate > 0) || math.IsInf(l.Rate, 1):
		return l, fmt.Errorf("train: Rate is %g; use a positive number, such as 0.01", l.Rate)
	case !(l.Penalty >= 0) || math.IsInf(l.Penalty, 1):
		return l, fmt.Errorf("train: Penalty is %g; use a finite number from 0 up", l.Penalty)
	case l.Warmup < 0 || l.Warmup >= l.Epochs:
		return l, fmt.Errorf("train: Warmup is %d of %d epochs; use 0 or more, and leave an epoch after it",
			l.Warmup, l.Epochs)
	case l.Weighting != nil && l.Epochs == 1:
		return l, errors.New("train: a weighting starts in the second epoch, and there is only one; raise Epochs")
	case l.Peer && !l.rowwise():
		return l, errors.New("train: Peer is set, and the Loss cannot see it; use a loss.ByRow, or train.CoTeaching")
	case l.Peer && len(l.Hidden) == 0:
		return l, errors.New("train: two linear peers start alike, and would never differ; set Hidden")
	case l.Patience < 0:
		return l, fmt.Errorf("train: Patience is %d; use 1 or more", l.Patience)
	}
	return l, cmp.Or(l.Loss.Check(classes), l.Adversary.check())
}
