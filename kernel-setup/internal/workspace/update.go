package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rml-notebooks/robustml/internal/atomicfile"
)

// Update replaces the pinned copy of the workspace in root by the source. It
// returns the records before and after; the first is nil if the copy had gone.
// It refuses a copy that has been edited.
func Update(ctx context.Context, root string, src Source) (before, after *Pin, err error) {
	if !Is(root) {
		return nil, nil, fmt.Errorf("%s is not a workspace: give the folder that init made", root)
	}
	library, after, err := src.pinned()
	if err != nil {
		return nil, nil, err
	}
	dir := filepath.Join(root, Pinned)
	if exists(dir) {
		before, err = unedited(root)
		if err != nil {
			return nil, nil, fmt.Errorf("%w\nNothing was changed. "+
				"To start afresh, move %s elsewhere and run update again", err, dir)
		}
	}

	goMod, errMod := os.ReadFile(filepath.Join(root, "go.mod"))
	goSum, errSum := os.ReadFile(filepath.Join(root, "go.sum"))
	if errors.Is(errSum, fs.ErrNotExist) {
		errSum = nil
	}
	if err := errors.Join(errMod, errSum); err != nil {
		return nil, nil, err
	}
	module, err := require(goMod, goSum, library, src.Release)
	if err != nil {
		return nil, nil, err
	}

	stage, err := os.MkdirTemp(root, stagePattern)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = os.RemoveAll(stage) }()
	fresh, old := filepath.Join(stage, "new"), filepath.Join(stage, "old")
	if err := errors.Join(library.write(ctx, fresh, 0o666), os.MkdirAll(filepath.Dir(dir), 0o777)); err != nil {
		return nil, nil, err
	}
	// The old copy builds with the new requirements, so they go first.
	for _, name := range []string{"go.sum", "go.mod"} {
		if err := atomicfile.Write(filepath.Join(root, name), module[name], 0o666); err != nil {
			return nil, nil, err
		}
	}
	if before != nil {
		if err := os.Rename(dir, old); err != nil {
			return nil, nil, err
		}
	}
	if err := os.Rename(fresh, dir); err != nil {
		_ = os.Rename(old, dir) // There may be nothing to put back.
		return nil, nil, err
	}
	return before, after, nil
}

// unedited returns the workspace's record, unless replacing the copy would lose work.
func unedited(root string) (*Pin, error) {
	pin, err := ReadPin(root)
	if err != nil {
		return nil, err
	}
	edited, _, err := pin.Edits(root)
	if err == nil && edited != nil {
		err = fmt.Errorf("the pinned copy has edits that would be lost, in %s", Some(edited))
	}
	return pin, err
}
