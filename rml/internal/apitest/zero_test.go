package apitest

import (
	"context"
	"fmt"
	"io"
	"path"
	"reflect"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/biasvar"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/synth"
	"github.com/rml-notebooks/robustml/rml/tree"
	"github.com/rml-notebooks/robustml/rml/viz"
)

// exempt matches what is not tried.
var exempt = regexp.MustCompile(strings.Join([]string{
	// An index that is out of range panics, as it does for a slice.
	`^rml\.Dataset\.(Label|Order|Ranks|Row|Weight)$`, `^rml\.Stages\.Model$`, `^table\.Table\.Line$`,
	`^loss\.(LogOdds|\w+\.Eval)$`,
	// So does a nil function, where there is no error to return and any number would mislead.
	`^loss\.Partials\.(Best|Risk)$`, `^moda\.(Func|Split)\.At$`,
	// Only a run makes a State.
	`^moda\.(State\.|Stumps\.Learn$)`,
	// Package nb ends the process on an error.
	`^nb\.Format\.`,
}, "|"))

func nameOf(function any) string {
	return path.Base(runtime.FuncForPC(reflect.ValueOf(function).Pointer()).Name())
}

// A value that was never filled in, or the nil that came with an unchecked error, gives an
// error or an empty answer. That goes for receivers and for arguments.
func TestZeroValuesDoNotPanic(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("RML_CACHE", t.TempDir())
	c := caller{t, fixture.Must(synth.Moons{Rows: 20}.Sample(0))}
	for _, f := range functions {
		c.try(nameOf(f), func() reflect.Value { return reflect.ValueOf(f) })
	}
	for _, zero := range zeros {
		typ := reflect.TypeOf(zero).Elem()
		for m := range reflect.PointerTo(typ).Methods() {
			name := typ.String() + "." + m.Name
			c.try(name, func() reflect.Value { return reflect.New(typ).Method(m.Index) })
			// Go itself panics on reaching a value's method through nil, or on decoding into nil.
			// So does a setter that chains, whose setting would otherwise be lost without a word.
			_, ofValue := typ.MethodByName(m.Name)
			chains := m.Type.NumOut() == 1 && (m.Type.Out(0) == reflect.TypeFor[*viz.Figure]() || name == "nb.Table.Add")
			if !ofValue && !chains && !strings.HasPrefix(m.Name, "Unmarshal") {
				c.try(name+" of nil", func() reflect.Value { return reflect.Zero(reflect.PointerTo(typ)).Method(m.Index) })
			}
		}
	}
}

type caller struct {
	*testing.T
	data *rml.Dataset
}

// try calls a function with every mixture of the choices for its arguments.
func (c caller) try(name string, function func() reflect.Value) {
	if exempt.MatchString(strings.TrimSuffix(name, " of nil")) {
		return
	}
	typ := function().Type()
	calls := [][]reflect.Value{nil}
	for in := range typ.Ins() {
		var longer [][]reflect.Value
		for _, choice := range c.choices(in) {
			for _, call := range calls {
				longer = append(longer, append(call[:len(call):len(call)], choice))
			}
		}
		calls = longer
	}
	for _, arguments := range calls {
		if cause := panicOf(function(), arguments); cause != nil {
			c.Errorf("%s panics on %.150s: %v", name, fmt.Sprint(arguments), cause)
			return
		}
	}
}

func panicOf(f reflect.Value, arguments []reflect.Value) (cause any) {
	defer func() { cause = recover() }()
	if f.Type().IsVariadic() {
		f.CallSlice(arguments)
	} else {
		f.Call(arguments)
	}
	return nil
}

// choices returns the empty values of a type. It adds a sound one of some, so that a call can
// get past its first check.
func (c caller) choices(typ reflect.Type) []reflect.Value {
	of := func(values ...any) (choices []reflect.Value) {
		for _, v := range values {
			choices = append(choices, reflect.ValueOf(v))
		}
		return choices
	}
	zero := reflect.Zero(typ)
	switch typ {
	case reflect.TypeFor[context.Context]():
		return of(c.Context())
	case reflect.TypeFor[io.Reader]():
		return of(strings.NewReader(""))
	case reflect.TypeFor[io.Writer]():
		return of(io.Discard)
	case reflect.TypeFor[*rml.Dataset]():
		return append(of(new(rml.Dataset), c.data), zero)
	case reflect.TypeFor[[]int]():
		return append(of([]int{0}), zero)
	case reflect.TypeFor[[]float64]():
		return append(of([]float64{1}), zero)
	case reflect.TypeFor[string]():
		return of("", "x1")
	case reflect.TypeFor[rml.Model]():
		return append(of(new(tree.Model), (*tree.Model)(nil)), zero)
	case reflect.TypeFor[rml.Ladder]():
		return append(of(tree.Depths(1, 2)), zero)
	case reflect.TypeFor[viz.Decomposition]():
		return append(of(new(biasvar.Result), (*biasvar.Result)(nil)), zero)
	}
	if typ.Kind() == reflect.Func { // one that returns zeros
		return []reflect.Value{zero, reflect.MakeFunc(typ, func([]reflect.Value) (results []reflect.Value) {
			for out := range typ.Outs() {
				results = append(results, reflect.Zero(out))
			}
			return results
		})}
	}
	if typ.Kind() != reflect.Pointer {
		return []reflect.Value{zero}
	}
	if !strings.Contains(typ.Elem().PkgPath(), "robustml") {
		return []reflect.Value{reflect.New(typ.Elem())}
	}
	return []reflect.Value{zero, reflect.New(typ.Elem())}
}
