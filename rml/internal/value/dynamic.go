package value

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"fmt"
	"reflect"
)

// dynamic stores the value that an interface holds.
//
// Only gob's register can turn a name back into a type, and it does so only
// while decoding. So the type travels as a tag: a blank value that gob encodes.
// A type with MarshalBinary may have no valid blank, and goes through gob whole.
func (e *encoder) dynamic(v reflect.Value) error {
	if e.bool(v.Kind() == reflect.Pointer) {
		if v.IsNil() {
			return fmt.Errorf("an interface that holds a nil %v cannot be stored; return a plain nil", v.Type())
		}
		v = v.Elem()
	} else {
		v = addressable(v)
	}
	t := v.Type()
	if tag, ok := e.tags[t]; ok {
		e.bytes(tag)
		return e.value(v)
	}
	if err := Storable(t); err != nil {
		return err
	}
	if marshals(t) {
		whole, err := gobEncode(v.Addr())
		e.bytes(whole)
		return err
	}
	tag, err := gobEncode(reflect.New(t))
	if err != nil {
		return err
	}
	if e.tags == nil {
		e.tags = map[reflect.Type][]byte{}
	}
	e.tags[t] = tag
	e.bytes(tag)
	return e.value(v)
}

func gobEncode(pointer reflect.Value) ([]byte, error) {
	var b bytes.Buffer
	held := pointer.Interface()
	if err := gob.NewEncoder(&b).Encode(&held); err != nil {
		return nil, fmt.Errorf("an interface holds a %v; return that type itself, "+
			"or pass it to gob.Register in an init function (%w)", pointer.Type().Elem(), err)
	}
	return b.Bytes(), nil
}

func (d *decoder) dynamic(into reflect.Value) {
	isPointer, tag := d.bool(), d.bytes()
	var v reflect.Value
	if t, ok := d.tags[string(tag)]; ok {
		v = reflect.New(t).Elem()
	} else {
		var held any
		if err := gob.NewDecoder(bytes.NewReader(tag)).Decode(&held); err != nil || held == nil {
			d.fail(fmt.Errorf("reading an interface value: %w", cmp.Or(err, errDamaged)))
			return
		}
		v = reflect.ValueOf(held)
		if v.Kind() == reflect.Pointer {
			v = v.Elem()
		} else {
			v = addressable(v)
		}
		if err := Storable(v.Type()); err != nil {
			d.fail(err)
		}
	}
	if t := v.Type(); !marshals(t) {
		if d.tags == nil {
			d.tags = map[string]reflect.Type{}
		}
		d.tags[string(tag)] = t
		d.value(v)
	}
	if isPointer {
		v = v.Addr()
	}
	if !v.Type().AssignableTo(into.Type()) {
		d.fail(errDamaged)
		return
	}
	into.Set(v)
}
