package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/program"
)

// Run compares the methods on the tables.
//
// A setting that returns an error or panics is left out of its run's tuning, and a
// run in which all do has no scores. The result reports both, and the rest go on. Run
// itself fails if the options are wrong, the work cannot fit in memory, the store cannot
// be written, an outside program crashes or hangs, or ctx is done.
//
// It warns, through the standard logger of package log, if neighbouring rows are related and
// are split at random, if a table's Test repeats rows of its data, or if the labels being scored
// are an audit's suggestions.
func Run(ctx context.Context, tables []Table, methods []Method, o Options) (*Result, error) {
	p, err := newPlan(tables, methods, o)
	if err != nil {
		return nil, fmt.Errorf("compare: %w", err)
	}
	return p.perform(program.Watch(ctx), 0, p.runCount())
}

// A run is one method in one trial.
type run struct {
	*trial
	method int
}

// runs lists those from first up to end, in the order of the results.
func (p plan) runs(first, end int) []run {
	all := make([]run, 0, end-first)
	place := 0
	for t := range p.trials() {
		for method := range p.methods {
			if place >= first && place < end {
				all = append(all, run{&t, method})
			}
			place++
		}
	}
	return all
}

// perform returns the result of the plan's runs from first up to end.
func (p plan) perform(ctx context.Context, first, end int) (*Result, error) {
	if err := p.reserve(end - first); err != nil {
		return nil, err
	}
	runs := p.runs(first, end)
	if err := p.rehearse(ctx); err != nil {
		return nil, err
	}
	for _, t := range p.tables {
		t.warn()
	}
	s, err := openStore(p)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	fits, err := p.fitAll(ctx, runs, s)
	if err != nil {
		return nil, err
	}

	r := &Result{record: record{Test: p.Test, Validation: max(0, p.Validation)}}
	for _, m := range p.Metrics {
		r.record.Metrics = append(r.record.Metrics, p.heading(m))
	}
	for i, run := range runs {
		r.record.Runs = append(r.record.Runs, p.tune(*run.trial, p.methods[run.method], fits[i]))
		for _, f := range fits[i] {
			if !f.stored {
				r.fitted++
			}
			if f.unstored != nil {
				r.noteUnstored(p.methods[run.method].Name, f.unstored)
			}
		}
	}
	return r, nil
}

func (p plan) heading(m Metric) heading {
	const worstBrier = 2
	h := heading{m.Name, m.Higher, max(m.Min, -math.MaxFloat64), min(m.Max, math.MaxFloat64)}
	if m.Name == SquaredError.Name && p.tables[0].Data.Schema().Task() == rml.Classification {
		h.Max = min(h.Max, worstBrier)
	}
	return h
}

// fitAll returns the fits of each run. Each has a place of its own, so the order in
// which workers finish does not matter. A trial's rows are made when a worker is ready
// for them.
func (p plan) fitAll(ctx context.Context, runs []run, s *store) ([][]fit, error) {
	progress := rml.Progress{Task: "comparison"}
	all := make([][]fit, len(runs))
	for i, r := range runs {
		all[i] = make([]fit, p.tries(p.methods[r.method]))
		progress.Total += len(all[i])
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
	team.SetLimit(p.Workers)
	for next := 0; next < len(runs) && teamCtx.Err() == nil; {
		t := runs[next].trial
		rows, err := p.split(*t)
		var rowsHash []byte
		if err == nil {
			rowsHash, err = s.hashRows(rows)
		}
		if err != nil {
			team.Go(func() error { return err })
			break
		}
		for ; next < len(runs) && runs[next].trial == t; next++ {
			j, fits := runs[next].method, all[next]
			for i, setting := range p.settings(p.methods[j], t.seed) {
				team.Go(func() (err error) {
					learner := p.methods[j].Grid[setting].Learner
					fits[i], err = p.fitOnce(teamCtx, learner, rows, s.slot(j, setting, rowsHash))
					if fault, ok := errors.AsType[program.Fault](fits[i].err); ok {
						return fault
					}
					if err == nil {
						advance()
					}
					return err
				})
			}
		}
	}
	err := team.Wait()
	return all, cmp.Or(ctx.Err(), err)
}
