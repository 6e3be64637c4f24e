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
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/batch"
	"github.com/rml-notebooks/robustml/rml/internal/program"
	"github.com/rml-notebooks/robustml/rml/shard"
)

const maxReplicates = math.MaxInt32

// A sweeper is a sweep under way.
type sweeper struct {
	source
	tally
	ladder      rml.Ladder
	preparedFit batch.PreparedFit // nil unless the ladder has a short cut
	largest     atomic.Int64      // the most numbers that a replicate's predictions have held
	axis        rml.Axis
	loss        Loss
	classes     []string
	seed        uint64
	workers     int
	result      *Result // nil until a pass is finished
}

func run(ctx context.Context, src source, ladder rml.Ladder, o Options) (*Result, error) {
	s, err := newSweeper(src, ladder, o)
	if err != nil {
		return nil, err
	}
	s.choosePasses()
	need := s.fitNeed()
	need.Shared += s.momentBytes(s.groups) + s.resultBytes()
	if err := s.reserve(need); err != nil {
		return nil, err
	}
	ctx = program.Watch(ctx)
	for s.pass = range s.passes {
		if err := s.fitAll(ctx, s.stretches(shard.Shard{Count: 1})); err != nil {
			return nil, err
		}
		if err := s.finish(ctx); err != nil {
			return nil, err
		}
	}
	return s.result, nil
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
	s.seed = o.Seed
	if l, ok := ladder.(rowsLadder); ok {
		return s, l.check()
	}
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
		return nil, fmt.Errorf("biasvar: %d replicates cannot score each row twice, as a variance needs; "+
			"use at least %d", replicates, 2*src.folds)
	}
	if replicates > maxReplicates {
		return nil, fmt.Errorf("biasvar: %d replicates are over the limit; use at most %d", replicates, maxReplicates)
	}
	t := tally{rows: src.data.Len(), steps: len(axis.Values), outputs: schema.Outputs(), passes: 1}
	t.rounds = (replicates-1)/src.folds + 1
	t.groups = min(t.rounds, maxGroups)
	if o.TrainingError {
		t.training = make([]float64, t.groups*t.steps)
	}
	workers := cmp.Or(o.Workers, runtime.GOMAXPROCS(0))
	return &sweeper{source: src, tally: t, axis: axis, loss: o.Loss, classes: schema.Classes, workers: workers}, nil
}

// shortCut returns the ladder's, if it has one. It predicts only the rows that a replicate leaves
// out, so it cannot give training errors.
func (s *sweeper) shortCut() (batch.Preparer, bool) {
	l, ok := s.ladder.(batch.Preparer)
	return l, ok && s.training == nil
}

// fitAll runs the replicates of some stretches, in batches. Workers fit the replicates
// of a batch in any order. Then they divide the rows, and each row takes in its replicates
// in order. So the sums depend on neither the number of workers nor the size of a batch.
//
// A batch is tallied only once the next has been started, so that no worker has to wait.
func (s *sweeper) fitAll(ctx context.Context, share []stretch) error {
	progress := rml.Progress{Task: "sweep of " + s.axis.Name}
	for _, st := range share {
		progress.Total += (st.to - st.from) * s.folds
	}
	progress.Done = s.pass * progress.Total
	progress.Total *= s.passes
	rml.ReportProgress(ctx, progress)
	var mu sync.Mutex
	advance := func(r *replicate) {
		mu.Lock()
		defer mu.Unlock()
		s.largest.Store(max(s.largest.Load(), int64(len(r.predicted.Values)+len(r.scored))))
		progress.Done++
		rml.ReportProgress(ctx, progress)
	}
	if l, ok := s.shortCut(); ok && s.parts != nil && len(share) > 0 && s.pass == 0 {
		fraction := float64(s.parts.size) / float64(s.parts.rows)
		plan := batch.Plan{Rounds: s.rounds, Fraction: fraction, Workers: s.workers}
		s.preparedFit = l.Prepare(ctx, s.parts.data, plan)
	}
	s.allocate(share)

	team, teamCtx := errgroup.WithContext(rml.WithProgress(ctx, nil))
	team.SetLimit(s.workers)
	bounds := s.bounds()
	tallied := slices.Repeat([]*sync.WaitGroup{{}}, len(bounds)-1) // the last batch of each run of rows
	tallyUp := func(replicates []*replicate, fitted *sync.WaitGroup) {
		for i, before := range tallied {
			this := new(sync.WaitGroup)
			tallied[i] = this
			this.Add(1)
			team.Go(func() error {
				defer this.Done()
				fitted.Wait()
				before.Wait()
				return s.add(teamCtx, replicates, bounds[i], bounds[i+1])
			})
		}
	}
	tallyLast := func() {}
	for replicates := range s.batches(share) {
		if teamCtx.Err() != nil {
			break
		}
		fitted := new(sync.WaitGroup)
		fitted.Add(len(replicates))
		// The folds of a round share a shuffle, and would wait for it if they started together.
		byFold := func(a, b *replicate) int { return a.fold - b.fold }
		for _, r := range slices.SortedStableFunc(slices.Values(replicates), byFold) {
			team.Go(func() error {
				defer fitted.Done()
				if err := s.fit(teamCtx, r); err != nil {
					return fmt.Errorf("biasvar: replicate %d: %w", r.round*s.folds+r.fold, err)
				}
				advance(r)
				return nil
			})
		}
		tallyLast()
		tallyLast = func() { tallyUp(replicates, fitted) }
	}
	tallyLast()
	err := team.Wait()
	return cmp.Or(ctx.Err(), err)
}

// bounds cuts the pass's rows into a few runs for each worker, and returns where they start and end.
func (s *sweeper) bounds() []int {
	from, to := s.span()
	rows := to - from
	runs := min(4*min(s.workers, rows), 1+rows/64)
	bounds := make([]int, runs+1)
	for i := range bounds {
		bounds[i] = from + i*rows/runs
	}
	return bounds
}

// batchSize returns the number of replicates in the next batch. With more, a row's moments
// are fetched from memory less often, but more predictions wait.
func (s *sweeper) batchSize() int {
	const most = 50
	size := 2 * min(s.workers, maxReplicates)
	largest := int(s.largest.Load())
	if largest > 0 {
		size = max(size, min(most, s.batchNumbers()/largest)&^1) // even, as rounds usually are
	}
	return size
}

// batchNumbers returns how many numbers a long batch may hold. That is a tenth or so of the moments.
func (s *sweeper) batchNumbers() int { return max(5, s.outputs) * s.passRows() * s.steps }

// batches yields the replicates of the stretches in order, a few at a time.
func (s *sweeper) batches(share []stretch) iter.Seq[[]*replicate] {
	return func(yield func([]*replicate) bool) {
		var replicates []*replicate
		done := 0
		for _, st := range share {
			for earlier := range st.to - st.from {
				round := (st.from+earlier)*s.groups + st.group
				dealt := sync.OnceValue(func() deal { return s.parts.deal(round) })
				for fold := range s.folds {
					if len(replicates) >= s.batchSize() {
						if !yield(replicates) {
							return
						}
						replicates = nil
					}
					r := &replicate{round: round, fold: fold, inGroup: earlier, inAll: done, deal: dealt}
					replicates = append(replicates, r)
				}
				done++
			}
		}
		if replicates != nil {
			yield(replicates)
		}
	}
}
