package gbdt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/batch"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/limit"
	"github.com/rml-notebooks/robustml/rml/loss"
	"github.com/rml-notebooks/robustml/rml/weight"
)

// Bounds on the options.
const (
	maxRounds = 1_000_000
	maxLeaves = 1 << 17
	maxBins   = math.MaxUint8 // a byte has one code more, for a missing value
)

// A Learner boosts trees. The zero value has LightGBM's defaults: 100 rounds of trees with
// 31 leaves, at a rate of 0.1, on cross-entropy or least squares.
//
// Two classes have one score, which is their log odds. More have a score each, and so a tree
// each in every round. A class with no training row gets probability zero, except under a
// [loss.Rowwise] loss, since a soft label or a correction may call for it.
//
// A label that is a number is standardised, so losses see residuals in standard deviations
// of the label. Gross outliers are treated as in train.Learner: unless the loss is plain least
// squares, they have no part in that scale, in the plain rounds, or in early stopping.
type Learner struct {
	// Loss is loss.CrossEntropy for classes and loss.LeastSquares for a number, by default.
	// One that is [loss.Rowwise] sees all the rows as one batch, and a round as an epoch.
	Loss loss.Objective
	// Weighting weighs the rows before each round but the first. It takes a round for an
	// epoch, and its weights are scaled to a mean of 1.
	Weighting weight.Scheme
	// Warmup is how many of the rounds are plain, before those two take over. Without any, a
	// bounded loss or a weighting that favours easy rows may give up on a rare class.
	Warmup int

	// Rounds is 100 by default.
	Rounds int
	// Rate is the share of each Newton step that is taken. The default is 0.1.
	Rate float64

	// Leaves is the most leaves of a tree. The default is 31, and 2 gives stumps.
	Leaves int
	// MaxDepth is the most splits above a leaf. The default is no limit.
	MaxDepth int
	// MinLeaf is the least weight of a leaf. As in LightGBM, a node's weight is shared among
	// its rows in proportion to their hessians, so it is exact only under least squares. The
	// default is 20, or a twentieth of all the weight if that is less.
	MinLeaf float64
	// Penalty is λ, for the cost ½·λ·step² of each leaf. The default, 0.001, does little but
	// keep the scores finite.
	Penalty float64
	// Bins is the most bins for a number, from 2 to 255, which is the default. A category
	// has one for each of its 255 commonest levels, and the others count as missing. So does,
	// within a node, a level that has under half of MinLeaf there.
	Bins int

	// RowFraction is the chance that a round sees a row, or a group of rows if the data has
	// groups. The default is 1.
	RowFraction float64
	// FeatureFraction is the share of the features that each tree may use. The default is 1.
	FeatureFraction float64

	// Validation is the share of the rows to set aside for early stopping, which setting
	// either this or Patience turns on. The default is then 0.1.
	Validation float64
	// Patience is how many rounds may pass without a new least Loss on those rows before the
	// run ends, with the model of its best round. The default is 20.
	Patience int

	// Seed chooses the rows and features that are sampled, and the rows that are set aside.
	Seed uint64
	// Workers is the most cores that a fit uses. The default is all of them. It does not
	// change the model.
	Workers int
}

// Fit returns a [*Model].
func (l Learner) Fit(ctx context.Context, d *rml.Dataset) (rml.Model, error) {
	staged, err := l.AtRounds(cmp.Or(l.Rounds, 100)).Fit(ctx, d)
	if err != nil {
		return nil, err
	}
	return staged.Model(0), nil
}

// AtRounds returns the ladder that is one run, read after each of these numbers of rounds.
// The largest takes the place of Rounds, so a weighting's ramps span that.
func (l Learner) AtRounds(rounds ...int) rml.Ladder {
	return ladder{l, slices.Sorted(slices.Values(rounds))}
}

// AtLeaves returns the ladder that is l with each of these numbers of Leaves.
func (l Learner) AtLeaves(leaves ...int) rml.Ladder {
	return rml.LadderOf("leaves", ints.Floats(slices.Sorted(slices.Values(leaves))), func(most float64) rml.Learner {
		l.Leaves = cmp.Or(int(most), -1) // a step at 0 is refused, and does not mean the default
		return l
	})
}

type ladder struct {
	learner Learner
	rounds  []int // rising
}

func (l ladder) Axis() rml.Axis { return rml.Axis{Name: "rounds", Values: ints.Floats(l.rounds)} }

