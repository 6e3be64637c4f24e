package biasvar

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/batch"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/random"
)

// A replicate is one training set, and what its models predict for the rows that it scores.
type replicate struct {
	round, fold    int
	inGroup, inAll int         // the rounds that this process tallies before it: in its group, and in all
	deal           func() deal // shared by the folds of a round

	scored    []int
	predicted *batch.OutOfFold // as the loss embeds them; nil until it is fitted
	training  []float64        // by step: the training error, if it was asked for
}

func (s *sweeper) fit(ctx context.Context, r *replicate) (err error) {
	// The caller could not recover from a panic on a worker's goroutine.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the learner or generator panicked; fit it once outside the sweep to see where: %v", cause)
		}
	}()
	if err := ctx.Err(); err != nil {
		return err
	}
	predicted, err := s.drawAndPredict(ctx, r)
	if err != nil {
		return err
	}
	s.loss.embed(predicted.Values, s.outputs)
	r.predicted = predicted
	return nil
}

// drawAndPredict chooses a replicate's rows, and takes the ladder's short cut if it has one.
func (s *sweeper) drawAndPredict(ctx context.Context, r *replicate) (*batch.OutOfFold, error) {
	if s.parts == nil {
		r.scored = ints.UpTo(s.rows)
		train, err := s.sample(r.round)
		if err != nil {
			return nil, err
		}
		return s.fitAndPredict(ctx, train, r)
	}
	var rows []int
	rows, r.scored = s.parts.draw(r.deal(), r.fold)
	r.deal = nil // so that the shuffle can be freed
	r.scored = s.inPass(r.scored)
	if s.preparedFit != nil {
		predicted := s.preparedFit(ctx, rows, r.scored)
		if predicted != nil {
			return predicted, nil
		}
	}
	train, err := s.parts.data.Subset(rows)
	if err != nil {
		return nil, err
	}
	return s.fitAndPredict(ctx, train, r)
}

// inPass returns those of the scored rows that the pass holds. If there are none it returns some
// other, since a model must have a row to predict.
func (s *sweeper) inPass(scored []int) []int {
	from, to := s.span()
	first, _ := slices.BinarySearch(scored, from)
	end, _ := slices.BinarySearch(scored, to)
	if first == end {
		return scored[:1]
	}
	return scored[first:end]
}

// fitAndPredict fits the ladder in the usual way.
func (s *sweeper) fitAndPredict(ctx context.Context, train *rml.Dataset, r *replicate) (*batch.OutOfFold, error) {
	test, err := s.data.Subset(r.scored)
	if err != nil {
		return nil, err
	}
	ladder := s.ladder
	if l, ok := ladder.(rowsLadder); ok {
		l.seed = random.New(s.seed, "rows", r.round*s.folds+r.fold).Uint64()
		ladder = l
	}
	staged, err := ladder.Fit(ctx, train)
	if err != nil {
		return nil, err
	}
	all, err := s.predict(ctx, staged, test)
	if err != nil {
		return nil, err
	}
	if s.training != nil {
		r.training, err = s.trainingErrors(ctx, staged, train)
		if err != nil {
			return nil, fmt.Errorf("on its training rows: %w", err)
		}
	}
	complexity := slices.Repeat([]float64{math.NaN()}, s.steps) // unless the models say
	for step := range complexity {
		if m, ok := staged.Model(step).(rml.Measured); ok {
			complexity[step] = m.Complexity()
		}
	}
	return &batch.OutOfFold{Values: batch.Interleave(all...), Complexity: complexity}, nil
}

// predict returns each step's predictions, and checks them.
func (s *sweeper) predict(ctx context.Context, staged rml.Staged, d *rml.Dataset) ([]*rml.Predictions, error) {
	all, err := staged.Predict(ctx, d)
	if err != nil {
		return nil, err
	}
	if len(all) != s.steps {
		return nil, fmt.Errorf("the ladder has %d steps but predicted %d; return one for each", s.steps, len(all))
	}
	for step, p := range all {
		if err := p.Check(d); err != nil {
			return nil, fmt.Errorf("at %s = %g: %w", s.axis.Name, s.axis.Values[step], err)
		}
		if !slices.Equal(p.Classes, s.classes) {
			return nil, fmt.Errorf("the model predicts the classes %q, not %q; "+
				"keep every class of the schema, in order", p.Classes, s.classes)
		}
	}
	return all, nil
}
