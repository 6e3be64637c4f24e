package value

import (
	"context"
	"crypto/sha256"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"sync"
)

// An Observer hears of the parts of a value that stand for more than their bytes.
type Observer struct {
	// Type, if not nil, is told of each named type, whose methods are code.
	Type func(importPath, name string)
	// Text, if not nil, is told of each string outside a dataframe, since it may name a file.
	Text func(v reflect.Value)
	// Func identifies a function, or refuses it.
	Func func(f reflect.Value) (string, error)

	// AllFields says that only the library's own MarshalBinary methods speak for their types.
	AllFields bool
	// Lenient passes over what cannot be read, such as a channel.
	Lenient bool
}

const library = "github.com/rml-notebooks/robustml/rml"

// Digest hashes the type and the contents of v, unexported fields included.
// A MarshalBinary method speaks for its type.
func Digest(v any, o Observer) ([sha256.Size]byte, error) {
	if o.Type == nil {
		o.Type = func(string, string) {}
	}
	e := encoder{digest: &digester{Observer: o, types: map[reflect.Type]string{}, peeked: map[reference]bool{}}}
	err := e.value(reflect.ValueOf(&v).Elem())
	return sha256.Sum256(e.buf), err
}

type digester struct {
	Observer
	types  map[reflect.Type]string
	peeked map[reference]bool
}

// trusts reports whether the MarshalBinary method of t may speak for it. The nil
// digester, of bytes that are for storage, trusts all.
func (d *digester) trusts(t reflect.Type) bool {
	isOurs := strings.HasPrefix(t.PkgPath(), library) && !strings.HasSuffix(t.PkgPath(), "_test")
	return d == nil || !d.AllFields || isOurs
}

// hasNoContent reports whether values of type t cannot bear on a result.
func hasNoContent(t reflect.Type) bool {
	return t == reflect.TypeFor[sync.Mutex]() || t == reflect.TypeFor[sync.RWMutex]() ||
		t.PkgPath() == "context" && reflect.PointerTo(t).Implements(contextType) || t == contextType
}

var contextType = reflect.TypeFor[context.Context]()

// describe returns a hash of the structure of t, and reports the named types in it.
func (d *digester) describe(t reflect.Type) string {
	if _, ok := d.types[t]; !ok {
		h := sha256.New()
		walkTypes(t, map[reflect.Type]bool{}, func(t reflect.Type) {
			fmt.Fprintf(h, "%q %q %v\n", t.PkgPath(), t, t.Kind())
			if t.Kind() == reflect.Struct {
				for f := range t.Fields() {
					fmt.Fprintf(h, "%s %q %q %v\n", f.Name, f.Type, f.Tag, f.Anonymous)
				}
			}
			name, arguments, _ := strings.Cut(t.Name(), "[")
			if t.PkgPath() != "" {
				d.Type(t.PkgPath(), name)
			}
			for _, m := range qualifiedName.FindAllStringSubmatch(arguments, -1) {
				d.Type(m[1], m[2])
			}
		})
		d.types[t] = string(h.Sum(nil))
	}
	return d.types[t]
}

var qualifiedName = regexp.MustCompile(`([\w./~%-]+)\.([\pL\d_]+)`)

// walkTypes visits t and the types that it is made of, once each.
func walkTypes(t reflect.Type, seen map[reflect.Type]bool, visit func(reflect.Type)) {
	if seen[t] {
		return
	}
	seen[t] = true
	visit(t)
	switch t.Kind() {
	case reflect.Map:
		walkTypes(t.Key(), seen, visit)
		walkTypes(t.Elem(), seen, visit)
	case reflect.Pointer, reflect.Slice, reflect.Array:
		walkTypes(t.Elem(), seen, visit)
	case reflect.Struct:
		for i := range t.NumField() {
			walkTypes(t.Field(i).Type, seen, visit)
		}
	}
}

// peek reports the types inside a value that marshals itself. Its bytes say
// what it holds, but not which code runs: a wrapper may hold any model.
// Structs with a lock are taken for caches, whose filling must not count.
func (d *digester) peek(v reflect.Value) {
	t := v.Type()
	switch t.Kind() {
	case reflect.Interface:
		if !v.IsNil() {
			d.describe(v.Elem().Type())
			d.peek(v.Elem())
		}
	case reflect.Pointer:
		ref := reference{t: t, p: v.UnsafePointer()}
		if !v.IsNil() && !d.peeked[ref] {
			d.peeked[ref] = true
			d.peek(v.Elem())
		}
	case reflect.Struct:
		if !hasLock(t) {
			for i := range t.NumField() {
				d.peek(v.Field(i))
			}
		}
	case reflect.Slice, reflect.Array, reflect.Map:
		var hasInterface bool
		walkTypes(t, map[reflect.Type]bool{}, func(t reflect.Type) {
			hasInterface = hasInterface || t.Kind() == reflect.Interface
		})
		if hasInterface {
			for _, element := range v.Seq2() {
				d.peek(element)
			}
		}
	}
}

func hasLock(t reflect.Type) bool {
	for i := range t.NumField() {
		path := t.Field(i).Type.PkgPath()
		if path == "sync" || path == "sync/atomic" {
			return true
		}
	}
	return false
}