func (l ladder) Fit(ctx context.Context, d *rml.Dataset) (rml.Staged, error) {
	if err := batch.CheckCounts("gbdt", l.Axis()); err != nil {
		return nil, err
	}
	l.learner.Rounds = slices.Max(l.rounds)
	r, err := l.learner.start(d)
	if err != nil {
		return nil, err
	}
	if err := r.boost(ctx); err != nil {
		return nil, err
	}
	models := make(staged, len(l.rounds))
	for step, rounds := range l.rounds {
		models[step] = r.after(rounds)
	}
	return models, nil
}

// staged holds models that each begin with the trees of the one before.
type staged []*Model

func (s staged) Model(step int) rml.Model { return s[step] }

// plainLoss returns the loss of plain boosting.
func plainLoss(classes bool) loss.Objective {
	if classes {
		return loss.CrossEntropy{}
	}
	return loss.LeastSquares{}
}

// filled returns l with the defaults that suit d, or an error if an option is unsound.
func (l Learner) filled(d *rml.Dataset) (Learner, error) {
	classes := d.Schema().Task() == rml.Classification
	if l.Loss == nil {
		l.Loss = plainLoss(classes)
	}
	l.Rate = cmp.Or(l.Rate, 0.1)
	l.Leaves = cmp.Or(l.Leaves, 31)
	l.MaxDepth = cmp.Or(l.MaxDepth, maxLeaves)
	l.MinLeaf = cmp.Or(l.MinLeaf, min(20, floats.Sum(d.Weights())/20))
	l.Penalty = cmp.Or(l.Penalty, 0.001)
	l.Bins = cmp.Or(l.Bins, maxBins)
	l.RowFraction = cmp.Or(l.RowFraction, 1)
	l.FeatureFraction = cmp.Or(l.FeatureFraction, 1)
	l.Workers = min(cmp.Or(l.Workers, math.MaxInt), runtime.GOMAXPROCS(0))
	if l.Validation != 0 || l.Patience != 0 {
		l.Validation = cmp.Or(l.Validation, 0.1)
		l.Patience = cmp.Or(l.Patience, 20)
	}
	return l, cmp.Or(l.check(), l.Loss.Check(classes))
}

func (l Learner) check() error {
	switch {
	case l.Rounds > maxRounds:
		return fmt.Errorf("gbdt: Rounds is %d; use 1 to %d", l.Rounds, maxRounds)
	case l.Warmup < 0 || l.Warmup >= l.Rounds:
		return fmt.Errorf("gbdt: Warmup is %d of %d rounds; use 0 or more, and leave a round after it", l.Warmup, l.Rounds)
	case l.Weighting != nil && l.Rounds == 1:
		return errors.New("gbdt: a weighting starts in the second round, and there is only one; raise Rounds")
	case !(l.Rate > 0 && l.Rate <= 1):
		return fmt.Errorf("gbdt: Rate is %g; use a positive number up to 1, such as 0.1", l.Rate)
	case l.Leaves < 2 || l.Leaves > maxLeaves:
		return fmt.Errorf("gbdt: Leaves must be from 2 to %d; use 2 for stumps", maxLeaves)
	case l.MaxDepth < 0:
		return fmt.Errorf("gbdt: MaxDepth is %d; use 1 or more, or 0 for no limit", l.MaxDepth)
	case !(l.MinLeaf > 0) || math.IsInf(l.MinLeaf, 1):
		return fmt.Errorf("gbdt: MinLeaf is %g; use a positive number", l.MinLeaf)
	case !(l.Penalty > 0 && l.Penalty <= limit.Magnitude):
		return fmt.Errorf("gbdt: Penalty is %g; use a positive number up to %g", l.Penalty, limit.Magnitude)
	case l.Bins < 2 || l.Bins > maxBins:
		return fmt.Errorf("gbdt: Bins is %d; use 2 to %d", l.Bins, maxBins)
	case !(l.RowFraction > 0 && l.RowFraction <= 1):
		return fmt.Errorf("gbdt: RowFraction is %g; use a positive number up to 1", l.RowFraction)
	case !(l.FeatureFraction > 0 && l.FeatureFraction <= 1):
		return fmt.Errorf("gbdt: FeatureFraction is %g; use a positive number up to 1", l.FeatureFraction)
	case l.Patience < 0:
		return fmt.Errorf("gbdt: Patience is %d; use 1 or more", l.Patience)
	case l.Workers < 0:
		return fmt.Errorf("gbdt: Workers is %d; use 0 for every core", l.Workers)
	}
	return nil
}
