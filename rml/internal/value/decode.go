package value

import (
	"encoding"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
)

var errDamaged = errors.New("the stored value is damaged")

// Decode rebuilds a value that [Encode] wrote.
func Decode[T any](data []byte) (T, error) {
	var v T
	if err := Storable(reflect.TypeFor[T]()); err != nil {
		return v, err
	}
	d := decoder{buf: data}
	d.value(reflect.ValueOf(&v).Elem())
	if len(d.buf) > 0 {
		d.fail(errDamaged)
	}
	return v, d.err
}

// A decoder keeps its first error, and reads zeros after it.
type decoder struct {
	buf  []byte
	err  error
	tags map[string]reflect.Type // see dynamic
}

func (d *decoder) fail(err error) {
	if d.err == nil {
		d.err, d.buf = err, nil
	}
}

func (d *decoder) uint() uint64 { return varint(d, binary.Uvarint) }
func (d *decoder) int() int64   { return varint(d, binary.Varint) }
func (d *decoder) bool() bool   { return d.uint() != 0 }

func varint[N int64 | uint64](d *decoder, read func([]byte) (N, int)) N {
	n, size := read(d.buf)
	if size <= 0 {
		d.fail(errDamaged)
		return 0
	}
	d.buf = d.buf[size:]
	return n
}

// length reads a count of things that each take at least a byte.
func (d *decoder) length() int {
	n := d.uint()
	if n > uint64(len(d.buf)) {
		d.fail(errDamaged)
		return 0
	}
	return int(n)
}

func (d *decoder) bytes() []byte {
	n := d.length()
	b := d.buf[:n:n]
	d.buf = d.buf[n:]
	return b
}

func (d *decoder) float() float64 {
	if len(d.buf) < 8 {
		d.fail(errDamaged)
		return 0
	}
	bits := binary.LittleEndian.Uint64(d.buf)
	d.buf = d.buf[8:]
	return math.Float64frombits(bits)
}

func (d *decoder) value(v reflect.Value) {
	t := v.Type()
	switch {
	case d.err != nil:
		return
	case t.PkgPath() == "" && t.Kind() != reflect.Struct: // it has no methods
	case t == frameType:
		v.Set(reflect.ValueOf(d.frame()))
		return
	case t == seriesType:
		v.Set(reflect.ValueOf(d.series()))
		return
	case marshals(t):
		if err := v.Addr().Interface().(encoding.BinaryUnmarshaler).UnmarshalBinary(d.bytes()); err != nil {
			d.fail(fmt.Errorf("%v: %w", t, err))
		}
		return
	}
	if t.Size() == 0 {
		d.uint()
		return
	}
	switch t.Kind() {
	case reflect.Struct:
		for i := range t.NumField() {
			d.value(v.Field(i))
		}
	case reflect.Array:
		d.elements(v)
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface:
		if isNil := d.bool(); !isNil {
			d.indirect(v)
		}
	default:
		d.scalar(v)
	}
}

func (d *decoder) scalar(v reflect.Value) {
	switch {
	case v.Kind() == reflect.Bool:
		v.SetBool(d.bool())
	case v.CanInt():
		v.SetInt(d.int())
	case v.CanUint():
		v.SetUint(d.uint())
	case v.CanFloat():
		v.SetFloat(d.float())
	case v.CanComplex():
		v.SetComplex(complex(d.float(), d.float()))
	default:
		v.SetString(string(d.bytes()))
	}
}

func (d *decoder) indirect(v reflect.Value) {
	switch t := v.Type(); t.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(t.Elem()))
		d.value(v.Elem())
	case reflect.Slice:
		n := d.length()
		v.Set(reflect.MakeSlice(t, n, n))
		d.elements(v)
	case reflect.Map:
		n := d.length()
		v.Set(reflect.MakeMapWithSize(t, n))
		for range n {
			key, value := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
			d.value(key)
			d.value(value)
			if !key.Comparable() {
				d.fail(errDamaged)
				return
			}
			v.SetMapIndex(key, value)
		}
	default:
		d.dynamic(v)
	}
}

func (d *decoder) elements(v reflect.Value) {
	if floats, ok := reflect.TypeAssert[*[]float64](v.Addr()); ok {
		for i := range *floats {
			(*floats)[i] = d.float()
		}
		return
	}
	for i := range v.Len() {
		d.value(v.Index(i))
	}
}
