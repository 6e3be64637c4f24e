package nb

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
)

// A Table is a small table built row by row.
type Table struct {
	Columns []string
	Rows    [][]any
}

// NewTable returns a table with the given columns and no rows.
func NewTable(columns ...string) *Table { return &Table{Columns: columns} }

// Add appends a row, with one value for each column, and returns t. Nil and NaN
// are missing values. What is neither a number nor a bool becomes text, and so
// does a [fmt.Stringer].
func (t *Table) Add(values ...any) *Table {
	row := make([]any, len(values))
	for j, v := range values {
		row[j] = simplify(v)
	}
	t.Rows = append(t.Rows, row)
	return t
}

// Frame returns the table as a dataframe. A column that mixes numbers with text
// becomes text. The frame holds an error if a row has the wrong length or two
// columns share a name.
func (t *Table) Frame() dataframe.DataFrame {
	t = cmp.Or(t, new(Table))
	for i, row := range t.Rows {
		if len(row) != len(t.Columns) {
			return dataframe.DataFrame{Err: fmt.Errorf("row %d has %d values for the %d columns %q",
				i+1, len(row), len(t.Columns), t.Columns)}
		}
	}
	columns := make([]series.Series, len(t.Columns))
	for j, name := range t.Columns {
		if slices.Index(t.Columns, name) < j {
			return dataframe.DataFrame{Err: fmt.Errorf("two columns are called %q; rename one", name)}
		}
		values := make([]any, len(t.Rows))
		for i, row := range t.Rows {
			values[i] = simplify(row[j])
		}
		columns[j] = newSeries(name, values)
	}
	df := dataframe.New(columns...)
	if df.Err == nil {
		df.Err = df.SetNames(t.Columns...) // New replaces an empty heading with X0
	}
	return df
}

// simplify returns v as nil, a bool, an int, a float64 or a string.
func simplify(v any) any {
	if _, ok := v.(fmt.Stringer); ok {
		return fmt.Sprint(v)
	}
	r := reflect.ValueOf(v)
	switch {
	case v == nil, r.CanFloat() && math.IsNaN(r.Float()):
		return nil
	case r.Kind() == reflect.Bool:
		return r.Bool()
	case r.CanInt():
		return int(r.Int())
	case r.CanUint() && r.Uint() <= math.MaxInt:
		return int(r.Uint())
	case r.CanFloat():
		return r.Float()
	}
	return fmt.Sprint(v)
}

// newSeries puts simplified values in the narrowest type that holds them all.
func newSeries(name string, values []any) series.Series {
	has := map[reflect.Kind]bool{}
	for _, v := range values {
		has[reflect.ValueOf(v).Kind()] = true
	}
	numbers := has[reflect.Int] || has[reflect.Float64]
	switch {
	case has[reflect.String], has[reflect.Bool] && numbers:
		for i, v := range values {
			if v != nil {
				values[i] = fmt.Sprint(v) // gota would round to six decimals
			}
		}
		return series.New(values, series.String, name)
	case has[reflect.Bool]:
		return series.New(values, series.Bool, name)
	case has[reflect.Int] && !has[reflect.Float64]:
		return series.New(values, series.Int, name)
	}
	return series.New(values, series.Float, name)
}
