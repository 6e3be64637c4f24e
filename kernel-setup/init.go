package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/workspace"
)

type initCommand struct {
	Dir    string `arg:"" help:"The folder. It may exist: nothing in it is overwritten."`
	Book   bool   `help:"Add a copy of the book to edit."`
	Title  string `placeholder:"TEXT" help:"The title of the pages. The default comes from the folder's name."`
	Module string `placeholder:"PATH" help:"The Go module's path. The default is example.com/ and the folder's name."`
}

func (c *initCommand) Run(ctx context.Context, a *app) error {
	if c.Dir == "" {
		return errors.New("name a folder, or give . for this one")
	}
	skipped, err := workspace.Create(ctx, c.Dir, carried(), workspace.Options{Title: c.Title, Module: c.Module, Book: c.Book})
	if err != nil {
		return err
	}
	dir, err := filepath.Abs(c.Dir)
	if err != nil {
		return err
	}
	fmt.Fprintln(a.stdout, "Made a workspace in", dir)
	if skipped != nil {
		fmt.Fprintf(a.stdout, "Kept your own %s.\n", strings.Join(skipped, " and "))
	}
	if slices.Contains(skipped, ".gitignore") {
		fmt.Fprintln(a.stdout, "You may want it to ignore /site/ and .ipynb_checkpoints/.")
	}
	fmt.Fprintf(a.stdout, `Next:
  cd %s
  go tool kernel-setup lab      # edit %s in JupyterLab
  go tool kernel-setup render   # run the notebooks and write site/
Commit all of it, %s too, so that a clone gives the same numbers.
`, forShell(dir), workspace.Starter, workspace.Pinned)
	return nil
}

var plainPath = regexp.MustCompile(`^[\w./-]+$`)

// forShell quotes a path if a shell would take it for more than text.
func forShell(path string) string {
	if plainPath.MatchString(path) {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}

type updateCommand struct {
	Dir string `arg:"" optional:"" help:"The workspace. The default is the one that you are in."`
}

func (c *updateCommand) Run(ctx context.Context, a *app) error {
	root, err := filepath.Abs(cmp.Or(c.Dir, a.kit.Root, "."))
	if err != nil {
		return err
	}
	before, after, err := workspace.Update(ctx, root, carried())
	switch {
	case err != nil:
		return err
	case before == nil:
		fmt.Fprintf(a.stdout, "Pinned the library at %v.\n", after)
	case before.Same(after):
		fmt.Fprintf(a.stdout, "The workspace has this program's library, %v. For a newer one, run a newer kernel-setup's update.\n", after)
	default:
		fmt.Fprintf(a.stdout, "Moved the library from %v to %v.\n", before, after)
		fmt.Fprintln(a.stdout, "Run `go tool kernel-setup render --in-place` in the workspace, see what changed, and commit.")
	}
	return nil
}
