package main

import (
	"context"
	"fmt"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/kernelspec"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/tools"
)

type installCommand struct {
	Undo bool `help:"Remove the kernel from Jupyter again."`
}

func (c *installCommand) Run(ctx context.Context, a *app) error {
	data, err := kernelspec.UserData()
	if err != nil {
		return err
	}
	if c.Undo {
		removed, err := kernelspec.Remove(data)
		if removed {
			fmt.Fprintln(a.stdout, "Removed", kernelspec.Path(data))
		} else if err == nil {
			fmt.Fprintln(a.stdout, "The kernel is not registered, so there is nothing to undo.")
		}
		return err
	}

	old, err := kernelspec.Read(data)
	if err != nil {
		return err
	}
	kernel, err := a.kit.Prepare(ctx, tools.Interactive)
	if err != nil {
		return err
	}
	if err := kernelspec.Write(data, a.kit.Root, kernel); err != nil {
		return err
	}
	fmt.Fprintf(a.stdout, "Wrote %s\nChoose the kernel %q in Jupyter or VS Code. To remove it, run install --undo.\n",
		kernelspec.Path(data), notebook.KernelTitle)
	if old != nil && old.Metadata.Origin.Root != a.kit.Root {
		fmt.Fprintf(a.stdout, "Its cells now import from %s, and no longer from %s.\n", a.kit.Root, old.Metadata.Origin.Root)
	}
	return nil
}
