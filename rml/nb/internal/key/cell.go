// Package key derives the name of a kept result from all that it depends on.
package key

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/rml-notebooks/robustml/rml/nb/internal/deps"
	"github.com/rml-notebooks/robustml/rml/nb/internal/source"
)

var (
	// ErrNoCell means that the running program is not the one in a kernel's folder.
	ErrNoCell = errors.New("the program is not a notebook cell")
	// ErrUnknown marks a failure to learn what was compiled. It is no fault of the cell's.
	ErrUnknown = errors.New("cannot tell what code the cell runs")
)

// A Cell is the running program, as the kernel compiled it.
type Cell struct {
	build   deps.Build
	program *source.Program

	mu       sync.Mutex
	closures map[string]deps.Closure // by the packages asked for
}

// Open reads the running program's source from dir, the kernel's folder.
func Open(dir string) (*Cell, error) {
	executable, err := os.Executable()
	info, ok := debug.ReadBuildInfo()
	if err != nil || !ok || !sameFile(filepath.Dir(executable), dir) {
		return nil, ErrNoCell
	}
	c := &Cell{build: deps.Build{Dir: dir, Info: info}, closures: map[string]deps.Closure{}}
	if err := c.read(executable); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnknown, err)
	}
	return c, nil
}

// read parses the source. The kernel writes it just before it compiles, which
// dates the start of the build.
func (c *Cell) read(executable string) error {
	entries, err := os.ReadDir(c.build.Dir)
	if err != nil {
		return err
	}
	var paths []string
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".go") {
			paths = append(paths, filepath.Join(c.build.Dir, entry.Name()))
		}
	}
	if c.program, err = source.Parse(paths...); err != nil {
		return err
	}
	for _, path := range paths {
		changed, err := deps.Changed(path)
		if err != nil {
			return err
		}
		if changed.After(c.build.Started) {
			c.build.Started = changed
		}
	}
	linked, err := deps.Changed(executable)
	if err == nil && (paths == nil || c.build.Started.After(linked)) {
		return deps.ErrEdited
	}
	return err
}

// owns reports whether a file name from the runtime is in the cell's own package.
func (c *Cell) owns(file string) bool {
	dir := filepath.Dir(file)
	return dir == c.build.Info.Main.Path || sameFile(dir, c.build.Dir) // the first with -trimpath
}

// closure hashes packages once. What was compiled does not change.
func (c *Cell) closure(packages []string) (deps.Closure, error) {
	slices.Sort(packages)
	packages = slices.Compact(packages)
	id := strings.Join(packages, "\n")

	c.mu.Lock()
	defer c.mu.Unlock()
	if closure, ok := c.closures[id]; ok {
		return closure, nil
	}
	closure, err := c.build.Closure(packages)
	if err != nil {
		return closure, fmt.Errorf("%w: %w", ErrUnknown, err)
	}
	c.closures[id] = closure
	return closure, nil
}

func sameFile(a, b string) bool {
	x, errA := os.Stat(a)
	y, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(x, y)
}
