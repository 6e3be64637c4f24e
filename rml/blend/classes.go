package blend

import (
	"context"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/basemodel"
	"github.com/rml-notebooks/robustml/rml/internal/calibrate"
	"github.com/rml-notebooks/robustml/rml/internal/crossfit"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/noise"
)

// A classStack turns the base models' predictions into the probability of each true class.
type classStack struct {
	Stacker     noise.Stacker
	Calibration calibrate.Map
}

func (s *classStack) apply(predictions []*mat.Dense) *mat.Dense {
	probabilities := s.Stacker.Predict(predictions)
	s.Calibration.Apply(probabilities)
	return probabilities
}

func (r *run) fitClasses(ctx context.Context) (*Model, *mat.Dense, error) {
	predictions, err := basemodel.OutOfFold(ctx, r.table, r.models, r.seed)
	if err != nil {
		return nil, nil, err
	}
	labels := make([]int, r.data.Len())
	for i := range labels {
		labels[i] = int(r.data.Label(i))
	}
	flips, err := noise.FitDirected(ctx, predictions, labels)
	if err != nil {
		return nil, nil, err
	}
	for i, y := range labels {
		if r.trusted[i] {
			clear(flips.Posterior.RawRowView(i))
			flips.Posterior.Set(i, y, 1)
		}
	}
	outOfFold, err := r.crossStack(ctx, predictions, labels)
	if err != nil {
		return nil, nil, err
	}

	kept := r.keep(func(model int) bool { return flips.Shares[model] > 0 })
	stack := &classStack{Stacker: flips.Stacker.Only(kept)}
	stack.Calibration, err = r.calibrate(ctx, stack.Stacker, flips.Posterior)
	if err != nil {
		return nil, nil, err
	}
	members, err := basemodel.Fit(ctx, "the last fit", r.table.Soften(flips.Posterior), r.models, r.seed)
	m := &Model{members, stored{Names: r.names(), Shares: ints.Pick(flips.Shares, kept), Classes: stack}}
	return m, outOfFold, err
}

// crossStack predicts each row with a stacker that was fitted to other rows. On a short table, even
// its few weights would flatter the score.
func (r *run) crossStack(ctx context.Context, predictions []*mat.Dense, labels []int) (*mat.Dense, error) {
	folds, err := crossfit.Folds(r.data, 3, r.seed)
	if err != nil {
		return nil, err
	}
	pick := func(rows []int) (some []*mat.Dense) {
		for _, p := range predictions {
			some = append(some, crossfit.Pick(p, rows))
		}
		return some
	}
	all := mat.NewDense(len(labels), r.data.Schema().Outputs(), nil)
	var team errgroup.Group
	team.SetLimit(r.table.Workers)
	for _, fold := range folds {
		team.Go(func() error {
			flips, err := noise.FitDirected(ctx, pick(fold.Train), ints.Pick(labels, fold.Train))
			if err == nil {
				crossfit.Place(all, fold.Test, flips.Stacker.Predict(pick(fold.Test)))
			}
			return err
		})
	}
	return all, team.Wait()
}

// calibrate allows for what the second fit changes. The stacker was made for base models that had
// learned the flips, and it undoes them. So models that learn the posteriors are tried on rows that
// they have not seen, and the stack is calibrated against those rows' own posteriors.
func (r *run) calibrate(ctx context.Context, stacker noise.Stacker, posterior *mat.Dense) (calibrate.Map, error) {
	const (
		enough                = 500 // rows to try, for one power and an offset for each class
		rowsPerFold           = 1000
		leastFolds, mostFolds = 4, 10
	)
	folds, err := crossfit.Folds(r.data, max(leastFolds, min(r.data.Len()/rowsPerFold, mostFolds)), r.seed)
	if err != nil {
		return calibrate.Map{}, err
	}
	stacked := mat.NewDense(r.data.Len(), r.data.Schema().Outputs(), nil)
	var tried []int
	for _, fold := range folds {
		if len(tried) >= enough {
			break
		}
		p, err := r.tryFold(ctx, fold, stacker, posterior)
		if err != nil {
			return calibrate.Map{}, err
		}
		crossfit.Place(stacked, fold.Test, p)
		tried = append(tried, fold.Test...)
	}
	return calibrate.Fit(crossfit.Pick(stacked, tried), crossfit.Pick(posterior, tried)), nil
}

func (r *run) tryFold(
	ctx context.Context, fold crossfit.Fold, stacker noise.Stacker, posterior *mat.Dense,
) (*mat.Dense, error) {
	t, err := r.table.Relabel(r.data.Schema().Classes, fold.Train, ints.Pick(r.data.Labels(), fold.Train))
	if err != nil {
		return nil, err
	}
	members, err := basemodel.Fit(ctx, "calibration", t.Soften(posterior), r.models, r.seed)
	if err != nil {
		return nil, err
	}
	test, err := r.data.Subset(fold.Test)
	if err != nil {
		return nil, err
	}
	return members.Predict(rml.WithProgress(ctx, nil), test, stacker.Predict)
}
