package main

import (
	"context"
	"fmt"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/kernelspec"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/tools"
)

type installCommand struct {
	Undo bool `help:"Remove this folder's kernel from Jupyter again."`
}

func (c *installCommand) Run(ctx context.Context, a *app) error {
	data, err := kernelspec.UserData()
	if err != nil {
		return err
	}
	if c.Undo {
		removed, err := kernelspec.Uninstall(data, a.kit.Root)
		for _, file := range removed {
			fmt.Fprintln(a.stdout, "Removed", file)
		}
		if removed == nil && err == nil {
			fmt.Fprintln(a.stdout, "This folder's kernel is not registered, so there is nothing to undo.")
		}
		return err
	}

	if _, err := kernelspec.Read(data, notebook.KernelName); err != nil { // Before a set-up that may take minutes.
		return err
	}
	kernel, err := a.kit.Prepare(ctx, tools.Interactive)
	if err != nil {
		return err
	}
	if err := kernelspec.Install(data, a.kit.Root, kernel); err != nil {
		return err
	}
	fmt.Fprintf(a.stdout, `Wrote %s
Wrote %s
Jupyter and VS Code now offer two kernels:
  %q, which notebooks ask for, serves the checkout or workspace that holds the notebook;
  %q always serves this one.
To remove them, run %s here.
`, kernelspec.Path(data, notebook.KernelName), kernelspec.Path(data, kernelspec.NameOf(a.kit.Root)),
		notebook.KernelTitle, kernelspec.TitleOf(a.kit.Root), a.command("install --undo"))
	return nil
}
