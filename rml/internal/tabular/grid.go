// Package tabular lays out dataframes as plain text, Markdown and LaTeX.
package tabular

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/markup"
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

type format int

const (
	plain format = iota
	markdown
	latex
)

// A cell is its text in each format.
type cell [3]string

var (
	missingCell = cell{plain: "—", markdown: "—", latex: "---"}
	gapCell     = cell{plain: "…", markdown: "…", latex: `\dots`}
)

func textCell(s string) cell {
	oneLine := strings.ReplaceAll(markup.Visible(s), "\n", "↵")
	return cell{plain: oneLine, markdown: markup.Markdown(s), latex: markup.LaTeX(s)}
}

func numberCell(s string) cell {
	formula := strings.Replace(s, "∞", `\infty`, 1)
	if mantissa, exponent, ok := strings.Cut(s, "e"); ok {
		formula = mantissa + ` \times 10^{` + exponent + "}"
	}
	return cell{plain: s, markdown: s, latex: "$" + formula + "$"}
}

// New lays out df, or returns the error that it carries.
func New(df dataframe.DataFrame, limits Limits) (Grid, error) {
	if df.Err != nil {
		return Grid{}, fmt.Errorf("the dataframe holds an error: %w", df.Err)
	}
	if df.Ncol() == 0 {
		return Grid{note: "The table is empty."}, nil
	}
	var g Grid
	rows := ends(df.Nrow(), limits.Rows)
	names, types := df.Names(), df.Types()
	for _, j := range ends(df.Ncol(), limits.Columns) {
		c := column{cells: slices.Repeat([]cell{gapCell}, 1+len(rows))}
		if j != gap {
			c.numeric = types[j] == series.Float || types[j] == series.Int
			c.cells = append([]cell{textCell(names[j])}, cells(df, rows, j, limits)...)
		}
		g.columns = append(g.columns, c)
	}

	var shown []string
	if df.Nrow() > limits.Rows {
		shown = append(shown, fmt.Sprintf("%d of %d rows", limits.Rows, df.Nrow()))
	}
	if df.Ncol() > limits.Columns {
		shown = append(shown, fmt.Sprintf("%d of %d columns", limits.Columns, df.Ncol()))
	}
	switch {
	case df.Nrow() == 0:
		g.note = "The table has no rows."
	case shown != nil:
		g.note = "Showing " + strings.Join(shown, " and ") + "."
	}
	return g, nil
}

// gap is the index that stands for the rows or columns left out.
const gap = -1

// ends picks at most limit of n indices, from both ends, with a gap for the rest.
func ends(n, limit int) []int {
	all := ints.UpTo(n)
	if n <= limit {
		return all
	}
	return slices.Concat(all[:(limit+1)/2], []int{gap}, all[n-limit/2:])
}

// cells formats some rows of column j.
func cells(df dataframe.DataFrame, rows []int, j int, limits Limits) (all []cell) {
	var places int
	for _, i := range rows {
		if i != gap && df.Elem(i, j).Type() == series.Float {
			places = max(places, decimals(df.Elem(i, j).Float(), limits.Digits))
		}
	}
	for _, i := range rows {
		if i == gap {
			all = append(all, gapCell)
			continue
		}
		e := df.Elem(i, j)
		switch {
		case e.IsNA():
			all = append(all, missingCell)
		case e.Type() == series.Float:
			all = append(all, numberCell(formatFloat(e.Float(), places, limits.Digits)))
		case e.Type() == series.Int:
			all = append(all, numberCell(e.String()))
		default:
			all = append(all, textCell(shorten(e.String(), limits.Letters)))
		}
	}
	return all
}

func shorten(s string, limit int) string {
	if utf8.RuneCountInString(s) > limit {
		return string([]rune(s)[:limit]) + "…"
	}
	return s
}
