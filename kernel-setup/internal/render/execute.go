package render

import (
	"cmp"
	"context"
	"debug/buildinfo"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/rml-notebooks/robustml/internal/proc"
	"github.com/rml-notebooks/robustml/internal/trail"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/jupyter"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/tools"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/watch"
)

// run executes a job's notebook, and makes that its last result. It calls running
// as each cell begins.
func (r *renderer) run(ctx context.Context, j *job, running func(cell int)) error {
	w := r.toolchain.Watch(j.nb, absolute(filepath.Dir(j.Path)))
	if hasCode(j.nb) {
		kernel, err := r.startKernel(ctx, filepath.Dir(j.Path), w)
		if err != nil {
			return err
		}
		defer kernel.Close() // That removes its folder, which the watch reads as it finishes.
		if err := r.runCells(ctx, j, kernel, w, running); err != nil {
			return err
		}
	}
	run, err := w.Finish(ctx)
	if err != nil {
		return err
	}
	j.last = &result{Inputs: run.Inputs, Origin: r.origin(j, run), nb: j.nb}
	return nil
}

// runCells records the cells' outputs, and stops at the first that fails unless it may.
func (r *renderer) runCells(ctx context.Context, j *job, k *jupyter.Kernel, w *watch.Watch, running func(int)) error {
	recorder := j.nb.Record()
	expected := map[*notebook.Cell]*jupyter.Error{}
	for i, cell := range j.nb.Cells {
		if !cell.Executes() {
			continue
		}
		running(i + 1)
		err := r.runCell(ctx, k, recorder, cell)
		failure, failed := errors.AsType[*jupyter.Error](err)
		if failed && cell.MayFail() {
			expected[cell] = failure
		} else if err != nil {
			recorder.Finish()
			return fmt.Errorf("cell %d (%s): %s", i+1, opening(cell), describe(j.nb, cell, err))
		}
		unparsed := failed && failure.Name == "SyntaxError"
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

// prepareKernel builds GoNB, if need be, and learns how to start it.
func (r *renderer) prepareKernel(ctx context.Context) (err error) {
	r.kernelCommand, err = r.Kit.Prepare(ctx, tools.Headless)
	if err != nil {
		return err
	}
	dir := r.Kit.Kernel().Dir
	info, err := buildinfo.ReadFile(filepath.Join(dir, "gonb"))
	if err != nil {
		return fmt.Errorf("%w: remove %s, and it will be built again", err, dir)
	}
	r.kernelVersion = info.Main.Version
	return nil
}

// startKernel returns a new kernel that works in dir, under watch.
func (r *renderer) startKernel(ctx context.Context, dir string, w *watch.Watch) (*jupyter.Kernel, error) {
	group, err := proc.NewGroup()
	if err != nil {
		return nil, err
	}
	watching, err := w.Prepare(group.Dir)
	if err != nil {
		group.Close()
		return nil, err
	}
	env := []string{"RML_HEADLESS=1", "RML_CACHE=" + filepath.Dir(r.cache.Dir)}
	if r.Force {
		env = append(env, trail.EnvForce+"=1")
	}
	env = append(env, watching...) // Last, since the watch may name another cache.
	return jupyter.StartIn(ctx, group, r.kernelCommand, dir, env)
}

func (r *renderer) runCell(ctx context.Context, k *jupyter.Kernel, outputs *notebook.Recorder, c *notebook.Cell) error {
	if r.CellLimit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, r.CellLimit,
			fmt.Errorf("still running after %v: if it needs longer, raise --cell-timeout", r.CellLimit))
		defer cancel()
	}
	err := k.Execute(ctx, c.Text(), func(m jupyter.Message) error { return outputs.Add(c, m.Type, m.Content) })
	if _, failed := errors.AsType[*jupyter.Error](err); err != nil && !failed {
		return err
	}
	return cmp.Or(k.Flush(ctx), err)
}
