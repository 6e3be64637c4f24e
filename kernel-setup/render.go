package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/param"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/render"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/site"
)

// runFlags say where a notebook's outputs come from.
type runFlags struct {
	Set         []string      `sep:"none" placeholder:"NAME=VALUE" help:"Give a value to a notebook's parameter. Repeat it for several."`
	Force       bool          `help:"Run every notebook, and use no result of an earlier run."`
	NoExecute   bool          `help:"Run nothing: publish the stored outputs, and warn of stale ones."`
	CellTimeout time.Duration `default:"10m" help:"Fail a cell that takes longer than this; 0 means never."`
}

func (f *runFlags) options(a *app) (render.Options, error) {
	values, err := param.Parse(f.Set)
	switch {
	case f.CellTimeout < 0:
		err = errors.New("--cell-timeout cannot be negative")
	case f.NoExecute && (f.Force || len(f.Set) > 0):
		err = errors.New("--no-execute runs nothing, so it cannot go with --force or --set")
	}
	return render.Options{Kit: a.kit, Values: values, Force: f.Force, NoExecute: f.NoExecute, CellLimit: f.CellTimeout, Log: a.stderr}, err
}

type renderCommand struct {
	Notebooks []string `arg:"" optional:"" sep:"none" name:"notebook" help:"Notebooks, or folders of them. The default is all of notebooks/."`
	Out       string   `placeholder:"DIR" help:"Write the pages here. The default is site/ or, with --set, a folder in reports/."`
	InPlace   bool     `help:"Also store the new outputs in the notebooks themselves."`
	runFlags
	Jobs  int  `short:"j" placeholder:"N" help:"Run this many notebooks at once. The default is one for each core."`
	Serve bool `help:"Show the pages on this machine, and render again whenever a file is saved."`
	Port  int  `placeholder:"N" help:"The port for --serve. The default is 8000, or another if that is taken."`
}

func (c *renderCommand) Run(ctx context.Context, a *app) error {
	opt, err := c.options(a)
	if err := errors.Join(err, c.conflict()); err != nil {
		return err
	}
	if a.findPinned(c.Notebooks) && c.InPlace {
		return errors.New("--in-place cannot change the pinned library: leave it out, or render a copy")
	}
	opt.InPlace, opt.Jobs = c.InPlace, c.Jobs
	out := c.Out
	switch {
	case out != "":
	case len(c.Set) > 0:
		out = filepath.Join("reports", render.ReportName(c.Notebooks, opt.Values))
	default:
		out = filepath.Join(a.kit.Root, "site")
	}
	if c.Serve {
		return c.serve(ctx, a, out, opt)
	}
	if err := render.Site(ctx, c.Notebooks, out, opt); err != nil {
		return err
	}
	page := site.Index
	if chapters, _ := book.Find(a.kit.Root, c.Notebooks); len(c.Notebooks) > 0 && len(chapters) == 1 {
		page = chapters[0].Name + ".html"
	}
	fmt.Fprintln(a.stdout, "The pages are ready: open", filepath.Join(out, page))
	return nil
}

// conflict returns an error for flags that cannot be obeyed together.
func (c *renderCommand) conflict() error {
	switch {
	case c.Jobs < 0:
		return errors.New("--jobs cannot be negative")
	case c.InPlace && len(c.Set) > 0:
		return errors.New("--in-place with --set would store your values and their outputs in the notebook: leave out --in-place, or edit the notebook's parameters")
	case c.InPlace && c.NoExecute:
		return errors.New("--no-execute makes no outputs for --in-place to store: leave out one")
	case c.InPlace && c.Serve:
		return errors.New("--in-place with --serve would rewrite notebooks while you edit them: leave out one")
	case c.Port != 0 && !c.Serve:
		return errors.New("--port is for --serve")
	}
	return nil
}
