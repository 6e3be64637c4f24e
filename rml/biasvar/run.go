package biasvar

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/rml-notebooks/robustml/rml"
)

// maxNumbers bounds what a sweep holds in memory, at 4 GiB.
const maxNumbers = 1 << 29

// A sweeper is a sweep under way.
type sweeper struct {
	source
	tally   // of the predictions
	losses  tally
	ladder  rml.Ladder
	axis    rml.Axis
	loss    Loss
	classes []string
	// complexity sums the models' complexity by group, fold and step.
	complexity []float64
}

func run(ctx context.Context, src source, ladder rml.Ladder, o Options) (*Result, error) {
	s, err := newSweeper(src, ladder, o)
	if err != nil {
		return nil, err
	}
	if err := s.fitAll(ctx, cmp.Or(o.Workers, runtime.GOMAXPROCS(0))); err != nil {
		return nil, err
	}
	return s.result(ctx)
}

func newSweeper(src source, ladder rml.Ladder, o Options) (*sweeper, error) {
	if ladder == nil {
		return nil, errors.New("biasvar: the ladder is nil; pass one such as tree.Depths(1, 12)")
	}
	axis, schema := ladder.Axis(), src.data.Schema()
	if err := cmp.Or(axis.Check(), o.Loss.check(schema.Task())); err != nil {
		return nil, err
	}
	if o.Workers < 0 {
		return nil, fmt.Errorf("biasvar: Workers is %d; use 0 for every core", o.Workers)
	}
	replicates := cmp.Or(o.Replicates, 200)
	if replicates < 2*src.folds {
		return nil, fmt.Errorf("biasvar: %d replicates cannot score each row twice, as a variance needs; use at least %d", replicates, 2*src.folds)
	}
	t := tally{rounds: (replicates-1)/src.folds + 1, rows: src.data.Len(), steps: len(axis.Values), outputs: schema.Outputs()}
	t.groups = min(t.rounds, maxGroups)
	cells := t.groups * t.rows * t.steps
	if need := cells * (t.outputs + 3 + noiseTerm); need > maxNumbers {
		return nil, fmt.Errorf("biasvar: %d rows at %d steps need %.1f GiB, over the limit of 4; use fewer rows or steps", t.rows, t.steps, float64(need)/(1<<27))
	}
	losses := t
	losses.outputs = 1
	t.moments, losses.moments = make([]float64, cells*(t.outputs+1)), make([]float64, cells*2)
	return &sweeper{
		source: src, tally: t, losses: losses, ladder: ladder, axis: axis, loss: o.Loss, classes: schema.Classes,
		complexity: make([]float64, t.groups*src.folds*t.steps),
	}, nil
}

// fitAll runs every replicate. Workers finish in any order, but each group takes
// in its rounds in order, so the sums never depend on the number of workers. The
// folds of one round score different rows, and need no order.
func (s *sweeper) fitAll(ctx context.Context, workers int) error {
	var mu sync.Mutex
	progress := rml.Progress{Task: "sweep of " + s.axis.Name, Total: s.rounds * s.folds}
	rml.Report(ctx, progress)

	team, teamCtx := errgroup.WithContext(rml.WithProgress(ctx, nil))
	team.SetLimit(workers)
	latest := slices.Repeat([]*sync.WaitGroup{{}}, s.groups) // each group's last round
	for round := 0; round < s.rounds && teamCtx.Err() == nil; round++ {
		before, this := latest[round%s.groups], new(sync.WaitGroup)
		latest[round%s.groups] = this
		this.Add(s.folds)
		for fold := range s.folds {
			team.Go(func() error {
				defer this.Done()
				r, err := s.fit(teamCtx, round, fold)
				before.Wait()
				if err != nil {
					return fmt.Errorf("biasvar: replicate %d: %w", round*s.folds+fold, err)
				}
				s.add(round, fold, r)

				mu.Lock()
				defer mu.Unlock()
				progress.Done++
				rml.Report(ctx, progress)
				return nil
			})
		}
	}
	err := team.Wait()
	return cmp.Or(ctx.Err(), err)
}

// A replicate is what the models of one training set say.
type replicate struct {
	scored      []int
	predictions []*rml.Predictions // by step
	complexity  []float64          // by step; NaN if the model does not say
}

