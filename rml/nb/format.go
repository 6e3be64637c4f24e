package nb

import (
	"cmp"
	"fmt"
	"math"

	"github.com/go-gota/gota/dataframe"
	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/rml-notebooks/robustml/rml/internal/tabular"
)

// A Format lays out tables. Numbers are aligned on the right, very small and
// very large ones take an exponent, and a missing value is a dash.
type Format struct {
	// Digits is how many significant digits every number keeps, at least.
	// Zero means 4.
	Digits int
	// Rows and Columns are the most to lay out. A larger table loses its middle,
	// and a line below it says so. Zero means 20 rows and 12 columns in a
	// display, and all of them in Markdown and LaTeX.
	Rows, Columns int
}

// Show displays df. Text is cut after 200 letters.
func (f Format) Show(df dataframe.DataFrame) { showGrid(f.grid("nb.Show", df, onScreen)) }

func showGrid(g tabular.Grid) {
	display(g.Text(), bundle{protocol.MIMETextMarkdown: g.Markdown()}, nil)
}

// Markdown returns df as a GitHub-flavoured Markdown table.
func (f Format) Markdown(df dataframe.DataFrame) string {
	return f.grid("nb.Markdown", df, unlimited).Markdown()
}

// LaTeX returns df as a tabular environment, which needs the booktabs package.
func (f Format) LaTeX(df dataframe.DataFrame) string {
	return f.grid("nb.LaTeX", df, unlimited).LaTeX()
}

// Markdown is [Format.Markdown] with the defaults.
func Markdown(df dataframe.DataFrame) string { return Format{}.Markdown(df) }

// LaTeX is [Format.LaTeX] with the defaults.
func LaTeX(df dataframe.DataFrame) string { return Format{}.LaTeX(df) }

var (
	onScreen  = tabular.Limits{Digits: 4, Rows: 20, Columns: 12, Letters: 200}
	unlimited = tabular.Limits{Digits: 4, Rows: math.MaxInt, Columns: math.MaxInt, Letters: math.MaxInt}
)

func (f Format) grid(caller string, df dataframe.DataFrame, limits tabular.Limits) tabular.Grid {
	if min(f.Digits, f.Rows, f.Columns) < 0 || f.Digits > 17 {
		fail(fmt.Errorf("%s: bad format %+v: no field may be negative, and Digits is at most 17", caller, f))
	}
	limits.Digits = cmp.Or(f.Digits, limits.Digits)
	limits.Rows = cmp.Or(f.Rows, limits.Rows)
	limits.Columns = cmp.Or(f.Columns, limits.Columns)
	g, err := tabular.New(df, limits)
	if err != nil {
		fail(fmt.Errorf("%s: %w", caller, err))
	}
	return g
}
