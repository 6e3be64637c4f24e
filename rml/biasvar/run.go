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
	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/shard"
)

const (
	maxNumbers    = 1 << 29 // what a sweep may hold in memory: 4 GiB
	maxReplicates = math.MaxInt32
)

// A sweeper is a sweep under way.
type sweeper struct {
	source
	tally
	ladder  rml.Ladder
	axis    rml.Axis
	loss    Loss
	classes []string
	workers int
}

func run(ctx context.Context, src source, ladder rml.Ladder, o Options) (*Result, error) {
	s, err := newSweeper(src, ladder, o)
	if err != nil {
		return nil, err
	}
	if err := s.fitAll(ctx, s.stretches(shard.Shard{Count: 1})); err != nil {
		return nil, err
	}
	return s.result(ctx)
}

func newSweeper(src source, ladder rml.Ladder, o Options) (*sweeper, error) {
	if ladder == nil {
		return nil, errors.New("biasvar: the ladder is nil; pass one such as tree.Depths(1, 12)")
	}
	s, err := layOut(src, ladder.Axis(), o)
	if err != nil {
		return nil, err
	}
	s.ladder = ladder
	return s, nil
}

// layOut returns a sweeper that has all but its ladder.
func layOut(src source, axis rml.Axis, o Options) (*sweeper, error) {
	schema := src.data.Schema()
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
	if replicates > maxReplicates {
		return nil, fmt.Errorf("biasvar: %d replicates are over the limit; use at most %d", replicates, maxReplicates)
	}
	t := tally{rounds: (replicates-1)/src.folds + 1, rows: src.data.Len(), steps: len(axis.Values), outputs: schema.Outputs()}
	t.groups = min(t.rounds, maxGroups)
	if need := t.groups * t.rows * t.steps * (t.width() + noiseTerm); need > maxNumbers {
		return nil, fmt.Errorf("biasvar: %d rows at %d steps need %.1f GiB, over the limit of 4; use fewer rows or steps", t.rows, t.steps, float64(need)/(1<<27))
	}
	return &sweeper{source: src, tally: t, axis: axis, loss: o.Loss, classes: schema.Classes, workers: cmp.Or(o.Workers, runtime.GOMAXPROCS(0))}, nil
}

// fitAll runs the replicates of some stretches. Workers finish in any order, but each
// group takes in its rounds in order, so the sums never depend on the number of workers.
// The folds of one round score different rows, and need no order.
func (s *sweeper) fitAll(ctx context.Context, share []stretch) error {
	progress, longest := rml.Progress{Task: "sweep of " + s.axis.Name}, 0
	for _, st := range share {
		s.cells[st.group] = make([]float64, s.rows*s.steps*s.width())
		s.complexity[st.group] = make([]float64, s.folds*s.steps)
		progress.Total += (st.to - st.from) * s.folds
		longest = max(longest, st.to-st.from)
	}
	rml.Report(ctx, progress)
	var mu sync.Mutex
	advance := func() {
		mu.Lock()
		defer mu.Unlock()
		progress.Done++
		rml.Report(ctx, progress)
	}

	team, teamCtx := errgroup.WithContext(rml.WithProgress(ctx, nil))
	team.SetLimit(s.workers)
	latest := slices.Repeat([]*sync.WaitGroup{{}}, s.groups) // each group's last round
	for earlier := 0; earlier < longest && teamCtx.Err() == nil; earlier++ {
		for _, st := range share {
			if st.from+earlier >= st.to {
				continue
			}
			round := (st.from+earlier)*s.groups + st.group
			before, this := latest[st.group], new(sync.WaitGroup)
			latest[st.group] = this
			this.Add(s.folds)
			for fold := range s.folds {
				team.Go(func() error {
					defer this.Done()
					r, err := s.fit(teamCtx, round, fold)
					before.Wait()
					if err != nil {
						return fmt.Errorf("biasvar: replicate %d: %w", round*s.folds+fold, err)
					}
					s.add(st.group, earlier, fold, r)
					advance()
					return nil
				})
			}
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

// add takes a replicate into a group that holds this many earlier rounds.
//
// A number is tallied as its distance from the truth. Rounding is then small beside the
// error however large the labels are, and so is its effect on the merging of shards.
func (s *sweeper) add(group, earlier, fold int, r replicate) {
	n, share := float64(earlier), 1/float64(earlier+1)
	cells, width := s.cells[group], s.width()
	scratch := make([]float64, s.outputs)
	for i, row := range r.scored {
		t, run := s.truth.Mean.RawRowView(row), cells[row*s.steps*width:]
		for step, p := range r.predictions {
			v := p.Values.RawRowView(i)
			if s.loss != Squared {
				s.loss.embed(scratch, v)
				v = scratch
			}
			loss := [1]float64{s.loss.of(v, t)}
			if len(s.classes) == 0 {
				scratch[0], v = v[0]-t[0], scratch
			}
			c := cell(run[step*width:][:width])
			c.predictions().add(n, share, v)
			c.losses().add(n, share, loss[:])
		}
	}
	floats.Add(s.complexity[group][fold*s.steps:][:s.steps], r.complexity)
}
