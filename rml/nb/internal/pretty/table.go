package pretty

import (
	"math"
	"reflect"
	"strconv"

	"github.com/rml-notebooks/robustml/rml/internal/tabular"
)

// A Matrix is one of gonum's, or a vector.
type Matrix interface {
	Dims() (rows, columns int)
	At(i, j int) float64
}

// MatrixTable returns m with its rows and columns numbered from 0.
func MatrixTable(m Matrix) tabular.Source {
	rows, columns := m.Dims()
	return tabular.Source{Rows: rows, Columns: columns, Name: strconv.Itoa, Index: number,
		Value: func(i, j int) any { return Of(m.At(i, j)).cell() }}
}

// Table returns the table that v makes, if it is a map, or a list of rows that are alike.
func (v Value) Table() (tabular.Source, bool) {
	switch {
	case v.isList():
		return ofRows(v.v.Len(), v.index)
	case v.v.Kind() != reflect.Map || v.v.Len() == 0:
		return tabular.Source{}, false
	}
	entries := v.entries()
	value := func(i int) Value { return follow(entries[i].value) }
	table, ok := ofRows(len(entries), value)
	if !ok {
		table = tabular.Source{Rows: len(entries), Columns: 1,
			Name:  func(int) string { return "value" },
			Value: func(i, _ int) any { return value(i).cell() }}
	}
	table.Index = func(i int) any { return follow(entries[i].key).key() }
	return table, true
}

// ofRows returns the table of n rows, if all are structs of one type or lists of one length.
func ofRows(n int, row func(i int) Value) (tabular.Source, bool) {
	if n == 0 {
		return tabular.Source{}, false
	}
	first := row(0)
	if first.width() == 0 {
		return tabular.Source{}, false
	}
	if _, ok := first.summary(); ok {
		return tabular.Source{}, false
	}
	for i := range n {
		if r := row(i); r.width() != first.width() || r.v.Type() != first.v.Type() {
			return tabular.Source{}, false
		}
	}
	table := tabular.Source{Rows: n, Columns: first.width(), Name: strconv.Itoa, Index: number,
		Value: func(i, j int) any { return row(i).index(j).cell() }}
	if !first.isList() {
		table.Name = func(j int) string { return first.v.Type().Field(j).Name }
		table.Value = func(i, j int) any { return row(i).field(j).cell() }
	}
	return table, true
}

// width returns the number of cells that v has as a row, or 0 if it is none.
func (v Value) width() int {
	switch {
	case v.isList():
		return v.v.Len()
	case v.v.Kind() == reflect.Struct:
		return v.v.NumField()
	}
	return 0
}

func number(row int) any { return row }

// key is like cell, but does not round, which could make two keys look the same.
func (v Value) key() any {
	if _, named := v.Text(); !named && v.v.CanFloat() {
		return v.String()
	}
	return v.cell()
}

// cell returns v as a table holds it.
func (v Value) cell() any {
	if v.IsNil() {
		return nil
	}
	if text, ok := v.summary(); ok {
		return text
	}
	switch {
	case v.v.Kind() == reflect.String:
		return v.v.String()
	case v.v.CanFloat() && math.IsNaN(v.v.Float()):
		return nil
	case v.v.CanFloat():
		return v.v.Float()
	case v.v.CanInt():
		return int(v.v.Int())
	case v.v.CanUint() && v.v.Uint() <= math.MaxInt:
		return int(v.v.Uint())
	}
	w := writer{width: math.MaxInt, left: mostItems}
	return w.write(v)
}
