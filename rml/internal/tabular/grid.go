// Package tabular lays out dataframes as plain text, Markdown and LaTeX.
package tabular

import (
	"fmt"
	"slices"
	"strconv"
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

// A Source is a table of which only the cells that are laid out are read.
type Source struct {
	Rows, Columns int
	Name          func(column int) string
	// Value returns nil if it is missing, an int, a float64, or what prints as text.
	Value func(row, column int) any
	// Index, if it is not nil, gives such a value to head each row.
	Index func(row int) any
}

// New lays out df, or returns the error that it carries.
func New(df dataframe.DataFrame, limits Limits) (Grid, error) {
	if df.Err != nil {
		return Grid{}, fmt.Errorf("the dataframe holds an error: %w", df.Err)
	}
	names, types := df.Names(), df.Types()
	g := Source{
		Rows:    df.Nrow(),
		Columns: df.Ncol(),
		Name:    func(j int) string { return names[j] },
		Value:   func(i, j int) any { return df.Elem(i, j).Val() },
	}.Grid(limits)
	for k, j := range Ends(df.Ncol(), limits.Columns) { // A column with no values still has a type.
		g.columns[k].numeric = j != Gap && (types[j] == series.Float || types[j] == series.Int)
	}
	return g, nil
}

// Grid lays out s.
func (s Source) Grid(limits Limits) Grid {
	if s.Columns == 0 {
		return Grid{note: "The table is empty."}
	}
	var g Grid
	rows := Ends(s.Rows, limits.Rows)
	if s.Index != nil {
		g.columns = append(g.columns, newColumn("", rows, s.Index, limits))
	}
	for _, j := range Ends(s.Columns, limits.Columns) {
		c := column{cells: slices.Repeat([]cell{gapCell}, 1+len(rows))}
		if j != Gap {
			c = newColumn(s.Name(j), rows, func(i int) any { return s.Value(i, j) }, limits)
		}
		g.columns = append(g.columns, c)
	}

	var shown []string
	if s.Rows > limits.Rows {
		shown = append(shown, fmt.Sprintf("%d of %d rows", limits.Rows, s.Rows))
	}
	if s.Columns > limits.Columns {
		shown = append(shown, fmt.Sprintf("%d of %d columns", limits.Columns, s.Columns))
	}
	switch {
	case s.Rows == 0:
		g.note = "The table has no rows."
	case shown != nil:
		g.note = "Showing " + strings.Join(shown, " and ") + "."
	}
	return g
}

// Gap is the index that stands for the rows or columns left out.
const Gap = -1

// Ends picks at most limit of n indices, from both ends, with a gap for the rest.
func Ends(n, limit int) []int {
	if n <= limit {
		return ints.UpTo(n)
	}
	picked := append(ints.UpTo((limit+1)/2), Gap)
	for i := n - limit/2; i < n; i++ {
		picked = append(picked, i)
	}
	return picked
}

// newColumn formats the values in some rows.
func newColumn(name string, rows []int, valueIn func(row int) any, limits Limits) column {
	var places int
	values := make([]any, len(rows))
	for k, i := range rows {
		if i != Gap {
			values[k] = valueIn(i)
		}
		if x, ok := values[k].(float64); ok {
			places = max(places, decimals(x, limits.Digits))
		}
	}
	c := column{numeric: true, cells: []cell{textCell(name)}}
	for k, value := range values {
		next := missingCell
		switch v := value.(type) {
		case nil:
			if rows[k] == Gap {
				next = gapCell
			}
		case float64:
			next = numberCell(formatFloat(v, places, limits.Digits))
		case int:
			next = numberCell(strconv.Itoa(v))
		default:
			next = textCell(Shorten(fmt.Sprint(v), limits.Letters))
			c.numeric = false
		}
		c.cells = append(c.cells, next)
	}
	return c
}

// Shorten cuts s after so many letters.
func Shorten(s string, limit int) string {
	if utf8.RuneCountInString(s) > limit {
		return string([]rune(s)[:limit]) + "…"
	}
	return s
}
