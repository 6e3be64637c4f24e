// Package trail lets the library say what a piece of work used, besides its arguments.
//
// A note goes to each recording in progress. Under render it is also appended, as a
// line, to the file that RML_TRAIL names.
package trail

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// The environment variables that render sets for a notebook's cells.
const (
	EnvFile  = "RML_TRAIL" // The file for notes. Each run of a notebook has its own.
	EnvForce = "RML_FORCE" // If it is not empty, no result of an earlier run may be used.
)

// A Kind says what a note's value is.
type Kind string

// The kinds of note.
const (
	Seed     Kind = "seed"
	Table    Kind = "table" // A shipped table's name and SHA-256, with a space between.
	Read     Kind = "read"  // A path, as it was given. It may lead to a folder, or to nothing.
	Wrote    Kind = "wrote" // Likewise, of a file that was to be written.
	Variable Kind = "variable"
)

// A Note is one thing that was used.
type Note struct {
	Kind  Kind
	Value string
}

type set = map[Note]bool

var (
	mu         sync.Mutex
	recordings = map[*set]bool{}
	written    = set{}
	reads      = set{}
)

var file = sync.OnceValue(func() *os.File {
	f, _ := os.OpenFile(os.Getenv(EnvFile), os.O_WRONLY|os.O_APPEND, 0) // nil outside render
	return f
})

// Add makes a note.
func Add(kind Kind, value string) {
	note := Note{kind, value}
	mu.Lock()
	defer mu.Unlock()
	for notes := range recordings {
		(*notes)[note] = true
	}
	if kind == Read {
		reads[note] = true
	}
	if file() == nil || written[note] {
		return
	}
	written[note] = true
	if _, err := fmt.Fprintf(file(), "%s %q\n", kind, value); err != nil {
		// To go on would let render take a stale run for a fresh one.
		fmt.Fprintln(os.Stderr, "Error: cannot tell render what the cell uses:", err)
		os.Exit(1) //nolint:gocritic // The lock ends with the process.
	}
}

// Record returns the notes that are made, by any goroutine, while work runs.
func Record(work func()) []Note {
	notes := set{}
	mu.Lock()
	recordings[&notes] = true
	mu.Unlock()

	work()

	mu.Lock()
	defer mu.Unlock()
	delete(recordings, &notes)
	return Sorted(slices.Collect(maps.Keys(notes)))
}

// Reads returns the notes on all that the process has read so far.
func Reads() []Note {
	mu.Lock()
	defer mu.Unlock()
	return slices.Collect(maps.Keys(reads))
}

// Sorted puts notes in order, and drops those that repeat.
func Sorted(notes []Note) []Note {
	slices.SortFunc(notes, func(a, b Note) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Value, b.Value))
	})
	return slices.Compact(notes)
}

// Parse returns the notes in a file that [Add] wrote.
func Parse(text string) (notes []Note) {
	for line := range strings.Lines(text) {
		kind, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		unquoted, err := strconv.Unquote(value)
		if err == nil { // A workspace may pin a library that quotes nothing.
			value = unquoted
		}
		notes = append(notes, Note{Kind(kind), value})
	}
	return Sorted(notes)
}
