// Package tabular lays out dataframes as plain text, Markdown and LaTeX.
package tabular

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
)

// Limits says how much of a dataframe to lay out. Every field is positive.
type Limits struct {
	Digits        int // significant digits that every number keeps
	Rows, Columns int // a larger frame loses its middle
	Letters       int // longer text loses its end
}

// A Grid is a dataframe whose cells have been chosen and formatted.
type Grid struct {
	columns []column
	note    string // what was left out, if anything
}

type column struct {
	numeric bool
	cells   []cell // the heading, then the rows
}

type cell struct {
	kind kind
	text string
}

type kind int

const (
	text kind = iota
	number
	missing
	gap // stands for the rows or columns left out
)

var (
	missingCell = cell{missing, "—"}
	gapCell     = cell{gap, "…"}
)

// New lays out df, or returns the error that it carries.
func New(df dataframe.DataFrame, limits Limits) (Grid, error) {
	if df.Err != nil {
		return Grid{}, fmt.Errorf("the dataframe holds an error: %w", df.Err)
	}
	if df.Ncol() == 0 {
		return Grid{note: "The table is empty."}, nil
	}
	rows, rowGap := ends(df.Nrow(), limits.Rows)
	columns, columnGap := ends(df.Ncol(), limits.Columns)
	names, types := df.Names(), df.Types()

	var g Grid
	for _, j := range columns {
		elements := make([]series.Element, len(rows))
		for k, i := range rows {
			elements[k] = df.Elem(i, j)
		}
		c := newColumn(names[j], types[j], elements, limits)
		if rowGap > 0 {
			c.cells = slices.Insert(c.cells, 1+rowGap, gapCell)
		}
		g.columns = append(g.columns, c)
	}
	if columnGap > 0 {
		gaps := slices.Repeat([]cell{gapCell}, len(g.columns[0].cells))
		g.columns = slices.Insert(g.columns, columnGap, column{cells: gaps})
	}

	var shown []string
	if rowGap > 0 {
		shown = append(shown, fmt.Sprintf("%d of %d rows", len(rows), df.Nrow()))
	}
	if columnGap > 0 {
		shown = append(shown, fmt.Sprintf("%d of %d columns", len(columns), df.Ncol()))
	}
	switch {
	case df.Nrow() == 0:
		g.note = "The table has no rows."
	case shown != nil:
		g.note = "Showing " + strings.Join(shown, " and ") + "."
	}
	return g, nil
}

// ends picks at most limit of n indices, from both ends. It also returns how
// many come before the gap, or 0 if there is none.
func ends(n, limit int) (indices []int, gapAt int) {
	if n > limit {
		gapAt = (limit + 1) / 2
	}
	for i := range min(n, limit) {
		if gapAt > 0 && i >= gapAt {
			i += n - limit
		}
		indices = append(indices, i)
	}
	return indices, gapAt
}

func newColumn(name string, t series.Type, elements []series.Element, limits Limits) column {
	c := column{numeric: t == series.Float || t == series.Int, cells: []cell{{text, name}}}
	var places int
	if t == series.Float {
		for _, e := range elements {
			places = max(places, decimals(e.Float(), limits.Digits))
		}
	}
	for _, e := range elements {
		switch {
		case e.IsNA():
			c.cells = append(c.cells, missingCell)
		case t == series.Float:
			c.cells = append(c.cells, cell{number, formatFloat(e.Float(), places, limits.Digits)})
		case t == series.Int:
			c.cells = append(c.cells, cell{number, e.String()})
		default:
			c.cells = append(c.cells, cell{text, shorten(e.String(), limits.Letters)})
		}
	}
	return c
}

func shorten(s string, limit int) string {
	if letters := []rune(s); len(letters) > limit {
		return string(letters[:limit]) + "…"
	}
	return s
}
