package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/rml-notebooks/robustml/rml/internal/groupby"
	"github.com/rml-notebooks/robustml/rml/internal/markup"
	"github.com/rml-notebooks/robustml/rml/internal/tabular"
)

// A Grid is the usual table of results: a row for each method and a column for each table, with
// the mean ± the standard deviation over splits, and the best in bold. Each rate of each noise has
// a block of rows, or a column if there is only one table.
//
// Means that print alike are bold alike. Bold is no test: for that, see [Result.Differences].
type Grid struct {
	// Digits is the number of significant digits in a table's best score, which sets the decimal
	// places of the rest. The default is 3.
	Digits int
	// Percent multiplies the scores by 100.
	Percent bool
	// Transpose gives the columns to the methods, as suits many tables.
	Transpose bool

	summary Summary
}

// Grid lays the summary out for a paper.
func (s Summary) Grid() Grid { return Grid{summary: s} }

// Markdown returns the grid as a GitHub-flavoured table, with its caption below.
func (g Grid) Markdown() string {
	return g.layOut().Markdown() + "\n" + markup.Markdown(g.caption("in bold")) + "\n"
}

// LaTeX returns the grid as a tabular environment, which needs the booktabs package. A comment
// above it offers a caption. Names in a script other than Latin need XeLaTeX or LuaLaTeX.
func (g Grid) LaTeX() string {
	return "% " + markup.LaTeX(g.caption("in bold")) + "\n" + g.layOut().LaTeX()
}

// String returns the grid as plain text, with a star in place of bold.
func (g Grid) String() string { return g.layOut().Text() + markup.Visible(g.caption("starred")) }

// Frame returns a line for each cell, with the columns table, noise, rate, method, mean, sd and
// best. Its numbers are neither rounded nor scaled.
func (g Grid) Frame() dataframe.DataFrame {
	rows, cells := g.summary.Estimates, g.cells()
	return dataframe.New(append(keyColumns(rows),
		groupby.Series("mean", series.Float, rows, func(e Estimate) float64 { return e.Mean }),
		groupby.Series("sd", series.Float, rows, func(e Estimate) float64 { return e.SD }),
		groupby.Series("best", series.Bool, rows, func(e Estimate) bool { return cells[e.key()].Bold }),
	)...)
}

func (g Grid) caption(marked string) string {
	s := g.summary
	caption := "Mean " + s.Metric
	if s.Baseline != "" {
		caption += " less that of " + s.Baseline
	}
	if g.Percent {
		caption += " (%)"
	}
	if i := slices.IndexFunc(s.Estimates, func(e Estimate) bool { return !math.IsNaN(e.SD) }); i >= 0 {
		caption += fmt.Sprintf(" ± standard deviation over %d splits", s.Estimates[i].Runs+s.Estimates[i].Lost)
	}
	if settings := distinct(s.Estimates, Estimate.setting); len(settings) == 1 && s.Estimates[0].Rate != 0 {
		caption += ", under " + settings[0]
	}
	caption += ". The best is " + marked + "."
	if slices.ContainsFunc(s.Estimates, func(e Estimate) bool { return e.Lost > 0 }) {
		caption += " † Some runs failed, and are left out. A dash means that all did."
	}
	return caption
}

// cells returns each estimate as it is printed, by its key.
func (g Grid) cells() map[Estimate]tabular.Score {
	const mostDigits = 17 // of a float64
	digits := min(max(cmp.Or(g.Digits, 3), 1), mostDigits)
	scale := 1.0
	if g.Percent {
		scale = 100
	}
	cells := map[Estimate]tabular.Score{}
	for _, table := range groupby.Key(g.summary.Ranked().Estimates, func(e Estimate) string { return e.Table }) {
		contests := groupby.Key(table, Estimate.contest)
		places := max(0, digits-int(math.Ceil(math.Log10(scale*magnitude(contests)))))
		write := func(x float64) string {
			if math.IsNaN(x) {
				return ""
			}
			return strconv.FormatFloat(scale*x, 'f', places, 64)
		}
		for _, contest := range contests {
			best := contest[0].Mean
			baselineWins := g.summary.Baseline != "" && g.summary.merit(best) < 0
			for _, e := range contest {
				bold := !math.IsNaN(e.Mean) && write(e.Mean) == write(best) && !baselineWins
				cells[e.key()] = tabular.Score{
					Mean: write(e.Mean), Deviation: write(e.SD), Bold: bold, Dagger: e.Lost > 0,
				}
			}
		}
	}
	return cells
}

// magnitude returns the size of the leaders' means and deviations, or 1 if they have none.
func magnitude(contests [][]Estimate) float64 {
	largest := 0.0
	for _, contest := range contests {
		for _, size := range []float64{math.Abs(contest[0].Mean), contest[0].SD} {
			if size > largest { // which NaN is not
				largest = size
			}
		}
	}
	return cmp.Or(largest, 1)
}

// A dimension is one of the ways in which the cells of a grid differ.
type dimension struct {
	heading string
	of      func(Estimate) string
}

// dimensions chooses what the rows and the columns stand for.
func (g Grid) dimensions() (down []dimension, across dimension) {
	table := dimension{"table", func(e Estimate) string { return e.Table }}
	noise := dimension{"noise", Estimate.setting}
	method := dimension{"method", func(e Estimate) string { return e.Method }}
	across = table
	if all := g.summary.Estimates; len(distinct(all, noise.of)) > 1 {
		if len(distinct(all, table.of)) > 1 {
			down = append(down, noise)
		} else {
			across = noise
		}
	}
	if g.Transpose {
		return append(down, across), method
	}
	return append(down, method), across
}

func (g Grid) layOut() (t tabular.Grid) {
	all, cells := g.summary.Estimates, g.cells()
	down, across := g.dimensions()
	rows := [][]Estimate{all}
	for _, d := range down {
		var finer [][]Estimate
		for _, block := range rows {
			finer = append(finer, groupby.Key(block, d.of)...)
		}
		rows = finer
	}
	for j, d := range down {
		labels := make([]string, len(rows))
		for i, row := range rows {
			if j == len(down)-1 || i == 0 || d.of(row[0]) != d.of(rows[i-1][0]) { // a block is named once
				labels[i] = d.of(row[0])
			}
		}
		t.AddText(d.heading, labels)
	}
	for _, heading := range distinct(all, across.of) {
		scores := make([]tabular.Score, len(rows))
		for i, row := range rows {
			if at := slices.IndexFunc(row, func(e Estimate) bool { return across.of(e) == heading }); at >= 0 {
				scores[i] = cells[row[at].key()]
			}
		}
		t.AddScores(heading, scores)
	}
	return t
}

// distinct returns the different names, in order of first appearance.
func distinct(all []Estimate, name func(Estimate) string) (names []string) {
	for _, group := range groupby.Key(all, name) {
		names = append(names, name(group[0]))
	}
	return names
}
