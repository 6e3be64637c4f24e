package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/render"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/site"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/tools"
)

type renderCommand struct {
	Notebooks   []string      `arg:"" optional:"" name:"notebook" help:"Notebooks, or folders of them. The default is all of notebooks/."`
	Out         string        `placeholder:"DIR" help:"Write the pages here, not in site/."`
	InPlace     bool          `help:"Also store the new outputs in the notebooks themselves."`
	CellTimeout time.Duration `default:"10m" help:"Fail a cell that takes longer than this; 0 means never."`
	Jobs        int           `short:"j" placeholder:"N" help:"Run this many notebooks at once. The default is one for each core."`
}

func (c *renderCommand) Run(ctx context.Context, a *app) error {
	if c.CellTimeout < 0 || c.Jobs < 0 {
		return errors.New("--cell-timeout and --jobs cannot be negative")
	}
	chapters, err := book.Find(a.kit.Root, c.Notebooks)
	if err != nil {
		return err
	}
	out := cmp.Or(c.Out, filepath.Join(a.kit.Root, "site"))
	if err := site.CanPublish(out, chapters); err != nil { // Before a set-up that may take minutes.
		return err
	}
	kernel, err := a.kit.Prepare(ctx, tools.Headless)
	if err != nil {
		return err
	}
	err = render.Run(ctx, chapters, render.Options{
		Kernel: kernel, Out: out, Whole: len(c.Notebooks) == 0, InPlace: c.InPlace,
		CellLimit: c.CellTimeout, Jobs: c.Jobs, Log: a.stderr,
	})
	if err == nil {
		fmt.Fprintln(a.stdout, "The pages are ready: open", filepath.Join(out, site.Index))
	}
	return err
}
