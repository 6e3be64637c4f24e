package nb

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"reflect"
	"runtime"
	"slices"
	"sync"

	"github.com/rml-notebooks/robustml/rml/internal/build"
	"github.com/rml-notebooks/robustml/rml/internal/cache"
	"github.com/rml-notebooks/robustml/rml/internal/trail"
	"github.com/rml-notebooks/robustml/rml/nb/internal/codec"
	"github.com/rml-notebooks/robustml/rml/nb/internal/key"
	"github.com/rml-notebooks/robustml/rml/nb/internal/store"
)

// A File is the path of a file or a folder. As an input of [Keep], it stands
// for its contents.
type File string

// Keep returns the result of compute, which it runs only if it has not kept
// that result already, in this cell or another, before a restart or since.
//
//	func sweep(ds *rml.Dataset, replicates int) *biasvar.Result {
//		return nb.Keep(func() (*biasvar.Result, error) {
//			return biasvar.Sweep(ctx, ds, tree.Depths(1, 12), biasvar.Options{Replicates: replicates})
//		}, ds, replicates)
//	}
//
// The inputs are the variables that compute uses, contexts aside, and the files
// that it reads, each as a [File]. A kept result is used only while these have
// the same contents, and while the code is the same: compute, the declarations
// and packages that it uses, and the version of Go.
//
// The result may be made of numbers, strings, dataframes, types with
// MarshalBinary and UnmarshalBinary methods, and slices, maps, pointers and
// structs with exported fields. A type that an interface holds must be known to
// [encoding/gob.Register].
//
// Keep fails the cell if compute returns an error, uses a variable that is not
// listed, changes an input, shows something, or returns what cannot be stored.
// Outside the kernel, it runs compute every time.
//
// Results are kept under RML_CACHE, or else the user's cache folder. Past 2 GB,
// those used longest ago are removed.
func Keep[T any](compute func() (T, error), inputs ...any) T {
	call := key.Call{Result: reflect.TypeFor[T](), Inputs: inputs, FileType: reflect.TypeFor[File]()}
	_, call.File, call.Line, _ = runtime.Caller(1)
	checkStorable(codec.Storable(call.Result))

	s := findSlot(call)
	if kept, ok := s.get(); ok {
		notes, data, _ := bytes.Cut(kept, []byte{0})
		if result, err := codec.Decode[T](data); err == nil && trail.Replay(notes) {
			return result
		}
	}

	notes, opened := trail.Record(), trail.Openings()
	computing.Add(1)
	result, err := func() (T, error) {
		defer computing.Add(-1)
		return compute()
	}()
	Check(err)
	if interrupted.Load() { // the result may be partial
		fail(errInterrupted)
	}

	result, data, err := roundTrip(result)
	checkStorable(err)
	s.put(slices.Concat(notes(), []byte{0}, data), opened)
	return result
}

// roundTrip returns v as it comes back from storage, so that a cell sees the
// same value whether it was computed or kept.
func roundTrip[T any](v T) (stored T, data []byte, err error) {
	if data, err = codec.Encode(v); err != nil {
		return stored, nil, err
	}
	if stored, err = codec.Decode[T](data); err != nil {
		return stored, nil, err
	}
	if again, err := codec.Encode(stored); err != nil || !bytes.Equal(again, data) {
		return stored, nil, errors.New("it comes back changed; UnmarshalBinary must undo MarshalBinary, which must always give the same bytes")
	}
	return stored, data, nil
}

var thisCell = sync.OnceValues(key.Open)

// A slot is where one result is kept, after the seeds and tables that it came
// from and a zero byte. The nil slot keeps nothing.
type slot struct {
	cell  *key.Cell
	call  key.Call
	key   cache.Key
	store store.Store
}

func findSlot(call key.Call) *slot {
	s := &slot{call: call}
	var err error
	if s.cell, err = thisCell(); err == nil {
		Context() // to hear of an interrupt
		s.key, err = s.cell.Key(call)
	}
	switch {
	case errors.Is(err, build.ErrNoSource), errors.Is(err, build.ErrEdited):
		return nil
	case errors.Is(err, key.ErrUnknown):
		warn(err)
		return nil
	case err != nil:
		fail(fmt.Errorf("nb.Keep: %w", err))
	}
	if s.store, err = store.Default(); err != nil {
		warn(err)
		return nil
	}
	return s
}

func (s *slot) get() ([]byte, bool) {
	if s == nil {
		return nil, false
	}
	return s.store.Get(s.key)
}

func (s *slot) put(data []byte, opened func() []trail.Opening) {
	if s == nil {
		return
	}
	if after, err := s.cell.Key(s.call); err != nil || after != s.key {
		fail(errors.New("nb.Keep: an input or a file changed while the function ran; a kept result cannot repeat that change, so work on a copy, and make random generators inside the function"))
	}
	if name := unlisted(opened()); name != "" {
		warn(fmt.Errorf("the function reads %q; list it, or its folder, as an nb.File", name))
	} else if err := s.store.Put(s.key, data); err != nil {
		warn(err)
	}
}

func checkStorable(err error) {
	if err != nil {
		fail(fmt.Errorf("nb.Keep: the result cannot be kept: %w", err))
	}
}

// warn reports a fault that costs time but leaves the result right.
func warn(err error) {
	fmt.Fprintln(os.Stderr, "Warning: nb.Keep: this result is not kept:", err)
}
