package workspace

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// stagePattern names the hidden folder in which files wait until all are written.
const stagePattern = ".kernel-setup-*"

// optional are the files that a folder may already have, as a new repository does.
var optional = []string{".gitignore", "README.md"}

// Options say what a new workspace holds.
type Options struct {
	Title  string // The default comes from the folder's name, or is the book's own.
	Module string // The module's path. The default is example.com/ and the folder's name.
	Book   bool   // Whether to add a copy of the book.
}

// Create makes a workspace in dir, which may exist. It changes no file that is
// there, and on failure leaves nothing behind. It returns the optional files
// that it did not write because dir had its own.
func Create(ctx context.Context, dir string, src Source, opt Options) (skipped []string, err error) {
	dir, err = filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if err := CheckPath(dir); err != nil {
		return nil, err
	}
	if info, err := os.Stat(dir); exists(dir) && (err != nil || !info.IsDir()) {
		return nil, fmt.Errorf("%s cannot be a folder: choose another name", dir)
	}
	if Is(dir) {
		return nil, fmt.Errorf("%s is a workspace already: choose another folder, or run update to renew its library", dir)
	}
	files, err := contents(filepath.Base(dir), src, opt)
	if err != nil {
		return nil, err
	}
	for _, name := range optional {
		if exists(filepath.Join(dir, name)) {
			skipped = append(skipped, name)
			delete(files, name)
		}
	}
	moves, taken := plan(dir, files)
	if taken != nil {
		return nil, fmt.Errorf("%s already has %s, and init overwrites nothing: choose another folder", dir, Some(taken))
	}
	if err := place(ctx, dir, files, moves); err != nil {
		return nil, fmt.Errorf("cannot make %s: %w", dir, err)
	}
	return skipped, nil
}

// CheckPath returns an error if the kernel could not use a module in dir.
func CheckPath(dir string) error {
	if strings.Contains(dir, ",") {
		return fmt.Errorf("GoNB cannot use a folder with a comma in its path, such as %s: choose another, or rename it", dir)
	}
	return nil
}

// plan returns the highest files and folders that dir lacks, and the names that
// are in the way.
func plan(dir string, files tree) (moves, taken []string) {
	move, clash := map[string]bool{}, map[string]bool{}
	for name := range files {
		at := ""
		for part := range strings.SplitSeq(name, "/") {
			at = path.Join(at, part)
			if !exists(filepath.Join(dir, at)) {
				move[at] = true
				break
			}
			// The pinned folder is ours alone, since update replaces all of it.
			if info, err := os.Stat(filepath.Join(dir, at)); err != nil || !info.IsDir() || at == name || at == Pinned {
				clash[at] = true
				break
			}
		}
	}
	return slices.Sorted(maps.Keys(move)), slices.Sorted(maps.Keys(clash))
}

// place writes the files beside their places, and then moves them in. A folder
// that is new arrives whole, in one move.
func place(ctx context.Context, dir string, files tree, moves []string) error {
	base := dir
	for !exists(base) {
		moves, base = []string{filepath.Base(base)}, filepath.Dir(base)
	}
	inside, err := filepath.Rel(base, dir)
	if err != nil {
		return err
	}
	stage, err := os.MkdirTemp(base, stagePattern)
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(stage) }()
	if err := files.write(ctx, filepath.Join(stage, inside), 0o666); err != nil {
		return err
	}
	for i, name := range moves {
		err := os.ErrExist // It has appeared since the plan was made.
		if to := filepath.Join(base, name); !exists(to) {
			err = os.Rename(filepath.Join(stage, name), to)
		}
		if err != nil {
			for _, moved := range moves[:i] {
				err = errors.Join(err, os.Rename(filepath.Join(base, moved), filepath.Join(stage, moved)))
			}
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}
