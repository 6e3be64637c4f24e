// Package output writes a result to a file in one step, and finds out before any work
// is done whether that will be possible.
package output

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/internal/atomicfile"
	"github.com/rml-notebooks/robustml/internal/trail"
)

// Check returns an error unless a file can be written at path, and is none of the
// inputs under any name. It changes nothing.
func Check(path string, inputs ...string) error {
	trail.Add(trail.Wrote, path) // the answer depends on what is there
	info, err := os.Stat(path)
	if err == nil && info.IsDir() || strings.HasSuffix(filepath.ToSlash(path), "/") {
		return fmt.Errorf("%q is a folder; name a file to write", path)
	}
	if err == nil {
		for _, input := range inputs {
			other, err := os.Stat(input)
			if err == nil && os.SameFile(info, other) {
				return fmt.Errorf("writing %q would overwrite the input %q; name another file", path, input)
			}
		}
		if !info.Mode().IsRegular() {
			return nil
		}
		if info.Mode().Perm()&0o222 == 0 {
			return unwritable(path, errors.New("it is read-only"))
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return unwritable(path, err)
	}
	draft, err := atomicfile.Create(target(path), 0o666)
	if err != nil {
		return unwritable(path, err)
	}
	draft.Discard()
	return nil
}

// Write replaces the file at path, or the one that it links to. Whatever happens, the
// file is either as it was or complete. A pipe or a device is simply written to.
func Write(path string, data []byte) error {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		trail.Add(trail.Wrote, path)
		return unwritable(path, os.WriteFile(path, data, 0o666))
	}
	return Stream(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Stream is like [Write], for a plain file whose content is too large to hold. If write
// fails for a reason of its own, that error is returned as it is.
func Stream(path string, write func(io.Writer) error) error {
	trail.Add(trail.Wrote, path)
	draft, err := atomicfile.Create(target(path), 0o666)
	if err != nil {
		return unwritable(path, err)
	}
	defer draft.Discard()
	err = write(draft)
	if failure, ok := errors.AsType[*fs.PathError](err); ok && failure.Path == draft.Name() {
		return unwritable(path, failure)
	}
	if err != nil {
		return err
	}
	return unwritable(path, draft.Commit())
}

// target returns the file that path links to, or path itself.
func target(path string) string {
	linked, err := filepath.EvalSymlinks(path)
	if err != nil {
		return path
	}
	return linked
}

func unwritable(path string, err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot write %q, as there is no folder %q; make it first", path, filepath.Dir(path))
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err // its path is that of the draft
	}
	return fmt.Errorf("cannot write %q (%w); name another file, or make room", path, err)
}

// Foreign reports whether path is a file that starts with the name of none of these
// formats. One that is cut off within such a name is not foreign, nor is an empty one.
func Foreign(path string, formats ...string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return false // whoever reads it next can say why it cannot be read
	}
	defer f.Close() //nolint:errcheck // it is only read
	start, err := io.ReadAll(io.LimitReader(f, 64))
	return err != nil || !slices.ContainsFunc(formats, func(name string) bool {
		return strings.HasPrefix(string(start), name+" ") || strings.HasPrefix(name, string(start))
	})
}
