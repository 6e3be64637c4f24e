// Package render brings notebooks' outputs up to date, running only those whose
// inputs have changed, and hands them to packages site and publish.
package render

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rml-notebooks/robustml/internal/cache"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/param"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/site"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/tools"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/watch"
)

// Options say where outputs come from.
type Options struct {
	Kit       *tools.Kit
	Values    param.Values  // For the notebooks' parameters.
	Force     bool          // Use nothing from earlier runs.
	NoExecute bool          // Use the outputs stored in the notebooks.
	InPlace   bool          // Also store the outputs in the notebooks' own files.
	CellLimit time.Duration // How long a cell may take; 0 means no limit.
	Jobs      int           // How many notebooks run at once; 0 means one for each core.
	Log       io.Writer     // Where progress and warnings go.

	// Input, if not nil, is told of each file and package folder that was used.
	Input func(path string)
}

// A job is one notebook on its way to a page.
type job struct {
	book.Chapter
	folder   string // Where it will be published.
	nb       *notebook.Notebook
	original []byte // Its file, as it was read.
	params   []param.Param

	last  *result // The latest run of its code, if one is known.
	why   string  // Why it must run; "" if it need not.
	stale bool
}

func (j *job) page() site.Page {
	return site.Page{Chapter: j.Chapter, Notebook: j.nb, Provenance: facts(j.nb.Origin()), Stale: j.stale}
}

// A renderer holds what the jobs share.
type renderer struct {
	Options
	toolchain     *watch.Toolchain
	cache         *cache.Folder
	kernelCommand []string
	kernelVersion string
}

// pages returns a page for each chapter, or an error that describes every
// failure. Folder says where a chapter will be published.
func pages(
	ctx context.Context, chapters []book.Chapter, folder func(book.Chapter) string, opt Options,
) ([]site.Page, error) {
	jobs := make([]*job, len(chapters))
	for i, c := range chapters {
		jobs[i] = &job{Chapter: c, folder: folder(c)}
	}
	r := &renderer{Options: opt}
	if err := cmp.Or(r.read(ctx, jobs), opt.Kit.CheckLibrary()); err != nil {
		return nil, err
	}
	var err error
	r.toolchain, err = watch.NewToolchain(ctx, opt.Kit)
	if err != nil {
		return nil, err
	}
	if opt.NoExecute {
		err = r.markStale(ctx, jobs)
	} else {
		err = r.update(ctx, jobs)
	}
	if err != nil {
		return nil, err
	}
	all := make([]site.Page, len(jobs))
	for i, j := range jobs {
		all[i] = j.page()
	}
	return all, nil
}

// read loads the notebooks and sets their parameters.
func (r *renderer) read(ctx context.Context, jobs []*job) error {
	err := each(ctx, jobs, 0, func(j *job) (err error) {
		j.nb, j.original, err = notebook.ReadFile(j.Path)
		if err != nil {
			return err
		}
		if r.NoExecute || j.nb.Foreign() {
			return nil
		}
		if err := param.Set(j.nb, r.Values, meant); err != nil {
			return err
		}
		j.params, err = param.Read(j.nb)
		return err
	})
	if err != nil {
		return err
	}
	var declared []param.Param
	for _, j := range jobs {
		declared = append(declared, j.params...)
	}
	return r.Values.Check(declared)
}

// each does work for the jobs, limit at a time, or one for each core. One
// failure does not stop the rest; the error describes them all.
func each(ctx context.Context, jobs []*job, limit int, work func(*job) error) error {
	var workers errgroup.Group
	workers.SetLimit(cmp.Or(limit, runtime.GOMAXPROCS(0)))
	reports := make([]string, len(jobs))
	for i, j := range jobs {
		workers.Go(func() error {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			if err := work(j); err != nil {
				reports[i] = fmt.Sprintf("\n\n%s: %s", j.Chapter, strings.ReplaceAll(err.Error(), "\n", "\n    "))
			}
			return ctx.Err()
		})
	}
	err := workers.Wait()
	reports = slices.DeleteFunc(reports, func(report string) bool { return report == "" })
	if err != nil || len(reports) == 0 {
		return err
	}
	return errors.New(count(len(reports), "notebook") + " failed, so nothing was published" + strings.Join(reports, ""))
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
