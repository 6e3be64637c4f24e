// Package value turns Go values into bytes, to store them or to compare their
// contents.
//
// It exists because encoding/gob loses things silently: unexported fields, the
// contents of a dataframe, pointers to zero, the sign of zero, and the
// difference between nil and empty. Gob also writes maps in random order.
package value

import (
	"encoding"
	"fmt"
	"reflect"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
)

var (
	frameType       = reflect.TypeFor[dataframe.DataFrame]()
	seriesType      = reflect.TypeFor[series.Series]()
	marshalerType   = reflect.TypeFor[encoding.BinaryMarshaler]()
	unmarshalerType = reflect.TypeFor[encoding.BinaryUnmarshaler]()
)

// Storable says why no value of type t can be stored, if that is so. What
// interfaces hold is checked when it is encoded.
func Storable(t reflect.Type) error { return storable(t, map[reflect.Type]bool{}) }

func storable(t reflect.Type, seen map[reflect.Type]bool) error {
	if seen[t] || t == frameType || t == seriesType {
		return nil
	}
	seen[t] = true
	if marshals(t) {
		if !reflect.PointerTo(t).Implements(unmarshalerType) {
			return fmt.Errorf("%v has a MarshalBinary method and needs UnmarshalBinary too", t)
		}
		return nil
	}
	switch t.Kind() {
	case reflect.Func, reflect.Chan, reflect.UnsafePointer, reflect.Uintptr:
		return fmt.Errorf("a %v cannot be stored; return only data", t)
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return storable(t.Elem(), seen)
	case reflect.Map:
		if err := storable(t.Key(), seen); err != nil {
			return err
		}
		return storable(t.Elem(), seen)
	case reflect.Struct:
		for f := range t.Fields() {
			if !f.IsExported() {
				return fmt.Errorf("%v has the unexported field %s; start its name with a capital, "+
					"or give the type MarshalBinary and UnmarshalBinary methods", t, f.Name)
			}
			if err := storable(f.Type, seen); err != nil {
				return inField(f.Name, err)
			}
		}
	}
	return nil
}

// marshals reports whether a MarshalBinary method speaks for all of t. One that
// may come from an embedded field does not: it would leave out the others.
func marshals(t reflect.Type) bool {
	if !reflect.PointerTo(t).Implements(marshalerType) {
		return false
	}
	if t.Kind() == reflect.Struct {
		for f := range t.Fields() {
			if f.Anonymous && (f.Type.Implements(marshalerType) || reflect.PointerTo(f.Type).Implements(marshalerType)) {
				return false
			}
		}
	}
	return true
}

// field returns a field of the addressable struct v, readable even if unexported.
func field(v reflect.Value, i int) reflect.Value {
	f := v.Field(i)
	return reflect.NewAt(f.Type(), f.Addr().UnsafePointer()).Elem()
}

// addressable returns a copy of v whose address can be taken.
func addressable(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	return c
}

func inField(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("field %s: %w", name, err)
}
