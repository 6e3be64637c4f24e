package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/limit"
	"github.com/rml-notebooks/robustml/rml/internal/random"
	"github.com/rml-notebooks/robustml/rml/internal/reweigh"
	"github.com/rml-notebooks/robustml/rml/weight"
)

// Refit brings a weighting to any learner that takes weights. It fits the learner,
// weighs the rows by their losses, and fits again. To the weighting, each fit is an
// epoch. The weights are scaled to a mean of 1, and the model is the learner's own.
//
// Gross outliers, as [Learner] defines them, have no part in the first fit or in the scale of
// the residuals. After that it is for the weighting to keep them out.
type Refit struct {
	// Learner is the zero [Learner] by default.
	Learner rml.Learner
	// Weighting is the zero weight.SelfPaced by default.
	Weighting weight.Scheme
	// Rounds is the number of weighted fits after the plain one. The default is 5.
	Rounds int
	// Folds, if set, takes each row's loss from a fit that did not see it, at the cost of
	// this many fits a round. A learner that can memorise its rows, as a deep tree does,
	// needs it: its training losses are all zero.
	Folds int
	// Seed chooses the folds.
	Seed uint64
}

// Fit returns the model of the last round. That model cannot say why a run ended, so
// weights that vanish in any round are the error weight.ErrVanished; see [Refit.Run].
func (r Refit) Fit(ctx context.Context, d *rml.Dataset) (rml.Model, error) {
	m, _, err := r.run(ctx, d, false)
	return m, err
}

// Run is Fit that stops as a [Learner] does. If the weights vanish after the first
// round, it returns the model of the last round that had any, and [NoWeight].
func (r Refit) Run(ctx context.Context, d *rml.Dataset) (rml.Model, Stop, error) {
	return r.run(ctx, d, true)
}

// filled returns r with its defaults, or an error if an option does not suit this many rows.
func (r Refit) filled(rows int) (Refit, error) {
	r.Learner = orPlain(r.Learner)
	if r.Weighting == nil {
		r.Weighting = weight.SelfPaced{}
	}
	r.Rounds = cmp.Or(r.Rounds, 5)
	switch {
	case r.Rounds < 0:
		return r, fmt.Errorf("train: Rounds is %d; use 1 or more", r.Rounds)
	case r.Folds != 0 && (r.Folds < 2 || r.Folds > rows):
		return r, fmt.Errorf("train: cannot make %d folds of %d rows; use at least 2, and no more than there are rows",
			r.Folds, rows)
	}
	return r, nil
}

func (r Refit) run(ctx context.Context, d *rml.Dataset, mayStop bool) (rml.Model, Stop, error) {
	d, err := d.Training()
	if err != nil {
		return nil, "", err
	}
	r, err = r.filled(d.Len())
	if err != nil {
		return nil, "", err
	}
	w, err := reweigh.New(r.Weighting, d, r.Rounds)
	if err != nil {
		return nil, "", err
	}
	quiet := rml.WithProgress(ctx, nil)
	bulk := bulkOf(d)
	_, deviation := moments(d, bulk)
	weighted, err := d.WithWeights(bulk.mask(d, d.Weights()))
	if err != nil {
		return nil, "", err
	}
	stop := Finished
	for round := 0; round < r.Rounds && stop == Finished; round++ {
		next, err := r.reweigh(quiet, w, d, weighted, round, deviation)
		vanished := errors.Is(err, weight.ErrVanished)
		done := r.Rounds
		switch {
		case err == nil:
			weighted = next
			done = round + 1
		case vanished && slices.Min(d.Labels()) == slices.Max(d.Labels()):
			stop = OneAnswer // no row has any loss, as can happen in a resample
		case vanished && round > 0 && mayStop:
			stop = NoWeight
		case vanished && round > 0:
			return nil, "", fmt.Errorf("train: round %d: %w, or call Refit.Run for the model of round %d",
				round+1, err, round)
		default:
			return nil, "", fmt.Errorf("train: round %d: %w", round+1, err)
		}
		rml.ReportProgress(ctx, rml.Progress{Task: "refits", Done: done, Total: r.Rounds})
	}
	m, err := fit(ctx, r.Learner, weighted)
	return m, stop, err
}

// reweigh returns d with the weights of a round, given those of the round before.
func (r Refit) reweigh(
	ctx context.Context, w *reweigh.Weigher, d, before *rml.Dataset, round int, deviation float64,
) (*rml.Dataset, error) {
	losses := make([]float64, d.Len())
	order := random.New(r.Seed, "refit", 0).Perm(d.Len())
	folds := max(1, r.Folds)
	for fold := range folds {
		rows := order[fold*len(order)/folds : (fold+1)*len(order)/folds]
		weights := before.Weights()
		if folds > 1 {
			for _, i := range rows {
				weights[i] = 0
			}
		}
		if slices.Max(weights) < 1/limit.Magnitude {
			return nil, fmt.Errorf("%w outside fold %d, which leaves nothing to fit; use a gentler scheme",
				weight.ErrVanished, fold+1)
		}
		if err := r.score(ctx, losses, d, weights, rows, deviation); err != nil {
			return nil, err
		}
	}
	w.Observe(losses)
	omega, err := w.Weigh(round, r.Rounds)
	if errors.Is(err, weight.ErrVanished) && r.Folds == 0 && slices.Max(losses) == 0 {
		return nil, fmt.Errorf("%w, as the learner fits every training row exactly; set Folds", weight.ErrVanished)
	}
	if err != nil {
		return nil, err
	}
	floats.Mul(omega, d.Weights())
	return d.WithWeights(omega)
}

// score fits the learner with these weights, and sets the plain losses of some rows.
func (r Refit) score(
	ctx context.Context, losses []float64, d *rml.Dataset, weights []float64, rows []int, deviation float64,
) error {
	seen, err := d.WithWeights(weights)
	scored, subsetErr := d.Subset(rows)
	err = cmp.Or(ctx.Err(), err, subsetErr)
	if err != nil {
		return err
	}
	m, err := fit(ctx, r.Learner, seen)
	if err != nil {
		return err
	}
	p, err := m.Predict(ctx, scored)
	if err != nil {
		return err
	}
	if d.Schema().Task() == rml.Classification {
		likelihoods, err := rml.Likelihoods(p, scored)
		for at, likelihood := range likelihoods {
			losses[rows[at]] = max(0, -math.Log(max(likelihood, rml.MinProbability)))
		}
		return err
	}
	if err := p.Check(scored); err != nil {
		return err
	}
	for at, predicted := range p.Labels() {
		residual := (predicted - scored.Label(at)) / cmp.Or(deviation, 1)
		losses[rows[at]] = residual * residual / 2
	}
	return nil
}
