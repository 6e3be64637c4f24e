package main

import (
	"context"
	"fmt"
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
	first := ""
	if chapters, err := book.Find(a.kit.Root, nil); err == nil { // An empty book can be opened too.
		first = chapters[0].Name + ".ipynb"
	}
	cmd, err := lab.Command(lab.Options{
		Program: program, Kernel: kernel, Root: a.kit.Root, First: first, Cache: a.kit.Cache,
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
