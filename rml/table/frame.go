package table

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml/internal/column"
	"github.com/rml-notebooks/robustml/rml/table/internal/grid"
)

// FromFrame returns the table that holds a dataframe's columns. It keeps every digit
// of their numbers, which gota's own writers round.
func FromFrame(df dataframe.DataFrame) (*Table, error) {
	if df.Err != nil {
		return nil, fmt.Errorf("table: the dataframe carries an error from an earlier step: %w", df.Err)
	}
	if df.Nrow() == 0 || df.Ncol() == 0 {
		return nil, refuse("the dataframe has no rows; check any filter applied to it")
	}
	t := &Table{lines: make([]int32, df.Nrow())}
	for i := range t.lines {
		t.lines[i] = int32(i + 1)
	}
	names := df.Names()
	columns := make([]*column.Column, len(names))
	grid.Each(len(names), func(j int) { columns[j] = column.FromSeries(df.Col(names[j])) })
	t.addColumns(names, columns)
	return t, nil
}

// Frame returns the table as a dataframe. A column becomes numbers if that loses
// nothing. Any other, such as one with 00123 or a date in it, is text with its spaces
// tidied. Missing values are NaN.
//
// Gota's WriteCSV rounds numbers to six decimals. To keep them whole, write through [FromFrame].
func (t *Table) Frame() dataframe.DataFrame {
	t = cmp.Or(t, new(Table))
	all := t.reading()
	columns := make([]series.Series, len(t.columns))
	grid.Each(len(columns), func(j int) { columns[j] = toSeries(all.Reader(t.columns[j])) })
	return dataframe.New(columns...)
}

// lossless reports whether every cell of a column is missing or surely a number.
func lossless(r *column.Reader) bool {
	return r.Content == column.Numbers && r.Doubt != column.OpenMark && r.Others+r.Dates+r.Codes == 0
}

func toSeries(r *column.Reader) series.Series {
	if lossless(r) && !r.Long || r.Content == column.Nothing {
		values := make([]float64, r.Len())
		kind := series.Int
		for i := range values {
			values[i] = r.Value(i)
			if r.FloatBits != 0 || values[i] != math.Trunc(values[i]) || math.Abs(values[i]) > 1e15 {
				kind = series.Float
			}
		}
		return series.New(values, kind, r.Name)
	}
	texts := make([]string, r.Len())
	kind := series.Bool
	for i := range texts {
		texts[i] = column.Clean(r.Text(i))
		if r.Missing(texts[i]) {
			texts[i] = "NaN" // as gota spells a missing value
		} else if _, err := strconv.ParseBool(texts[i]); err != nil || len(texts[i]) == 1 {
			kind = series.String
		}
	}
	return series.New(texts, kind, r.Name)
}

// Profile describes the table with a row for each column: its name, what it holds,
// how many cells are missing, how many values differ, and their range or the
// commonest of them.
func (t *Table) Profile() dataframe.DataFrame {
	t = cmp.Or(t, new(Table))
	all := t.reading()
	n := len(t.columns)
	holds, values := make([]string, n), make([]string, n)
	missing, distinct := make([]int, n), make([]int, n)
	grid.Each(n, func(j int) {
		r := all.Reader(t.columns[j])
		holds[j] = string(r.Content)
		if r.Content == column.Numbers || r.Content == column.Dates {
			missing[j], distinct[j], values[j] = profileNumbers(r)
		} else {
			missing[j], distinct[j], values[j] = profileText(r)
		}
	})
	return dataframe.New(
		series.New(t.Names(), series.String, "column"), series.New(holds, series.String, "holds"),
		series.New(missing, series.Int, "missing"), series.New(distinct, series.Int, "distinct"),
		series.New(values, series.String, "values"))
}

func profileNumbers(r *column.Reader) (missing, distinct int, span string) {
	var values []float64
	var rows []int
	for i := range r.Len() {
		if v := r.Value(i); !math.IsNaN(v) {
			values = append(values, v)
			rows = append(rows, i)
		}
	}
	if values != nil {
		low, high := rows[floats.MinIdx(values)], rows[floats.MaxIdx(values)]
		span = column.Clean(r.Text(low)) + " to " + column.Clean(r.Text(high))
	}
	slices.Sort(values)
	return r.Len() - len(values), len(slices.Compact(values)), span
}

func profileText(r *column.Reader) (missing, distinct int, examples string) {
	const shown = 3
	c := r.Levels(column.Cautious)
	var parts []string
	for _, k := range commonest(c, shown) {
		parts = append(parts, fmt.Sprintf("%.30s (%d)", c.Names[k], c.Counts[k]))
	}
	if len(c.Names) > shown {
		parts = append(parts, "…")
	}
	return r.Len() - c.Known, len(c.Names), strings.Join(parts, ", ")
}
