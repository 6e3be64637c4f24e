package compare

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/rml-notebooks/robustml/rml"
)

// Run compares the methods on the tables.
//
// A setting that returns an error or panics is left out of its run's tuning, and a
// run in which all do has no scores. The result reports both, and the rest go on. Run
// itself fails if the options are wrong, the store cannot be written, or ctx is done.
func Run(ctx context.Context, tables []Table, methods []Method, o Options) (*Result, error) {
	p, err := newPlan(tables, methods, o)
	if err != nil {
		return nil, fmt.Errorf("compare: %w", err)
	}
	if err := p.rehearse(ctx); err != nil {
		return nil, err
	}
	s, err := openStore(ctx, p)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	trials := p.trials()
	fits, err := p.fitAll(ctx, trials, s)
	if err != nil {
		return nil, err
	}

	r := &Result{record: record{Test: p.Test, Validation: max(0, p.Validation)}}
	for _, m := range p.Metrics {
		r.record.Metrics = append(r.record.Metrics, heading{m.Name, m.Higher})
	}
	for i, t := range trials {
		for j, m := range methods {
			tried := fits[i*len(methods)+j]
			r.record.Runs = append(r.record.Runs, p.tune(t, m, tried))
			for _, f := range tried {
				if !f.stored {
					r.fitted++
				}
			}
		}
	}
	return r, nil
}

// fitAll returns the fits of each method in each trial. Each has a place of its own,
// so the order in which workers finish does not matter. A trial's rows are made when
// a worker is ready for them.
func (p plan) fitAll(ctx context.Context, trials []trial, s *store) ([][]fit, error) {
	var mu sync.Mutex
	progress := rml.Progress{Task: "comparison", Total: p.fits()}
	rml.Report(ctx, progress)
	advance := func() {
		mu.Lock()
		defer mu.Unlock()
		progress.Done++
		rml.Report(ctx, progress)
	}

	team, teamCtx := errgroup.WithContext(rml.WithProgress(ctx, nil))
	team.SetLimit(p.Workers)
	var all [][]fit
	for _, t := range trials {
		rows, err := p.split(t)
		var shelf shelf
		if err == nil {
			shelf, err = s.shelf(rows)
		}
		if err != nil || teamCtx.Err() != nil {
			team.Go(func() error { return err })
			break
		}
		for j, m := range p.methods {
			fits := make([]fit, p.tries(m))
			all = append(all, fits)
			for i, setting := range p.settings(m, t.seed) {
				team.Go(func() (err error) {
					if fits[i], err = p.fitOnce(teamCtx, m.Grid[setting].Learner, rows, shelf.path(j, setting)); err == nil {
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

// fitOnce returns the fit that is stored at path, or else makes it and stores it.
// A failure is not stored, since its cause may pass.
func (p plan) fitOnce(ctx context.Context, l rml.Learner, rows parts, path string) (fit, error) {
	if err := ctx.Err(); err != nil {
		return fit{}, err
	}
	if f, ok := load(path, len(p.Metrics)); ok {
		return f, nil
	}
	f := p.fit(ctx, l, rows)
	if f.err != nil || ctx.Err() != nil { // a learner that is told to stop may return half a model
		return f, ctx.Err()
	}
	return f, save(path, f)
}
