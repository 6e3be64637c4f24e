// Package memo names a result by the code and the values behind it, and keeps it for
// as long as its [inputs.Inputs] hold. It serves nb.Keep and a comparison's store.
package memo

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"os"
	"slices"
	"time"

	"github.com/rml-notebooks/robustml/internal/cache"
	"github.com/rml-notebooks/robustml/internal/inputs"
	"github.com/rml-notebooks/robustml/internal/trail"
)

// A Doubt says why a result must be computed each time. Any other error in making a
// key is a mistake in the user's code, and says how to mend it.
type Doubt string //nolint:errname // It is seldom a failure.

func (d Doubt) Error() string { return string(d) }

// The doubts about the program as a whole.
const (
	ErrNoCell Doubt = "the program is not a notebook's cell"
	errUnseen Doubt = "the program's source, or the go command, is not at hand"
	errEdited Doubt = "a source file has changed since the program was compiled"
)

// A Key names a result.
type Key struct {
	sum   cache.Key
	notes []trail.Note // The files and variables that its code names.

	// declared says that the code reads files by names that it computes, and that the
	// user has listed them. Render takes nobody's word from one run to the next.
	declared bool
	// stateful says that the code uses variables of other packages, which may hold
	// anything that the process has read.
	stateful bool
	// ranEarlier says that some of the code has already run.
	ranEarlier bool
	// concurrent says that other work goes on meanwhile, whose seeds would be recorded too.
	concurrent bool
}

// Equal reports whether two keys name the same result.
func (k Key) Equal(other Key) bool { return k.sum == other.sum }

// With returns the key of the same code, given more data.
func (k Key) With(data []byte) Key {
	k.sum = sha256.Sum256(slices.Concat(k.sum[:], data))
	return k
}

// RanEarlier returns the key of a value that stands for code which has already run,
// and made the given notes.
func (k Key) RanEarlier(notes []trail.Note) Key {
	k.notes = slices.Concat(k.notes, notes)
	k.ranEarlier = true
	return k
}

// An entry is stored as a line of JSON before its result.
type entry struct {
	Inputs inputs.Inputs
	Notes  []trail.Note
	Run    string // Which run of a notebook under render made it, if any.
}

// Get returns the result that is stored under the key, unless it is stale. It repeats
// the notes that were made when the result was computed.
func (k Key) Get(folder *cache.Folder) (result []byte, ok bool) {
	content, _ := folder.Get(k.sum)
	head, result, _ := bytes.Cut(content, []byte("\n"))
	var e entry
	if json.Unmarshal(head, &e) != nil || e.Inputs.Changed() != "" {
		return nil, false
	}
	run := os.Getenv(trail.EnvFile)
	if run != "" && run != e.Run && (k.declared || os.Getenv(trail.EnvForce) != "") {
		return nil, false
	}
	for _, note := range e.Notes {
		trail.Add(note.Kind, note.Value)
	}
	return result, true
}

// Watch runs compute, and returns a function that stores its result under the key.
func (k Key) Watch(compute func()) (put func(folder *cache.Folder, result []byte) error) {
	began := time.Now()
	notes := trail.Record(func() {
		for _, note := range k.notes {
			trail.Add(note.Kind, note.Value)
		}
		compute()
	})
	if k.stateful {
		notes = append(notes, trail.Reads()...)
	}
	if k.stateful || k.ranEarlier {
		began = started
	}
	if k.concurrent {
		notes = slices.DeleteFunc(notes, func(n trail.Note) bool { return n.Kind == trail.Seed })
	}
	return func(folder *cache.Folder, result []byte) error {
		e := entry{inputs.Observe(notes, began), notes, os.Getenv(trail.EnvFile)}
		if e.Inputs.Untracked != nil {
			return Doubt(e.Inputs.Untracked[0])
		}
		head, err := json.Marshal(e)
		if err != nil {
			return err
		}
		return folder.Put(k.sum, slices.Concat(head, []byte("\n"), result))
	}
}
