// Package program is what outside learners share with the work that fits them. It travels in
// errors and contexts, and so passes through any learner or ladder that lies between.
package program

import (
	"cmp"
	"context"
	"log"
	"maps"
	"math"
	"slices"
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

// A watch holds the hash of each program that a piece of work has used, by name.
type watch struct {
	mu     sync.Mutex
	hashes map[string]string
}

type watchKey struct{}

// Watch returns a context under which no program may change. Work within watched work shares its watch.
func Watch(ctx context.Context) context.Context {
	if ctx.Value(watchKey{}) != nil {
		return ctx
	}
	return context.WithValue(ctx, watchKey{}, &watch{hashes: map[string]string{}})
}

// Use says that a program is being used. It reports false if another version of it has been.
func Use(ctx context.Context, v Version) bool {
	w, ok := ctx.Value(watchKey{}).(*watch)
	if !ok {
		return true
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.hashes[v.Name] = cmp.Or(w.hashes[v.Name], v.Hash)
	return w.hashes[v.Name] == v.Hash
}

// Used lists the programs that have been used under a context from [Watch].
func Used(ctx context.Context) (versions []Version) {
	w := ctx.Value(watchKey{}).(*watch)
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, name := range slices.Sorted(maps.Keys(w.hashes)) {
		versions = append(versions, Version{name, w.hashes[name]})
	}
	return versions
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
