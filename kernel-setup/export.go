package main

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/render"
)

type exportCommand struct {
	Notebooks []string `arg:"" optional:"" sep:"none" name:"notebook" help:"Notebooks, or folders of them. The default is all of notebooks/."`
	Out       string   `placeholder:"FILE" help:"Write this file, whose name ends in .html, .pdf or .tex. The default is the notebook's name with .html, in the working folder."`
	HideCode  bool     `help:"Leave out the code, and keep what it shows."`
	runFlags
}

func (c *exportCommand) Run(ctx context.Context, a *app) error {
	opt, err := c.options(a)
	if err != nil {
		return err
	}
	a.findPinned(c.Notebooks)
	name := "book"
	switch {
	case len(c.Set) > 0:
		name = render.ReportName(c.Notebooks, opt.Values)
	case len(c.Notebooks) == 1:
		name = strings.TrimSuffix(filepath.Base(c.Notebooks[0]), ".ipynb")
	}
	file := cmp.Or(c.Out, name+".html")
	if err := render.Export(ctx, c.Notebooks, file, c.HideCode, opt); err != nil {
		return err
	}
	switch strings.ToLower(filepath.Ext(file)) {
	case ".tex":
		fmt.Fprintln(a.stdout, "The source is ready: in its folder, run pdflatex twice on", file)
	case ".pdf":
		fmt.Fprintln(a.stdout, "The paper is ready: open", file)
	default:
		fmt.Fprintln(a.stdout, "The page is ready: open", file)
	}
	return nil
}
