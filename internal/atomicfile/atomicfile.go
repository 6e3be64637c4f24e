// Package atomicfile replaces a file in one step, so that a reader finds the old
// content or the new, and never a part.
//
// The usual library for this, renameio, leaves out Windows.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// DraftPrefix begins the name of every draft.
const DraftPrefix = ".draft-"

// A Draft is a new file beside the one that it will replace.
type Draft struct {
	*os.File
	target string
}

// Create starts a draft of the file at path. A file that is there already keeps
// its permissions. A new one gets perm, less the umask.
func Create(path string, perm fs.FileMode) (*Draft, error) {
	name := filepath.Join(filepath.Dir(path), DraftPrefix+rand.Text())
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return nil, err
	}
	old, err := os.Lstat(path)
	if err == nil && old.Mode().IsRegular() {
		_ = file.Chmod(old.Mode().Perm()) // Some file systems have no permissions.
	}
	return &Draft{file, path}, nil
}

// Commit waits until the draft is on the disk, and puts it in place.
func (d *Draft) Commit() error {
	if err := d.Sync(); err != nil {
		return err
	}
	return d.Rename()
}

// Rename puts the draft in place at once. A power cut may then leave it damaged.
func (d *Draft) Rename() error {
	if err := d.Close(); err != nil {
		return err
	}
	err := os.Rename(d.Name(), d.target)
	if link, ok := errors.AsType[*os.LinkError](err); ok {
		return &fs.PathError{Op: "replace", Path: d.target, Err: link.Err}
	}
	return err
}

// Discard removes the draft, unless it is in place.
func (d *Draft) Discard() {
	_ = d.Close()
	_ = os.Remove(d.Name())
}

// Write is like [os.WriteFile], in one step.
func Write(path string, data []byte, perm fs.FileMode) error {
	draft, err := Create(path, perm)
	if err != nil {
		return err
	}
	defer draft.Discard()
	if _, err := draft.Write(data); err != nil {
		return err
	}
	return draft.Commit()
}
