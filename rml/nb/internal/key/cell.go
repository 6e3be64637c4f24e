// Package key derives the name of a kept result from all that it depends on.
package key

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/rml-notebooks/robustml/rml/internal/build"
	"github.com/rml-notebooks/robustml/rml/internal/source"
)

// ErrUnknown marks a failure to learn what was compiled. It is no fault of the cell's.
var ErrUnknown = errors.New("cannot tell what code the cell runs")

// A Cell is the running program, as the kernel compiled it.
type Cell struct {
	build   *build.Build
	program *source.Program

	mu       sync.Mutex
	closures map[string]closure // by the packages asked for
}

// A closure is some packages and all that they import.
type closure struct {
	sum   [sha256.Size]byte
	paths []string
}

// Open reads the running cell's source.
func Open() (c *Cell, err error) {
	c = &Cell{closures: map[string]closure{}}
	if c.build, err = build.Cell(); err == nil {
		c.program, err = source.Parse(c.build.Files...)
		err = cmp.Or(c.build.Unedited(c.build.Files...), err)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnknown, err)
	}
	return c, nil
}

// closure hashes packages once. What was compiled does not change.
func (c *Cell) closure(packages []string) (closure, error) {
	slices.Sort(packages)
	packages = slices.Compact(packages)
	id := strings.Join(packages, "\n")

	c.mu.Lock()
	defer c.mu.Unlock()
	if known, ok := c.closures[id]; ok {
		return known, nil
	}
	graph, err := c.build.Load(context.Background(), packages)
	found := closure{paths: graph.Paths()}
	if err == nil {
		found.sum, err = graph.Sum(found.paths)
	}
	if err != nil {
		return found, fmt.Errorf("%w: %w", ErrUnknown, err)
	}
	c.closures[id] = found
	return found, nil
}
