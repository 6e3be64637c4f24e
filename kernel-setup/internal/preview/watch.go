package preview

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
)

// pause is the least time between two looks at the files.
const pause = 250 * time.Millisecond

// A Watcher notices changes to files. It looks at them again and again, which
// works on any file system and for files that do not exist yet.
type Watcher struct {
	mu    sync.Mutex
	paths []string
}

// Add watches a file, or a folder and all below it but hidden files and sites.
func (w *Watcher) Add(path string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !slices.Contains(w.paths, path) {
		w.paths = append(w.paths, path)
	}
}

// A snapshot has the size and time of each file.
type snapshot map[string]string

func (w *Watcher) look() snapshot {
	w.mu.Lock()
	paths := slices.Clone(w.paths)
	w.mu.Unlock()
	s := snapshot{}
	for _, top := range paths {
		files, _ := book.Files(top) // What cannot be read cannot be rendered either, and the build says so.
		for _, path := range append(files, top) {
			if info, err := os.Stat(path); err == nil && !info.IsDir() {
				s[path] = fmt.Sprint(info.Size(), info.ModTime().UnixNano())
			}
		}
	}
	return s
}

// isSource reports whether a file is one that people write and cells do not.
func isSource(path string) bool {
	return slices.Contains([]string{".ipynb", ".go", ".mod", ".toml", ".bib"}, filepath.Ext(path)) ||
		filepath.Base(path) == book.FrontFile
}

// sourceEdited reports whether a source of s has changed or gone in a later snapshot.
func (s snapshot) sourceEdited(later snapshot) bool {
	for path, state := range s {
		if isSource(path) && later[path] != state {
			return true
		}
	}
	return false
}

// wait returns when changed is true of the files, or ctx ends. It spends at most
// a tenth of its time looking.
func (w *Watcher) wait(ctx context.Context, changed func(snapshot) bool) {
	for {
		start := time.Now()
		if changed(w.look()) {
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(max(pause, 10*time.Since(start))):
		}
	}
}

// Repeat calls build now and after each change, until ctx ends. Saving a source
// cancels a build and starts another. A file that was added by name is an input, so
// a change to it during a build earns one more. Other files that change then are
// taken to be the build's own work, or a notebook that writes one would never rest.
func (w *Watcher) Repeat(ctx context.Context, build func(context.Context)) {
	again := false
	for ctx.Err() == nil {
		before := w.look()
		attempt, cancel := context.WithCancel(ctx)
		var watching sync.WaitGroup
		watching.Go(func() {
			w.wait(attempt, before.sourceEdited)
			cancel()
		})
		build(attempt)
		cancelled := attempt.Err() != nil
		cancel()
		watching.Wait()
		after := w.look()
		// Never twice in a row: one notebook may write what another reads.
		again = !again && w.inputEdited(before, after)
		if !again && !cancelled && !before.sourceEdited(after) && !after.notebookAdded(before) {
			w.wait(ctx, func(now snapshot) bool { return !maps.Equal(now, after) })
		}
	}
}

// inputEdited reports whether a file that was added by name has changed or gone.
func (w *Watcher) inputEdited(before, after snapshot) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.ContainsFunc(w.paths, func(path string) bool {
		return before[path] != "" && before[path] != after[path]
	})
}

// notebookAdded reports whether s has a notebook that an earlier snapshot lacks.
func (s snapshot) notebookAdded(earlier snapshot) bool {
	for path := range s {
		if filepath.Ext(path) == ".ipynb" && earlier[path] == "" {
			return true
		}
	}
	return false
}
