package biasvar

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/batch"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
)

// A replicate is one training set, and what its models predict for the rows that it scores.
type replicate struct {
	round, fold    int
	inGroup, inAll int         // the rounds that this process tallies before it: in its group, and in all
	deal           func() deal // shared by the folds of a round

	scored    []int
	predicted *batch.OutOfFold // as the loss embeds them; nil until it is fitted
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
	embedded := make([]*rml.Predictions, s.steps)
	for step, p := range predicted.Predictions {
		embedded[step] = s.loss.embed(p)
	}
	predicted.Predictions = embedded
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
		return s.fitAndPredict(ctx, train, r.scored)
	}
	var rows []int
	rows, r.scored = s.parts.draw(r.deal(), r.fold)
	r.deal = nil // so that the shuffle can be freed
	if s.preparedFit != nil {
		if predicted := s.preparedFit(ctx, rows, r.scored); predicted != nil {
			return predicted, nil
		}
	}
	train, err := s.parts.data.Subset(rows)
	if err != nil {
		return nil, err
	}
	return s.fitAndPredict(ctx, train, r.scored)
}

func (s *sweeper) fitAndPredict(ctx context.Context, train *rml.Dataset, scored []int) (*batch.OutOfFold, error) {
	test, err := s.data.Subset(scored)
	if err != nil {
		return nil, err
	}
	staged, err := s.ladder.Fit(ctx, train)
	if err != nil {
		return nil, err
	}
	predicted, err := s.predict(ctx, staged, test)
	if err != nil {
		return nil, err
	}
	for _, p := range predicted.Predictions {
		if !slices.Equal(p.Classes, s.classes) {
			return nil, fmt.Errorf("the model predicts the classes %q, not %q; keep every class of the schema, in order",
				p.Classes, s.classes)
		}
	}
	return predicted, nil
}

// predict checks what the models predict, unless they are the library's own trees.
func (s *sweeper) predict(ctx context.Context, staged rml.Staged, test *rml.Dataset) (*batch.OutOfFold, error) {
	if trees, ok := staged.(batch.LeafPredictor); ok && trees.Steps() == s.steps {
		return trees.PredictLeaves(ctx, test)
	}
	all, err := staged.Predict(ctx, test)
	if err != nil {
		return nil, err
	}
	if len(all) != s.steps {
		return nil, fmt.Errorf("the ladder has %d steps but predicted %d; return one for each", s.steps, len(all))
	}
	complexity := slices.Repeat([]float64{math.NaN()}, s.steps) // unless the models say
	for step, p := range all {
		if err := p.Check(test); err != nil {
			return nil, fmt.Errorf("at %s = %g: %w", s.axis.Name, s.axis.Values[step], err)
		}
		if m, ok := staged.Model(step).(rml.Measured); ok {
			complexity[step] = m.Complexity()
		}
	}
	return &batch.OutOfFold{Predictions: all, Complexity: complexity}, nil
}

// bandSize is how many moments a band of rows has in one group. So many stay in the
// processor's nearest caches while the band takes in one replicate after another.
const bandSize = 4096

// add takes some replicates, in order, into the moments of the rows from first up to end.
func (s *sweeper) add(ctx context.Context, replicates []*replicate, first, end int) error {
	for _, r := range replicates {
		if r.predicted == nil {
			return nil // its fit has given the error
		}
		if first == 0 {
			floats.Add(s.complexity, r.predicted.Complexity)
		}
	}
	band := max(32, bandSize/s.width())
	for ; first < end && ctx.Err() == nil; first += band {
		last := min(first+band, end)
		if r := replicates[0]; r.inAll == 0 && r.fold == 0 {
			s.touch(first, last)
		}
		for _, r := range replicates {
			from, _ := slices.BinarySearch(r.scored, first)
			to, _ := slices.BinarySearch(r.scored, last)
			s.addScored(r, from, to)
		}
	}
	return ctx.Err()
}

// addScored updates the moments of a run of the rows that a replicate scores.
func (s *sweeper) addScored(r *replicate, from, to int) {
	inGroup, inAll := newWelford(r.inGroup, 1), newWelford(r.inAll, 1)
	group, outputs := s.group(r.round%s.groups), s.outputs
	for i := from; i < to; i++ {
		row := r.scored[i]
		truth := s.truth.Mean.RawRowView(row)
		moments, losses := group.Row(row), s.losses.Row(row)
		for step, p := range r.predicted.Predictions {
			f := p.Values.RawRowView(r.predicted.Row(step, i))
			var loss float64
			if s.loss == Squared {
				// Residuals keep rounding small beside the error, however large the labels are.
				loss = inGroup.add(moments[step*(outputs+1):], f, truth)
			} else {
				inGroup.add(moments[step*(outputs+1):], f, s.zeros)
				loss = s.loss.ofEmbedded(f, truth)
			}
			inAll.addNumber(losses[2*step:], loss)
		}
	}
}
