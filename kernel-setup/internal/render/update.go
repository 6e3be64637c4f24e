package render

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/internal/cache"
	"github.com/rml-notebooks/robustml/internal/inputs"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/site"
)

// update gives each job in Go the outputs of its present code and inputs.
func (r *renderer) update(ctx context.Context, all []*job) (err error) {
	jobs := slices.DeleteFunc(slices.Clone(all), func(j *job) bool { return j.nb.Foreign() })
	r.cache, err = cache.Default()
	if err != nil {
		return err
	}
	if err := r.plan(ctx, jobs); err != nil {
		return err
	}
	needsKernel := slices.ContainsFunc(jobs, func(j *job) bool { return j.why != "" && hasCode(j.nb) })
	if needsKernel { // Otherwise building the site will find any fault as quickly.
		if err := each(ctx, all, 0, func(j *job) error { return site.Check(j.page()) }); err != nil {
			return err
		}
	}
	progress := &progress{log: r.Log}
	for _, j := range all {
		if j.nb.Foreign() {
			progress.report("note", j.Chapter, fmt.Sprintf("  is a %s notebook, so its stored outputs are published "+
				"(if its cells are Go, choose the kernel %q in JupyterLab and save)",
				j.nb.Language(), notebook.KernelTitle))
		} else if j.why != "" {
			progress.total++
		}
	}
	same := len(jobs) - progress.total
	if same > 0 {
		fmt.Fprintf(r.Log, "%-5s %s unchanged\n", "skip", count(same, "notebook"))
	}

	if needsKernel {
		if err := r.prepareKernel(ctx); err != nil {
			return err
		}
	}
	return each(ctx, jobs, r.Jobs, func(j *job) error {
		if j.why == "" {
			return r.finish(j)
		}
		running, done := progress.start(j.Chapter, j.why)
		err := r.run(ctx, j, running)
		if err == nil {
			if err := putResult(r.cache, j.Path, j.last); err != nil {
				progress.report("note", j.Chapter,
					"  will run again, because its outputs could not be kept: "+err.Error())
			}
			reasons := j.last.Inputs.Untracked
			if len(reasons) > 0 && !strings.HasPrefix(j.why, inputs.Doubt) {
				progress.report("note", j.Chapter, "  will run again, because "+reasons[0])
			}
			err = r.finish(j)
		}
		done(cmp.Or(ctx.Err(), err))
		return err
	})
}

// plan decides which jobs must run.
func (r *renderer) plan(ctx context.Context, jobs []*job) error {
	err := each(ctx, jobs, 0, func(j *job) error {
		j.nb.Clear()
		j.why = "forced"
		if !r.Force {
			j.why = "new code or parameters"
			j.last = getResult(r.cache, j.Path, j.nb)
		}
		return nil
	})
	if err != nil {
		return err
	}
	known := slices.DeleteFunc(slices.Clone(jobs), func(j *job) bool { return j.last == nil })
	var imports []string
	for _, j := range known {
		imports = append(imports, j.last.Inputs.Imports...)
	}
	graph, err := r.toolchain.Load(ctx, imports)
	if err != nil {
		return err
	}
	return each(ctx, known, 0, func(j *job) error {
		j.why = j.last.Inputs.Changed(r.toolchain, graph)
		return nil
	})
}

func hasCode(nb *notebook.Notebook) bool {
	return slices.ContainsFunc(nb.Cells, (*notebook.Cell).Executes)
}
