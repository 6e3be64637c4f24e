package fingerprint

import (
	"crypto/sha256"
	"fmt"
	"hash"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/rml-notebooks/robustml/rml"
)

// A walk hashes the contents of a value, and notes the code that comes with it.
type walk struct {
	hash.Hash
	*code
	open map[reference]int // the references being hashed, with their depth
	// lenient passes over what cannot be read, and knows a function by its name.
	lenient bool
}

// code is where the methods and functions of a value are declared.
type code struct {
	packages map[string]bool // import paths
	types    []string        // of package main
	funcs    []function
}

// A function is one that captures nothing.
type function struct {
	name, file string
	line       int // of its keyword; 0 if unknown
}

type reference struct {
	t      reflect.Type
	p      unsafe.Pointer
	length int
}

func newWalk() walk {
	return walk{sha256.New(), &code{packages: map[string]bool{}}, map[reference]int{}, false}
}

// value hashes v, which must be addressable.
func (w walk) value(v reflect.Value) error {
	v = reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem() // unexported fields count too
	w.note(v.Type())
	switch x := v.Addr().Interface().(type) {
	case *sync.Mutex, *sync.RWMutex:
		return nil
	case *rml.Dataset: // it sorts its columns lazily, which must not count
		data, err := x.MarshalBinary()
		fmt.Fprintf(w, "%x\n", sha256.Sum256(data))
		return err
	}
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			fmt.Fprint(w, v.Type().Field(i).Name, ":")
			if err := w.value(v.Field(i)); err != nil {
				return fmt.Errorf("field %s: %w", v.Type().Field(i).Name, err)
			}
		}
		return nil
	case reflect.Array:
		return w.elements(v)
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface, reflect.Func:
		if fmt.Fprintln(w, v.IsNil()); v.IsNil() {
			return nil
		}
		return w.indirect(v)
	}
	return w.scalar(v)
}

// scalar prints the underlying value, since a String method may round it.
func (w walk) scalar(v reflect.Value) error {
	switch {
	case v.Kind() == reflect.Bool:
		fmt.Fprintln(w, v.Bool())
	case v.Kind() == reflect.String:
		fmt.Fprintf(w, "%q\n", v.String())
	case v.CanInt():
		fmt.Fprintln(w, v.Int())
	case v.CanUint() && v.Kind() != reflect.Uintptr:
		fmt.Fprintln(w, v.Uint())
	case v.CanFloat():
		fmt.Fprintln(w, v.Float())
	case v.CanComplex():
		fmt.Fprintln(w, v.Complex())
	case !w.lenient:
		return fmt.Errorf("the content of a %v cannot be read; hold the data that it comes from", v.Type())
	}
	return nil
}

func (w walk) indirect(v reflect.Value) error {
	switch v.Kind() {
	case reflect.Func:
		return w.function(v)
	case reflect.Interface:
		fmt.Fprintf(w, "%q\n", v.Elem().Type())
		return w.value(addressable(v.Elem()))
	}
	ref := reference{t: v.Type(), p: v.UnsafePointer()}
	if v.Kind() == reflect.Slice {
		ref.length = v.Len()
	}
	if depth, ok := w.open[ref]; ok {
		fmt.Fprintln(w, "cycle", depth)
		return nil
	}
	w.open[ref] = len(w.open)
	defer delete(w.open, ref)
	switch v.Kind() {
	case reflect.Slice:
		return w.elements(v)
	case reflect.Map:
		return w.entries(v)
	}
	return w.value(v.Elem())
}

func (w walk) elements(v reflect.Value) error {
	fmt.Fprintln(w, v.Len())
	for i := range v.Len() {
		if err := w.value(v.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

// entries hashes a map in the order of its keys' hashes.
func (w walk) entries(v reflect.Value) error {
	type entry struct {
		sum   string
		value reflect.Value
	}
	var entries []entry
	for key, value := range v.Seq2() {
		of := walk{sha256.New(), w.code, w.open, w.lenient}
		if err := of.value(addressable(key)); err != nil {
			return err
		}
		entries = append(entries, entry{string(of.Sum(nil)), addressable(value)})
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.sum, b.sum) })
	fmt.Fprintln(w, len(entries))
	for _, e := range entries {
		fmt.Fprintf(w, "%x\n", e.sum)
		if err := w.value(e.value); err != nil {
			return err
		}
	}
	return nil
}

// function notes a function, or refuses one that carries variables.
//
// A function value points to a record that holds its code's address and whatever it
// captured. With nothing captured the record is a constant, so it lies in the
// executable's image, after the code and before the variables.
func (w walk) function(v reflect.Value) error {
	f := runtime.FuncForPC(v.Pointer())
	if w.lenient {
		fmt.Fprintf(w, "%q\n", f.Name())
		return nil
	}
	record := *(*uintptr)(v.Addr().UnsafePointer())
	if record < v.Pointer() || record > uintptr(unsafe.Pointer(&aVariable)) || strings.Contains(f.Name(), "[") {
		return fmt.Errorf("the function %s captures variables, or is generic, which hides what it computes; use a type with those variables as its fields", f.Name())
	}
	// The first instruction may be that of an inlined call. The last frame is the function's own.
	frames := runtime.CallersFrames([]uintptr{v.Pointer() + 1, 0})
	frame, more := frames.Next()
	for frame.Func == nil && more {
		frame, more = frames.Next()
	}
	found := function{name: frame.Function, file: frame.File}
	if start := reflect.ValueOf(frame).FieldByName("startLine"); start.CanInt() { // frame.Line may be anywhere in the body
		found.line = int(start.Int())
	}
	w.funcs = append(w.funcs, found)
	return nil
}

var aVariable byte

var qualifiedName = regexp.MustCompile(`([\w./~%-]+)\.([\pL\d_]+)`)

// note records a named type, and any type arguments in its name.
func (w walk) note(t reflect.Type) {
	if t.PkgPath() == "" {
		return
	}
	fmt.Fprintf(w, "%q %q ", t.PkgPath(), t.Name())
	name, arguments, _ := strings.Cut(t.Name(), "[")
	for _, m := range append(qualifiedName.FindAllStringSubmatch(arguments, -1), []string{"", t.PkgPath(), name}) {
		if m[1] != "main" {
			w.packages[strings.ReplaceAll(m[1], "%2e", ".")] = true
		} else if !slices.Contains(w.types, m[2]) {
			w.types = append(w.types, m[2])
		}
	}
}

func addressable(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	return c
}
