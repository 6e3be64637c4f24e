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
	Notebook string `arg:"" help:"The notebook."`
	Out      string `placeholder:"FILE" help:"Write this file. The default is the notebook's name with .html, in the working folder."`
	runFlags
}

func (c *exportCommand) Run(ctx context.Context, a *app) error {
	opt, err := c.options(a)
	if err != nil {
		return err
	}
	name := strings.TrimSuffix(filepath.Base(c.Notebook), ".ipynb")
	if len(c.Set) > 0 {
		name = render.ReportName([]string{c.Notebook}, opt.Values)
	}
	file := cmp.Or(c.Out, name+".html")
	if err := render.Export(ctx, c.Notebook, file, opt); err != nil {
		return err
	}
	fmt.Fprintln(a.stdout, "The page is ready: open", file)
	return nil
}
