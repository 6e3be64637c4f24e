// Package pretty writes any value for a person to read, as text or as a table. The
// work and the result are bounded, however large or cyclic the value is.
package pretty

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"time"
)

// A Value is what lies behind any pointers and interfaces. It has an address, unless it is nil.
type Value struct{ v reflect.Value }

// Of returns the value that x holds.
func Of(x any) Value { return follow(reflect.ValueOf(x)) }

// deepest is how far pointers are followed, and values looked into.
const deepest = 12

func follow(v reflect.Value) Value {
	for range deepest {
		if v.Kind() != reflect.Pointer && v.Kind() != reflect.Interface || v.IsNil() {
			break
		}
		v = v.Elem()
	}
	if !v.IsValid() || v.CanAddr() {
		return Value{v}
	}
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return Value{copied}
}

// IsNil reports whether v is a nil pointer or interface.
func (v Value) IsNil() bool {
	kind := v.v.Kind()
	return kind == reflect.Invalid || (kind == reflect.Pointer || kind == reflect.Interface) && v.v.IsNil()
}

// Pointer returns the address of a value that is not nil.
func (v Value) Pointer() any { return v.v.Addr().Interface() }

// Text returns a string as it is, and what an error or a [fmt.Stringer] says of itself.
func (v Value) Text() (string, bool) {
	if text, ok := v.ownWords(); ok {
		return text, true
	}
	return v.v.String(), v.v.Kind() == reflect.String
}

func (v Value) ownWords() (string, bool) {
	if v.IsNil() {
		return "", false
	}
	switch p := v.Pointer().(type) {
	case *time.Time:
		return p.Round(0).String(), true // without the monotonic clock
	case error, fmt.Stringer:
		return fmt.Sprint(p), true // which survives a method that panics
	}
	return "", false
}

func (v Value) isList() bool { return v.v.Kind() == reflect.Slice || v.v.Kind() == reflect.Array }

func (v Value) index(i int) Value { return follow(v.v.Index(i)) }

// field reads even a field that is not exported, as a notebook's often are not.
func (v Value) field(i int) Value {
	f := v.v.Field(i)
	return follow(reflect.NewAt(f.Type(), f.Addr().UnsafePointer()).Elem())
}

type entry struct{ key, value reflect.Value }

// entries returns those of a map, in the order of their keys.
func (v Value) entries() []entry {
	all := make([]entry, 0, v.v.Len())
	for key, value := range v.v.Seq2() {
		all = append(all, entry{key, value})
	}
	slices.SortFunc(all, func(a, b entry) int { return compare(a.key, b.key) })
	return all
}

// compare orders the keys of a map.
func compare(a, b reflect.Value) int {
	switch {
	case a.Kind() != b.Kind():
		return cmp.Compare(a.Kind(), b.Kind())
	case a.Kind() == reflect.Interface:
		return compare(a.Elem(), b.Elem())
	case a.Kind() == reflect.String:
		return cmp.Compare(a.String(), b.String())
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	case a.CanFloat():
		return cmp.Compare(a.Float(), b.Float())
	case a.Kind() == reflect.Pointer: // What it leads to may hold this very map.
		return cmp.Compare(a.Pointer(), b.Pointer())
	}
	return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b))
}
