package nb

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"reflect"
	"runtime"

	"github.com/rml-notebooks/robustml/internal/cache"
	"github.com/rml-notebooks/robustml/rml/internal/memo"
	"github.com/rml-notebooks/robustml/rml/internal/value"
)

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
// that it reads by computed names, each as a [File]. To depend on one field alone,
// list that field. A kept result is used only while these have the same contents,
// and while the code is the same: compute, the declarations and packages that it
// uses, and the version of Go.
//
// The result may be made of numbers, strings, dataframes, types with
// MarshalBinary and UnmarshalBinary methods, and slices, maps, pointers and
// structs with exported fields. A type that an interface holds must be known to
// [encoding/gob.Register]; GoNB runs each function named init_… as an init. What two
// pointers share comes back as two copies.
//
// Keep fails the cell if compute returns an error, uses a variable that is not
// listed, changes an input, shows something, or returns what cannot be stored.
// It warns, and keeps nothing, if compute uses what cannot be tracked, such as the
// clock. Outside the kernel, it runs compute every time.
//
// docs/caching.md has the whole of the rules, and says where results are kept.
func Keep[T any](compute func() (T, error), inputs ...any) T {
	call := memo.Call{Result: reflect.TypeFor[T](), Inputs: inputs, FileType: reflect.TypeFor[File]()}
	_, call.File, call.Line, _ = runtime.Caller(1)
	checkStorable(value.Storable(call.Result))

	key, folder := locate(call)
	if folder != nil {
		if data, ok := key.Get(folder); ok {
			result, err := value.Decode[T](data)
			if err == nil {
				return result
			}
		}
	}

	var (
		result T
		err    error
	)
	put := key.Watch(func() {
		computing.Add(1)
		defer computing.Add(-1)
		result, err = compute()
	})
	Check(err)
	if interrupted.Load() { // the result may be partial
		fail(errInterrupted)
	}

	result, data, err := roundTrip(result)
	checkStorable(err)
	if folder != nil {
		checkUnchanged(call, key)
		warn(put(folder, data))
	}
	return result
}

// roundTrip returns v as it comes back from storage, so that a cell sees the
// same value whether it was computed or kept.
func roundTrip[T any](v T) (stored T, data []byte, err error) {
	data, err = value.Encode(v)
	if err != nil {
		return stored, nil, err
	}
	stored, err = value.Decode[T](data)
	if err != nil {
		return stored, nil, err
	}
	again, err := value.Encode(stored)
	if err != nil || !bytes.Equal(again, data) {
		return stored, nil, errors.New("it comes back changed; " +
			"UnmarshalBinary must undo MarshalBinary, which must always give the same bytes")
	}
	return stored, data, nil
}

// locate returns where a call's result is kept. The folder is nil if it cannot be kept.
func locate(call memo.Call) (memo.Key, *cache.Folder) {
	key, err := keyOf(call)
	if _, doubt := errors.AsType[memo.Doubt](err); err != nil && !doubt {
		fail(fmt.Errorf("nb.Keep: %w", err))
	}
	var folder *cache.Folder
	if err == nil {
		folder, err = cache.Default()
	}
	if !errors.Is(err, memo.ErrNoCell) {
		warn(err)
	}
	return key, folder
}

func keyOf(call memo.Call) (memo.Key, error) {
	cell, err := memo.Cell()
	if err != nil {
		return memo.Key{}, err
	}
	Context() // to hear of an interrupt
	return cell.CallKey(call)
}

func checkUnchanged(call memo.Call, before memo.Key) {
	after, err := keyOf(call)
	if err != nil || !after.Equal(before) {
		fail(errors.New("nb.Keep: an input or a file changed while the function ran; a kept result cannot " +
			"repeat that change, so work on a copy, and make random generators inside the function"))
	}
}

func checkStorable(err error) {
	if err != nil {
		fail(fmt.Errorf("nb.Keep: the result cannot be kept: %w", err))
	}
}

// warn reports a fault that costs time but leaves the result right.
func warn(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "Warning: nb.Keep: this result is not kept:", err)
	}
}
