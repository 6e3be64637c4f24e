// Package program is what outside learners share with the work that fits them. It travels in
// errors and contexts, and so passes through any learner or ladder that lies between.
package program

import (
	"context"
	"log"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
)

// A Fault is a program's failure to start, to stay alive, to answer in time or to keep to the
// protocol. Its cause may be the machine, so work that goes on past a failed fit stops at this.
type Fault struct{ Err error } //nolint:errname // It reads as program.Fault.

func (f Fault) Error() string { return f.Err.Error() }
func (f Fault) Unwrap() error { return f.Err }

// Typed returns one of a parameter's values as a program should get it: as an integer if they
// all are whole. So a depth is 1, but a share that runs from 0.5 is 1.0.
func Typed(v float64, all []float64) any {
	const exact = 1 << 53 // past this, every float64 is whole
	if slices.ContainsFunc(all, func(v float64) bool { return v != math.Trunc(v) || math.Abs(v) > exact }) {
		return v
	}
	return int64(v)
}

// A Version is a program as it was at one time.
type Version struct {
	Name string
	Hash string // of its files, and of what it says of its libraries
}

type watchKey struct{}

// Watch returns a context, and a function that lists the programs used under it so far.
func Watch(ctx context.Context) (_ context.Context, used func() []Version) {
	var mu sync.Mutex
	seen := map[Version]bool{}
	add := func(v Version) {
		mu.Lock()
		defer mu.Unlock()
		seen[v] = true
	}
	return context.WithValue(ctx, watchKey{}, add), func() []Version {
		mu.Lock()
		defer mu.Unlock()
		return slices.SortedFunc(maps.Keys(seen), func(a, b Version) int {
			return strings.Compare(a.Name+a.Hash, b.Name+b.Hash)
		})
	}
}

// Use says that a program has been used.
func Use(ctx context.Context, v Version) {
	if add, ok := ctx.Value(watchKey{}).(func(Version)); ok {
		add(v)
	}
}

type warnKey struct{}

// WithWarnings returns a context under which warnings go to show, and not to package log.
func WithWarnings(ctx context.Context, show func(warning string)) context.Context {
	return context.WithValue(ctx, warnKey{}, show)
}

// Warn passes on a program's warning.
func Warn(ctx context.Context, warning string) {
	if show, ok := ctx.Value(warnKey{}).(func(string)); ok {
		show(warning)
		return
	}
	log.Print("external: warning: ", warning)
}
