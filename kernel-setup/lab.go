package main

import (
	"context"
	"fmt"
	"slices"
	"syscall"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/lab"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/tools"
)

type labCommand struct {
	Port      uint16 `placeholder:"N" help:"Listen on this port. The default is 8888, or the next that is free."`
	NoBrowser bool   `help:"Print the address, but open no browser."`
}

func (c *labCommand) Run(ctx context.Context, a *app) error {
	program, err := lab.Ensure(ctx, a.kit.Cache, a.stderr)
	if err != nil {
		return err
	}
	kernel, err := a.kit.Prepare(ctx, tools.Interactive)
	if err != nil {
		return err
	}
	cmd, err := lab.Command(lab.Options{
		Program: program, Kernel: kernel, Root: a.kit.Root, First: firstNotebook(a.kit.Root), Cache: a.kit.Cache,
		Port: int(c.Port), NoBrowser: c.NoBrowser,
	})
	if err != nil {
		return err
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	fmt.Fprintf(a.stderr, "Starting %s. Press Ctrl-C to stop it.\n", program)
	// JupyterLab takes this process's place, and so gets its signals directly.
	return fmt.Errorf("starting %s: %w", program, syscall.Exec(cmd.Path, cmd.Args, cmd.Environ()))
}

// firstNotebook returns the file that opens the book, or "". A book that is empty
// or has a slip in its settings must open too, since that is how it gets mended.
func firstNotebook(root string) string {
	chapters, err := book.Find(root, nil)
	if err != nil {
		return ""
	}
	first := chapters[0]
	if b, err := book.Load(root); err == nil {
		first = slices.MinFunc(chapters, func(x, y book.Chapter) int { return b.Compare(x.Name, y.Name) })
	}
	return first.Name + ".ipynb"
}
