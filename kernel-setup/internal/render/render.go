// Package render executes notebooks under the kernel and publishes them.
package render

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/google/renameio/v2"
	"golang.org/x/sync/errgroup"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/site"
)

// Options say how to render.
type Options struct {
	Kernel    []string      // The command that starts the kernel, given a connection file.
	Out       string        // The folder of the site.
	Whole     bool          // The chapters are the whole book, so other pages are out of date.
	InPlace   bool          // Also store the outputs in the notebooks' own files.
	CellLimit time.Duration // How long a cell may take; 0 means no limit.
	Jobs      int           // How many notebooks run at once; 0 means one for each core.
	Log       io.Writer     // Where progress goes.
}

// Run executes the chapters and publishes those that succeed. One failure does
// not stop the rest; the error describes them all. If ctx ends, the site is
// left as it was. Ask [site.CanPublish] first, or the work may be in vain.
func Run(ctx context.Context, chapters []book.Chapter, opt Options) error {
	pages := make([]*site.Sheet, len(chapters))
	failures := make([]error, len(chapters))
	progress := &progress{log: opt.Log, total: len(chapters)}
	var workers errgroup.Group
	workers.SetLimit(cmp.Or(opt.Jobs, runtime.GOMAXPROCS(0)))
	for i, c := range chapters {
		workers.Go(func() error {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			running, done := progress.start(c)
			pages[i], failures[i] = renderChapter(ctx, c, opt, running)
			done(cmp.Or(ctx.Err(), failures[i]))
			return ctx.Err()
		})
	}
	if err := workers.Wait(); err != nil {
		return err
	}

	var rendered []*site.Sheet
	var reports []string
	for i, c := range chapters {
		if failures[i] != nil {
			reports = append(reports, fmt.Sprintf("%s: %s", c, strings.ReplaceAll(failures[i].Error(), "\n", "\n    ")))
		} else {
			rendered = append(rendered, pages[i])
		}
	}
	var err error
	if len(rendered) > 0 {
		// After a failure nothing is removed, so the last good page stays.
		err = site.Publish(ctx, opt.Out, rendered, opt.Whole && len(reports) == 0)
	}
	if len(reports) > 0 {
		err = errors.Join(fmt.Errorf("%d of %d notebooks failed\n\n%s", len(reports), len(chapters), strings.Join(reports, "\n\n")), err)
	}
	return err
}

func renderChapter(ctx context.Context, c book.Chapter, opt Options, running func(cell int)) (*site.Sheet, error) {
	nb, original, err := notebook.ReadFile(c.Path)
	if err != nil {
		return nil, err
	}
	if err := nb.CheckLanguage(); err != nil {
		return nil, err
	}
	if err := nb.Stamp(); err != nil {
		return nil, err
	}
	if err := execute(ctx, nb, filepath.Dir(c.Path), opt, running); err != nil {
		return nil, err
	}
	page, err := site.NewPage(c, nb)
	if err == nil && opt.InPlace {
		err = replace(c.Path, original, page.Notebook)
	}
	return page, err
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
