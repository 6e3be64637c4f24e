package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/tools"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/workspace"
)

// readersCopy is the workspace that lab makes for a reader who has none.
const readersCopy = "robustml-book"

// goOutside gives a module to a command that was run outside any. What only
// reads gets the built-in book, unpacked in the cache. What could edit the book
// gets a copy that the reader owns, or is refused.
func (a *app) goOutside(ctx context.Context, name string, line *commandLine) error {
	switch name {
	case "update":
		return nil
	case "lab":
		return a.useReadersCopy(ctx)
	}
	a.outside = true
	if err := a.kit.Unpack(ctx, carried()); err != nil {
		return err
	}
	switch name {
	case "render":
		c := &line.Render
		if len(c.Set) == 0 {
			c.Out = cmp.Or(c.Out, "site")
		}
		if a.findBuiltIn(c.Notebooks) && c.InPlace {
			return errors.New("--in-place cannot change the built-in book: `kernel-setup init DIR --book` makes a copy of your own")
		}
	case "export":
		a.findBuiltIn(line.Export.Notebooks)
	case "check":
		a.findBuiltIn(line.Check.Notebooks)
	}
	return nil
}

// findBuiltIn points the paths that name nothing here at the built-in book, tells
// the user what will be used, and reports whether any of that book will be.
func (a *app) findBuiltIn(paths []string) bool {
	used := findIn(a.kit.Root, paths) || len(paths) == 0
	what := "library"
	if used {
		what = "book"
	}
	fmt.Fprintf(a.stderr, "There is no workspace here, so this uses the %s built into kernel-setup (%s). For notebooks of your own, run %s.\n",
		what, version(), a.command("init DIR"))
	return used
}

// findIn points the paths that name nothing here at the module in root, and reports
// whether it found any there.
func findIn(root string, paths []string) (found bool) {
	for i, path := range paths {
		if _, err := os.Stat(path); err == nil || !filepath.IsLocal(path) {
			continue
		}
		for _, dir := range []string{root, filepath.Join(root, book.Folder)} {
			if _, err := os.Stat(filepath.Join(dir, path)); err == nil {
				paths[i], found = filepath.Join(dir, path), true
			}
		}
	}
	return found
}

// findPinned points the paths that name nothing in a workspace at the book in its
// pinned library, and reports whether it found any there.
func (a *app) findPinned(paths []string) bool {
	if !workspace.Is(a.kit.Root) {
		return false
	}
	findIn(a.kit.Root, paths) // The user's own notebooks come first.
	found := findIn(filepath.Join(a.kit.Root, workspace.Pinned), paths)
	if found {
		fmt.Fprintf(a.stderr, "This uses the book in %s. To edit a notebook of it, copy that to %s/.\n",
			workspace.Pinned, book.Folder)
	}
	return found
}

func (a *app) useReadersCopy(ctx context.Context) error {
	dir, err := filepath.Abs(readersCopy)
	if err != nil {
		return err
	}
	if workspace.Is(dir) {
		fmt.Fprintln(a.stderr, "Opening your copy of the book in", dir)
	} else {
		if _, err := workspace.Create(ctx, dir, carried(), workspace.Options{Book: true}); err != nil {
			return fmt.Errorf("there is no workspace here, and no room for a copy of the book: %w", err)
		}
		fmt.Fprintln(a.stderr, "There is no workspace here, so your own copy of the book is now in", dir)
	}
	a.kit, err = tools.Find(ctx, dir, a.kit.Cache, a.stderr)
	return err
}