func (s *sweeper) fit(ctx context.Context, round, fold int) (r replicate, err error) {
	// The caller could not recover from a panic on a worker's goroutine.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the learner or generator panicked; fit it once outside the sweep to see where: %v", cause)
		}
	}()
	if err := ctx.Err(); err != nil {
		return r, err
	}
	train, scored, err := s.draw(round, fold)
	if err != nil {
		return r, err
	}
	test, err := s.data.Subset(scored)
	if err != nil {
		return r, err
	}
	staged, err := s.ladder.Fit(ctx, train)
	if err != nil {
		return r, err
	}
	r = replicate{scored: scored, complexity: slices.Repeat([]float64{math.NaN()}, s.steps)}
	if r.predictions, err = staged.Predict(ctx, test); err != nil {
		return r, err
	}
	if len(r.predictions) != s.steps {
		return r, fmt.Errorf("the ladder has %d steps but predicted %d; return one for each", s.steps, len(r.predictions))
	}
	for step, p := range r.predictions {
		if err := p.Check(test); err != nil {
			return r, fmt.Errorf("at %s = %g: %w", s.axis.Name, s.axis.Values[step], err)
		}
		if !slices.Equal(p.Classes, s.classes) {
			return r, fmt.Errorf("the model predicts the classes %q, not %q; keep every class of the schema, in order", p.Classes, s.classes)
		}
		if m, ok := staged.Model(step).(rml.Measured); ok {
			r.complexity[step] = m.Complexity()
		}
	}
	return r, nil
}

func (s *sweeper) add(round, fold int, r replicate) {
	group, earlier := round%s.groups, float64(round/s.groups)
	embedded := make([]float64, s.outputs)
	for i, row := range r.scored {
		for step, p := range r.predictions {
			s.loss.embed(embedded, p.Values.RawRowView(i))
			s.at(group, row, step).merge(earlier, embedded, 0, 1)
			s.losses.at(group, row, step).merge(earlier, []float64{s.loss.of(embedded, s.truth.Mean.RawRowView(row))}, 0, 1)
		}
	}
	for step, c := range r.complexity {
		s.complexity[(group*s.folds+fold)*s.steps+step] += c
	}
}

// result turns the moments into terms and their deviations.
func (s *sweeper) result(ctx context.Context) (*Result, error) {
	cells := s.rows * s.steps
	r := &Result{
		data: s.data, axis: s.axis, loss: s.loss, replicates: s.rounds * s.folds, folds: s.folds, groups: s.groups,
		omega:        slices.Repeat([]float64{1}, s.rows),
		complexity:   make([]float64, s.steps),
		terms:        make([]float64, cells*len(terms{})),
		deviations:   make([]float64, cells*noiseTerm*s.groups),
		lossVariance: make([]float64, cells),
		central:      make([]float64, cells*s.outputs),
	}
	for i, sum := range s.complexity {
		r.complexity[i%s.steps] += sum
	}
	for step := range r.complexity {
		r.complexity[step] /= float64(r.replicates)
	}
	if slices.ContainsFunc(r.complexity, math.IsNaN) {
		r.complexity = nil
	}

	all, rest, loss := make(moment, s.outputs+1), make(moment, s.outputs+1), make(moment, 2)
	for row := range s.rows {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		t, noise := s.truth.Mean.RawRowView(row), s.squaredNoise(row)
		for step := range s.steps {
			central := r.central[(step*s.rows+row)*s.outputs:][:s.outputs]
			whole := s.jackknife(r.profile(row).deviationsAt(step), row, step, all, rest, func(mean []float64, variance float64) terms {
				return s.loss.decompose(central, mean, variance, t, noise)
			})
			if e := whole[errorTerm]; math.IsNaN(e) || math.IsInf(e, 0) {
				return nil, fmt.Errorf("biasvar: the error of row %d overflows at %s = %g; end the ladder before that step", r.data.IDs()[row], s.axis.Name, s.axis.Values[step])
			}
			copy(r.profile(row).termsAt(step), whole[:])
			s.losses.total(loss, row, step)
			r.profile(row).lossVariance[step] = loss.scatter() / float64(s.rounds)
		}
	}
	return r, nil
}

// squaredNoise returns E‖y − t‖² for a row.
func (s *sweeper) squaredNoise(row int) float64 {
	noise := 0.0
	if len(s.classes) > 0 {
		for _, p := range s.truth.Mean.RawRowView(row) {
			noise += p * (1 - p)
		}
	} else if s.truth.Variance != nil {
		noise = s.truth.Variance[row]
	}
	return noise
}
