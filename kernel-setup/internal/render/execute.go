package render

import (
	"cmp"
	"context"
	"debug/buildinfo"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/jupyter"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/proc"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/tools"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/watch"
)

// run executes a job's notebook, and makes that its last result. It calls running
// as each cell begins.
func (r *renderer) run(ctx context.Context, j *job, k *kernel, running func(cell int)) error {
	w := r.toolchain.Watch(j.nb, absolute(filepath.Dir(j.Path)))
	if hasCode(j.nb) {
		kernel, err := k.start(ctx, filepath.Dir(j.Path), w)
		if err != nil {
			return err
		}
		defer kernel.Close()
		if err := r.runCells(ctx, j, kernel, w, running); err != nil {
			return err
		}
	}
	run, err := w.Finish(ctx)
	if err != nil {
		return err
	}
	j.last = &result{Inputs: run.Inputs, Origin: r.origin(j, k, run), nb: j.nb}
	return nil
}

// runCells records the cells' outputs, and stops at the first that fails unless it may.
func (r *renderer) runCells(ctx context.Context, j *job, kernel *jupyter.Kernel, w *watch.Watch, running func(cell int)) error {
	recorder := j.nb.Record()
	expected := map[*notebook.Cell]*jupyter.Error{}
	for i, cell := range j.nb.Cells {
		if !cell.Executes() {
			continue
		}
		running(i + 1)
		err := runCell(ctx, kernel, recorder, cell, r.Options)
		failure, failed := errors.AsType[*jupyter.Error](err)
		if failed && cell.MayFail() {
			expected[cell], err = failure, nil
		}
		if err != nil {
			recorder.Finish()
			return fmt.Errorf("cell %d (%s): %s", i+1, opening(cell), describe(j.nb, cell, err))
		}
		unparsed := failed && mainFile.MatchString(failure.Value)
		if !unparsed {
			w.Ran(i + 1)
		}
	}
	recorder.Finish()
	for cell, failure := range expected {
		showFailure(j.nb, cell, failure, r.hideFolders(j, w.Scratch()))
	}
	return nil
}

// A kernel says how to start GoNB.
type kernel struct {
	command []string
	version string
	env     []string
}

func (k *kernel) prepare(ctx context.Context, kit *tools.Kit) (err error) {
	k.command, err = kit.Prepare(ctx, tools.Headless)
	if err != nil {
		return err
	}
	info, err := buildinfo.ReadFile(filepath.Join(kit.Kernel().Dir, "gonb"))
	if err != nil {
		return fmt.Errorf("%w: remove %s, and it will be built again", err, kit.Kernel().Dir)
	}
	k.version = info.Main.Version
	return nil
}

// start returns a new kernel that works in dir, under watch.
func (k *kernel) start(ctx context.Context, dir string, w *watch.Watch) (*jupyter.Kernel, error) {
	group, err := proc.NewGroup()
	if err != nil {
		return nil, err
	}
	env, err := w.Prepare(group.Dir)
	if err != nil {
		group.Close()
		return nil, err
	}
	return jupyter.StartIn(ctx, group, k.command, dir, slices.Concat(k.env, env))
}

func runCell(ctx context.Context, kernel *jupyter.Kernel, recorder *notebook.Recorder, cell *notebook.Cell, opt Options) error {
	if opt.CellLimit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, opt.CellLimit,
			fmt.Errorf("still running after %v: if it needs longer, raise --cell-timeout", opt.CellLimit))
		defer cancel()
	}
	err := kernel.Execute(ctx, cell.Text(), func(m jupyter.Message) error {
		return recorder.Add(cell, m.Type, m.Content)
	})
	if _, failed := errors.AsType[*jupyter.Error](err); err != nil && !failed {
		return err
	}
	return cmp.Or(kernel.Flush(ctx), err)
}
