package table

import (
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml/internal/column"
	"github.com/rml-notebooks/robustml/rml/table/internal/grid"
)

// Numbers returns the named columns as a matrix, with NaN for missing values. Dates
// count days as spreadsheets do. Any other cell is an error.
func (t *Table) Numbers(columns ...string) (*mat.Dense, error) {
	if len(columns) == 0 {
		return nil, refuse("no columns are named; name one or more")
	}
	all := t.reading()
	values := make([]func(int) float64, len(columns))
	for j, name := range columns {
		c, err := t.find(name)
		if err != nil {
			return nil, err
		}
		r := all.Reader(c)
		if _, err := t.doubts(r); err != nil {
			return nil, err
		}
		if n, found := t.strays(r); found {
			n.Text += "; correct it"
			return nil, &Error{n}
		}
		values[j] = r.Value
	}
	return t.matrix(values...), nil
}

// matrix returns the values of some columns in every row.
func (t *Table) matrix(values ...func(row int) float64) *mat.Dense {
	const blockCells = 1 << 14 // few enough to stay in the cache while columns are laid across them
	rows, width := t.Len(), len(values)
	x := make([]float64, rows*width)
	block := max(8, blockCells/width)
	grid.Each((rows+block-1)/block, func(n int) {
		for j, value := range values {
			for i := n * block; i < min((n+1)*block, rows); i++ {
				x[i*width+j] = value(i)
			}
		}
	})
	return mat.NewDense(rows, width, x)
}

// A reading is a table with the conventions by which its cells are read.
type reading struct {
	*Table
	*column.Conventions
}

func (t *Table) reading() reading {
	grid.Each(len(t.columns), func(j int) { t.columns[j].Survey() })
	all := &column.Conventions{
		Decimal:    t.options.Decimal,
		DayFirst:   t.options.Dates == DayFirst,
		MonthFirst: t.options.Dates == MonthFirst,
		Delimiter:  t.delimiter,
	}
	for _, c := range t.columns {
		all.Learn(c)
	}
	for c, habit := range t.habits() {
		all.Follow(c, habit, t.options.like().Shown)
	}
	return reading{t, all}
}

// doubts tells of a guess between two readings of a column, or refuses to make one.
func (t *Table) doubts(r *column.Reader) ([]Notice, error) {
	example := quote(r.Text(r.DoubtRow))
	n := Notice{Line: t.Line(r.DoubtRow), Column: r.Name, Text: fmt.Sprint(example, " ", r.Doubt)}
	switch r.Doubt {
	case column.Settled:
		return nil, nil
	case column.GuessedMark:
		n.Text = fmt.Sprintf("%s is read as %v", example, r.Value(r.DoubtRow))
		n.Fixes = []Fix{{"decimal", ",", "reads it the other way"}}
		if r.Comma {
			n.Fixes[0].Value = "."
		}
		return []Notice{n}, nil
	case column.OpenMark:
		n.Fixes = []Fix{
			{"decimal", ".", "says that decimals follow a point"},
			{"decimal", ",", "says that they follow a comma"},
		}
	case column.OpenOrder:
		n.Fixes = []Fix{{"dates", "day-first", "says the day"}, {"dates", "month-first", "says the month"}}
	}
	return nil, &Error{n}
}

// strays tells of the cells that are neither missing nor part of the column's quantity.
func (t *Table) strays(r *column.Reader) (Notice, bool) {
	first, n := r.Strays()
	text := fmt.Sprintf("%s%s is not %s", quote(r.Text(first)), more(n), r.Expected())
	return Notice{Line: t.Line(first), Column: r.Name, Text: text}, n > 0
}
