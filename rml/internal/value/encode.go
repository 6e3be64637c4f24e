package value

import (
	"bytes"
	"encoding"
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
)

// Encode returns the bytes from which [Decode] rebuilds v. Equal values give
// equal bytes. What two pointers share is stored twice.
func Encode[T any](v T) ([]byte, error) {
	if err := Storable(reflect.TypeFor[T]()); err != nil {
		return nil, err
	}
	var e encoder
	err := e.value(reflect.ValueOf(&v).Elem())
	return e.buf, err
}

// An encoder writes addressable values.
type encoder struct {
	buf    []byte
	open   map[reference]int       // the references being written, with their depth
	tags   map[reflect.Type][]byte // see dynamic
	digest *digester               // nil when the bytes are for storage
}

// A reference identifies what a pointer, map or slice refers to.
type reference struct {
	t      reflect.Type
	p      unsafe.Pointer
	length int
}

func (e *encoder) uint(n uint64) { e.buf = binary.AppendUvarint(e.buf, n) }
func (e *encoder) int(n int64)   { e.buf = binary.AppendVarint(e.buf, n) }
func (e *encoder) length(n int)  { e.uint(uint64(n)) }
func (e *encoder) float(x float64) {
	e.buf = binary.LittleEndian.AppendUint64(e.buf, math.Float64bits(x))
}

func (e *encoder) bytes(b []byte) {
	e.length(len(b))
	e.buf = append(e.buf, b...)
}

func (e *encoder) string(s string) {
	e.length(len(s))
	e.buf = append(e.buf, s...)
}

// bool writes b and returns it.
func (e *encoder) bool(b bool) bool {
	if b {
		e.uint(1)
	} else {
		e.uint(0)
	}
	return b
}

func (e *encoder) value(v reflect.Value) error {
	t := v.Type()
	switch {
	case t.PkgPath() == "" && t.Kind() != reflect.Struct: // it has no methods
	case t == frameType:
		return e.frame(v.Interface().(dataframe.DataFrame))
	case t == seriesType:
		return e.series(v.Interface().(series.Series))
	case e.digest != nil && hasNoContent(t):
		return nil
	case marshals(t) && e.digest.trusts(t):
		return e.marshaler(v)
	}
	if t.Size() == 0 {
		e.uint(0) // every value takes a byte, which lets the decoder check lengths
		return nil
	}
	switch t.Kind() {
	case reflect.Struct:
		return e.fields(v)
	case reflect.Array:
		return e.elements(v)
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface, reflect.Func:
		if e.bool(v.IsNil()) {
			return nil
		}
		return e.indirect(v)
	}
	return e.scalar(v)
}

func (e *encoder) fields(v reflect.Value) error {
	for i := range v.NumField() {
		if err := e.value(field(v, i)); err != nil {
			return inField(v.Type().Field(i).Name, err)
		}
	}
	return nil
}

func (e *encoder) scalar(v reflect.Value) error {
	switch {
	case v.Kind() == reflect.Bool:
		e.bool(v.Bool())
	case v.CanInt():
		e.int(v.Int())
	case v.CanUint() && v.Kind() != reflect.Uintptr:
		e.uint(v.Uint())
	case v.CanFloat():
		e.float(v.Float())
	case v.CanComplex():
		e.float(real(v.Complex()))
		e.float(imag(v.Complex()))
	case v.Kind() == reflect.String:
		e.string(v.String())
		if e.digest != nil && e.digest.Text != nil {
			e.digest.Text(v)
		}
	case e.digest == nil || !e.digest.Lenient:
		return fmt.Errorf("the content of a %v cannot be read; use the data that it comes from", v.Type())
	}
	return nil
}

func (e *encoder) marshaler(v reflect.Value) error {
	b, err := v.Addr().Interface().(encoding.BinaryMarshaler).MarshalBinary()
	if err != nil && e.digest != nil && e.digest.AllFields && v.Kind() == reflect.Struct {
		return e.fields(v)
	}
	if err != nil {
		return fmt.Errorf("%v: %w", v.Type(), err)
	}
	e.bytes(b)
	if e.digest != nil {
		e.digest.peek(v)
	}
	return nil
}

// indirect writes what a value that is not nil refers to.
func (e *encoder) indirect(v reflect.Value) error {
	switch {
	case v.Kind() == reflect.Func: // Storable has refused it unless this is a digest
		id, err := e.digest.Func(v)
		e.string(id)
		return err
	case v.Kind() == reflect.Interface && e.digest != nil:
		e.string(e.digest.describe(v.Elem().Type()))
		return e.value(addressable(v.Elem()))
	case v.Kind() == reflect.Interface:
		return e.dynamic(v.Elem())
	}

	ref := reference{t: v.Type(), p: v.UnsafePointer()}
	if v.Kind() == reflect.Slice {
		ref.length = v.Len()
	}
	depth, cycle := e.open[ref]
	if e.digest == nil && cycle {
		return fmt.Errorf("a %v that contains itself cannot be stored; use indices in place of pointers", v.Type())
	}
	if e.digest != nil && e.bool(cycle) {
		e.length(depth)
		return nil
	}
	if e.open == nil {
		e.open = map[reference]int{}
	}
	e.open[ref] = len(e.open)
	defer delete(e.open, ref)

	switch v.Kind() {
	case reflect.Slice:
		e.length(v.Len())
		return e.elements(v)
	case reflect.Map:
		return e.entries(v)
	}
	return e.value(v.Elem())
}

func (e *encoder) elements(v reflect.Value) error {
	if floats, ok := reflect.TypeAssert[*[]float64](v.Addr()); ok { // the bulk of most values
		e.buf = slices.Grow(e.buf, 8*len(*floats))
		for _, x := range *floats {
			e.float(x)
		}
		return nil
	}
	for i := range v.Len() {
		if err := e.value(v.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

// entries writes a map in the order of its entries' bytes.
func (e *encoder) entries(v reflect.Value) error {
	before := e.buf
	entries := make([][]byte, 0, v.Len())
	for key, value := range v.Seq2() {
		e.buf = nil
		if err := e.value(addressable(key)); err != nil {
			return err
		}
		if err := e.value(addressable(value)); err != nil {
			return err
		}
		entries = append(entries, e.buf)
	}
	slices.SortFunc(entries, bytes.Compare)
	e.buf = before
	e.length(len(entries))
	e.buf = append(e.buf, slices.Concat(entries...)...)
	return nil
}
