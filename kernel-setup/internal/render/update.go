package render

import (
	"bytes"
	"cmp"
	"context"
	"debug/buildinfo"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/inputs"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/param"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/proc"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/site"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/tools"
)

// update gives each job the outputs of its present code and inputs.
func (r *renderer) update(ctx context.Context, jobs []*job) (err error) {
	if r.cache, err = userCache(); err != nil {
		return err
	}
	if err := r.plan(ctx, jobs); err != nil {
		return err
	}
	progress := &progress{log: r.Log}
	for _, j := range jobs {
		if j.why != "" {
			progress.total++
		}
	}
	if same := len(jobs) - progress.total; same > 0 {
		fmt.Fprintf(r.Log, "%-5s %s unchanged\n", "skip", count(same, "notebook"))
	}

	k := &kernel{kept: r.cache.root}
	if slices.ContainsFunc(jobs, (*job).needsKernel) {
		if err := k.prepare(ctx, r.Kit); err != nil {
			return err
		}
	}
	if r.Force { // Cells get an empty folder for their kept results, too.
		group, err := proc.NewGroup()
		if err != nil {
			return err
		}
		defer group.Close()
		k.kept = group.Dir
	}
	return each(ctx, jobs, r.Jobs, func(j *job) error {
		if j.why == "" {
			return r.finish(j)
		}
		running, done := progress.start(j.Chapter, j.why)
		err := r.run(ctx, j, k, running)
		if err == nil {
			if err := r.cache.put(j.Path, j.last); err != nil {
				progress.report("note", j.Chapter, fmt.Sprintf("  will run again, because its outputs could not be kept: %v", err))
			}
			if reasons := j.last.Inputs.Untracked; len(reasons) > 0 && !strings.HasPrefix(j.why, inputs.Unknown) {
				progress.report("note", j.Chapter, "  will run again, because "+reasons[0])
			}
			err = r.finish(j)
		}
		done(cmp.Or(ctx.Err(), err))
		return err
	})
}

// plan decides which jobs must run, and fails those that could not be published.
func (r *renderer) plan(ctx context.Context, jobs []*job) error {
	err := each(ctx, jobs, 0, func(j *job) error {
		if j.nb.Clear(); !r.Force {
			j.last = r.cache.get(j.Path, j.nb)
		}
		return nil
	})
	if err != nil {
		return err
	}
	var imports []string
	for _, j := range jobs {
		if j.last != nil {
			imports = append(imports, j.last.Inputs.Imports...)
		}
	}
	graph, err := r.toolchain.Load(ctx, imports)
	if err != nil {
		return err
	}
	err = each(ctx, jobs, 0, func(j *job) error {
		switch {
		case r.Force:
			j.why = "forced"
		case j.last == nil:
			j.why = "new code or parameters"
		default:
			j.why = j.last.Inputs.Changed(r.toolchain, graph)
		}
		return nil
	})
	if err != nil || !slices.ContainsFunc(jobs, (*job).needsKernel) {
		return err // Building the site will find any fault as quickly.
	}
	return each(ctx, jobs, 0, func(j *job) error { return site.Check(r.book, j.page()) })
}

func (j *job) needsKernel() bool { return j.why != "" && hasCode(j.nb) }

func hasCode(nb *notebook.Notebook) bool { return slices.ContainsFunc(nb.Cells, (*notebook.Cell).Runs) }

// A kernel says how to start GoNB.
type kernel struct {
	command []string
	version string
	kept    string // The folder where cells keep results.
}

func (k *kernel) prepare(ctx context.Context, kit *tools.Kit) (err error) {
	if k.command, err = kit.Prepare(ctx, tools.Headless); err != nil {
		return err
	}
	info, err := buildinfo.ReadFile(filepath.Join(kit.Kernel().Dir, "gonb"))
	if err != nil {
		return fmt.Errorf("%w: remove %s, and it will be built again", err, kit.Kernel().Dir)
	}
	k.version = info.Main.Version
	return nil
}

// finish gives a job the outputs of its last run, and stamps it.
func (r *renderer) finish(j *job) error {
	if j.last.nb != j.nb {
		if err := j.nb.TakeOutputs(j.last.nb); err != nil {
			return err
		}
	}
	if r.Input != nil {
		for _, path := range j.last.Inputs.Paths() {
			r.Input(path)
		}
	}
	// The published notebook names the same files from its own folder, so it
	// repeats the run without showing where on this machine that was.
	err := param.Set(j.nb, r.Values, func(path string) string { return relative(j.folder, absolute(path)) })
	if err := errors.Join(err, j.nb.Stamp(j.last.Origin)); err != nil || !r.InPlace {
		return err
	}
	content, err := j.nb.Bytes()
	if err != nil {
		return err
	}
	return replace(j.Path, j.original, content)
}

// replace writes a file atomically, unless it no longer holds what was read.
func replace(path string, original, content []byte) error {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	current, err := os.ReadFile(path)
	switch {
	case err != nil:
		return err
	case bytes.Equal(current, content):
		return nil
	case !bytes.Equal(current, original):
		return errors.New("it was edited while it ran, so its outputs were not stored: render it again")
	}
	return renameio.WriteFile(path, content, 0o644, renameio.WithTempDir(filepath.Dir(path)))
}
