// Package groupby splits the rows of a dataframe by the values of some of its columns, and
// averages within the groups. Unlike gota's own grouping, it keeps the order of the rows.
// It also reads a column by name, and makes one from a list of records.
package groupby

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"gonum.org/v1/gonum/stat"
)

// Column returns the named column, or an error that lists those there are.
func Column(df dataframe.DataFrame, name string) (series.Series, error) {
	const mostListed = 12
	if df.Err != nil {
		return series.Series{}, df.Err
	}
	names := df.Names()
	switch {
	case slices.Contains(names, name):
		return df.Col(name), nil
	case len(names) > mostListed:
		names = append(names[:mostListed], "…")
	}
	return series.Series{}, fmt.Errorf("there is no column %q; the columns are %q", name, names)
}

// Numbers returns the named column of numbers. True is 1, and a missing value is NaN.
func Numbers(df dataframe.DataFrame, name string) ([]float64, error) {
	column, err := Column(df, name)
	if err != nil {
		return nil, err
	}
	if column.Type() == series.String {
		return nil, fmt.Errorf("the column %q holds text; give a column of numbers, or split by this one", name)
	}
	return column.Float(), nil
}

// A Group is the rows that agree on some columns.
type Group struct {
	Key  []string // the value of each of those columns, as text
	Rows []int
}

// Split returns the groups in order of first appearance. With no columns, there is one
// group of all the rows.
func Split(df dataframe.DataFrame, by ...string) ([]Group, error) {
	var columns []series.Series
	for _, name := range by {
		column, err := Column(df, name)
		if err != nil {
			return nil, err
		}
		columns = append(columns, column)
	}
	var groups []Group
	places := map[string]int{}
	for row := range df.Nrow() {
		var key []string
		var missing []bool // so that no text can pass for a missing value
		for _, column := range columns {
			key = append(key, text(column.Elem(row)))
			missing = append(missing, column.Elem(row).IsNA())
		}
		quoted := fmt.Sprintf("%q %v", key, missing)
		if _, seen := places[quoted]; !seen {
			places[quoted] = len(groups)
			groups = append(groups, Group{Key: key})
		}
		g := &groups[places[quoted]]
		g.Rows = append(g.Rows, row)
	}
	return groups, df.Err
}

// text returns a value as a person would write it. Gota would give 0.2 as "0.200000".
func text(e series.Element) string {
	// So many digits tell real settings apart, and hide the rounding in 0.1 + 0.2.
	const digits = 12
	switch {
	case e.IsNA():
		return "(missing)"
	case e.Type() != series.Float:
		return e.String()
	case e.Float() == math.Trunc(e.Float()): // It may be an identifier, so every digit counts.
		return strconv.FormatFloat(e.Float()+0, 'f', -1, 64) // Adding 0 turns −0 into 0.
	}
	return strconv.FormatFloat(e.Float(), 'g', digits, 64)
}

// Mean returns the mean of the values and its standard error. One value has no standard
// error, which is then NaN. A missing value makes both NaN: runs that gave no result
// are seldom like the rest, so a mean without them would mislead.
func Mean(values []float64) (mean, se float64) {
	if len(values) == 1 {
		return values[0], math.NaN()
	}
	mean, spread := stat.MeanStdDev(values, nil)
	return mean, stat.StdErr(spread, float64(len(values)))
}

// Series returns a column with a value for each of the rows.
func Series[R any, V string | int | float64 | bool](name string, t series.Type, rows []R, of func(R) V) series.Series {
	values := make([]V, len(rows))
	for i, row := range rows {
		values[i] = of(row)
	}
	return series.New(values, t, name)
}
