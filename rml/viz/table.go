package viz

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/go-gota/gota/dataframe"
	gota "github.com/go-gota/gota/series"

	"github.com/rml-notebooks/robustml/rml/internal/groupby"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
)

// A Table is a dataframe whose columns are plotted by name.
//
//	viz.Data(df).By("model").Lines("depth", "accuracy")
//
// It is a value, and each method returns a changed copy or a figure. The axes and the
// legend take their names from the columns.
type Table struct {
	df        dataframe.DataFrame
	by, facet []string // each names one column, or none
}

// Data returns df ready to plot.
func Data(df dataframe.DataFrame) Table { return Table{df: df} }

// By draws the rows apart by their value in a column, each group with its own look and
// entry in the legend. Groups come in order of first appearance.
func (t Table) By(column string) Table {
	t.by = []string{column}
	return t
}

// Facet gives a panel to each value of a column. The panels share their limits.
func (t Table) Facet(column string) Table {
	t.facet = []string{column}
	return t
}

// Points draws a marker for each row.
func (t Table) Points(x, y string) *Figure {
	return t.plot("Points", []string{x, y}, func(fig *Figure, s subset) {
		fig.Labels(x, y).Add(Points(s.values(x), s.values(y)).Named(s.name))
	})
}

// Hist draws a histogram of a column.
func (t Table) Hist(x string) *Figure {
	return t.plot("Hist", []string{x}, func(fig *Figure, s subset) {
		fig.Labels(x, "rows").Add(Hist(s.values(x)).Named(s.name))
	})
}

// Lines draws each of the columns y against x. Rows of one group that share an x, such as
// the runs of several seeds, are drawn as their mean, with a band of two standard errors.
func (t Table) Lines(x string, y ...string) *Figure {
	if len(y) == 0 {
		return Plot().fail("Data.Lines has no column for y; name one after x")
	}
	averaged := false
	fig := t.plot("Lines", append([]string{x}, y...), func(fig *Figure, s subset) {
		fig.Labels(x, strings.Join(y, ", "))
		for _, column := range y {
			line, banded := meanLine(s.values(x), s.values(column))
			averaged = averaged || banded
			name := s.name
			if len(y) > 1 {
				name = strings.TrimSuffix(column+", "+name, ", ")
			}
			fig.Add(line.Named(name))
		}
	})
	if averaged {
		fig.Note("Bands are two standard errors of the mean.")
	}
	return fig
}

// meanLine joins the mean of y at each x. It has a band if some x is repeated.
func meanLine(x, y []float64) (line Layer, banded bool) {
	// So few points are marked, since the line between them is only a guide.
	const mostMarked = 12
	atX := map[float64][]float64{}
	for i := range x {
		atX[x[i]] = append(atX[x[i]], y[i])
	}
	xs := slices.Sorted(maps.Keys(atX))
	means, ses := make([]float64, len(xs)), make([]float64, len(xs))
	for i, v := range xs {
		means[i], ses[i] = groupby.Mean(atX[v])
	}
	line = Line(xs, means)
	if len(xs) <= mostMarked {
		line = line.Markers()
	}
	banded = len(xs) < len(x)
	if banded {
		line = line.Spread(ses, 2)
	}
	return line, banded
}

// Ranking gives a line of the plot to each value of the column item, and marks on it the
// mean of the column value, with whiskers of two standard errors where rows repeat. The item
// with the highest mean over all its rows is at the top. The figure grows to name them all.
func (t Table) Ranking(item, value string) *Figure {
	items, itemErr := groupby.Split(t.df, item)
	values, valueErr := groupby.Numbers(t.df, value)
	if err := cmp.Or(itemErr, valueErr); err != nil {
		return Plot().fail("Data.Ranking: %w", err)
	}
	means := map[int]float64{} // by an item's first row
	for _, g := range items {
		means[g.Rows[0]], _ = groupby.Mean(ints.Pick(values, g.Rows))
	}
	slices.SortStableFunc(items, func(a, b groupby.Group) int { return cmp.Compare(means[b.Rows[0]], means[a.Rows[0]]) })
	var names []string
	for _, g := range items {
		names = append(names, g.Key[0])
	}
	averaged := false
	fig := t.plot("Ranking", nil, func(fig *Figure, s subset) {
		var intervals []interval
		for k, g := range items {
			rows := intersect(g.Rows, s.rows)
			if len(rows) > 0 {
				mean, se := groupby.Mean(ints.Pick(values, rows))
				averaged = averaged || !math.IsNaN(se)
				place := float64(k) + dodge(s.index, s.of, 0.45)
				intervals = append(intervals, interval{place, mean, mean - 2*se, mean + 2*se})
			}
		}
		fig.nameRows(names).Labels(value, "").addIntervals(s.name, s.index, 5, intervals)
	})
	if averaged {
		fig.Note("Whiskers are two standard errors of the mean.")
	}
	return fig.Alt(fmt.Sprintf("Mean %s by %s, from the highest: %s.", value, item, strings.Join(names, "; ")))
}

// intersect returns the rows that are in both a and b, which is sorted.
func intersect(a, b []int) []int {
	return slices.DeleteFunc(slices.Clone(a), func(row int) bool {
		_, found := slices.BinarySearch(b, row)
		return !found
	})
}

// A subset is the rows of one group in one panel.
type subset struct {
	name      string // in the legend
	index, of int    // its group's place, and the number of groups
	rows      []int
	columns   map[string][]float64 // of all the rows
}

func (s subset) values(column string) []float64 { return ints.Pick(s.columns[column], s.rows) }

// plot calls draw for each group in each panel, once it has read the columns of numbers.
func (t Table) plot(method string, numeric []string, draw func(*Figure, subset)) *Figure {
	columns := map[string][]float64{}
	for _, name := range numeric {
		values, err := groupby.Numbers(t.df, name)
		if err != nil {
			return Plot().fail("Data.%s: %w", method, err)
		}
		columns[name] = values
	}
	facets, facetErr := t.split(t.facet)
	groups, groupErr := t.split(t.by)
	if err := cmp.Or(facetErr, groupErr); err != nil {
		return Plot().fail("Data.%s: %w", method, err)
	}
	var panels []*Figure
	for _, facet := range facets {
		panel := Plot().Title(t.name(t.facet, facet))
		for k, g := range groups {
			// A group with no rows here is drawn too, so that every panel has the same looks.
			draw(panel, subset{t.name(t.by, g), k, len(groups), intersect(g.Rows, facet.Rows), columns})
		}
		panels = append(panels, panel)
	}
	if t.facet == nil {
		return panels[0]
	}
	return Panels(2, panels...).ShareX().ShareY()
}

// split groups the rows by a column or by none.
func (t Table) split(by []string) ([]groupby.Group, error) {
	// More groups than this mean a column of measurements, which no legend could list.
	const mostGroups = 24
	groups, err := groupby.Split(t.df, by...)
	switch {
	case err != nil:
		return nil, err
	case len(groups) == 0:
		return nil, errors.New("the dataframe has no rows; check any filter")
	case len(groups) > mostGroups:
		return nil, fmt.Errorf("the column %q has %d different values; split by one that has at most %d",
			by[0], len(groups), mostGroups)
	}
	return groups, nil
}

// name says which group this is. A number or a truth value needs its column's name.
func (t Table) name(by []string, g groupby.Group) string {
	switch {
	case by == nil:
		return ""
	case t.df.Types()[slices.Index(t.df.Names(), by[0])] == gota.String && g.Key[0] != "":
		return g.Key[0]
	}
	return by[0] + " = " + g.Key[0]
}
