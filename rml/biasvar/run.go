package biasvar

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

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
	progress := rml.Progress{Task: "sweep of " + s.axis.Name}
	for _, st := range share {
		s.cells[st.group] = make([]float64, s.rows*s.steps*s.width())
		s.complexity[st.group] = make([]float64, s.folds*s.steps)
		progress.Total += (st.to - st.from) * s.folds
	}
	rml.ReportProgress(ctx, progress)
	var mu sync.Mutex
	advance := func() {
		mu.Lock()
		defer mu.Unlock()
		progress.Done++
		rml.ReportProgress(ctx, progress)
	}

	team, teamCtx := errgroup.WithContext(rml.WithProgress(ctx, nil))
	team.SetLimit(s.workers)
	latest := slices.Repeat([]*sync.WaitGroup{{}}, s.groups) // each group's last round
	for st, earlier := range inTurn(share, s.workers) {
		if teamCtx.Err() != nil {
			break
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
	err := team.Wait()
	return cmp.Or(ctx.Err(), err)
}

// inTurn yields each round of the stretches, with the number before it in its stretch. It
// takes turns among as many stretches as there are workers. With fewer, workers would wait
// for each other, and with more, the tallies in use would not stay in the cache.
func inTurn(share []stretch, workers int) iter.Seq2[stretch, int] {
	return func(yield func(stretch, int) bool) {
		for some := range slices.Chunk(share, workers) {
			for earlier, more := 0, true; more; earlier++ {
				more = false
				for _, st := range some {
					if st.from+earlier >= st.to {
						continue
					}
					if more = true; !yield(st, earlier) {
						return
					}
				}
			}
		}
	}
}
