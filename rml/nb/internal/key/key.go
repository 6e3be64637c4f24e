package key

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/rml/internal/source"
	"github.com/rml-notebooks/robustml/rml/nb/internal/codec"
)

// A Call is one call of nb.Keep.
type Call struct {
	File     string
	Line     int
	Result   reflect.Type
	Inputs   []any
	FileType reflect.Type // the type of string that lists a file
}

// Key hashes the code that call runs, the packages that the code uses, and the
// contents of the inputs. An error that is not [ErrUnknown] refuses the call
// and says how to mend it.
func (c *Cell) Key(call Call) (key [sha256.Size]byte, err error) {
	if !c.build.Owns(call.File) {
		return key, errors.New("call it from the notebook, not from a package")
	}
	reach, err := c.program.Call(call.File, call.Line)
	if err != nil {
		return key, err
	}
	h := sha256.New()
	seen := newSightings(c, call.FileType)
	resultType := reflect.Zero(reflect.PointerTo(call.Result)).Interface() // nil, so only its type is hashed
	for i, input := range slices.Concat(call.Inputs, []any{resultType}) {
		sum, err := codec.Digest(input, seen)
		if err != nil {
			return key, fmt.Errorf("input %d, of type %T: %w", i+1, input, err)
		}
		h.Write(sum[:])
	}
	seen.addTo(reach)
	found := reach.Finish()
	if err := vouch(found, seen); err != nil {
		return key, err
	}

	closure, err := c.closure(slices.Concat(found.Packages, slices.Collect(maps.Keys(seen.packages))))
	if err != nil {
		return key, err
	}
	for _, name := range slices.Sorted(maps.Keys(found.Settings)) {
		if slices.Contains(closure.paths, found.Settings[name]) {
			return key, fmt.Errorf("the notebook changes %s, which the function may read; list it after the function", name)
		}
	}
	h.Write(found.Sum)
	h.Write(closure.sum[:])

	for _, s := range found.Strings {
		seen.Text(reflect.ValueOf(s))
	}
	if err := hashFiles(h, seen.listedFiles, seen.strings); err != nil {
		return key, err
	}
	h.Sum(key[:0])
	return key, nil
}

// vouch refuses code that reads something which the key does not cover.
func vouch(found source.Findings, seen *sightings) error {
	switch {
	case found.Assigned != "":
		return fmt.Errorf("the function assigns to %s, which a kept result cannot repeat; declare the variable inside the function, and return it if it is needed", found.Assigned)
	case found.Unlisted != nil:
		names := strings.Join(found.Unlisted, ", ")
		return fmt.Errorf("the function uses variables that are not listed; add %s after it, as in nb.Keep(func() ... { ... }, %[1]s)", names)
	case found.Ambient != "":
		return fmt.Errorf("the function uses %s; read that into a variable first, and list the variable", found.Ambient)
	case found.Reader != "" && len(seen.listedFiles) == 0:
		return fmt.Errorf("the function reads files with %s; list each file or folder after it, as nb.File(path)", found.Reader)
	}
	return nil
}
