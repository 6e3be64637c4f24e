package render

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"

	"github.com/rml-notebooks/robustml/internal/atomicfile"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/param"
)

// finish gives a job the outputs of its last run, and stamps it.
func (r *renderer) finish(j *job) error {
	if j.last.nb != j.nb {
		if err := j.nb.TakeOutputs(j.last.nb); err != nil {
			return err
		}
	}
	if r.Input != nil {
		for _, path := range j.last.Inputs.Paths() {
			r.Input(path)
		}
	}
	origin := j.last.Origin
	if len(r.Values) > 0 {
		origin = withoutPaths(*origin)
	}
	// The published notebook names the same files from its own folder, so it
	// repeats the run without showing where on this machine that was.
	err := param.Set(j.nb, r.Values, func(path string) string { return relative(j.folder, meant(path)) })
	if err := errors.Join(err, j.nb.Stamp(origin)); err != nil || !r.InPlace {
		return err
	}
	content, err := j.nb.Bytes()
	if err != nil {
		return err
	}
	return replace(j.Path, j.original, content)
}

// replace writes a file atomically, unless it no longer holds what was read.
func replace(path string, original, content []byte) error {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	current, err := os.ReadFile(path)
	switch {
	case err != nil:
		return err
	case bytes.Equal(current, content):
		return nil
	case !bytes.Equal(current, original):
		return errors.New("it was edited while it ran, so its outputs were not stored: render it again")
	}
	return atomicfile.Write(path, content, 0o644)
}
