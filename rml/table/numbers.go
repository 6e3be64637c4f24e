package table

import (
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml/table/internal/grid"
	"github.com/rml-notebooks/robustml/rml/table/internal/notation"
)

// Numbers returns the named columns as a matrix, with NaN for missing values. Dates
// count days as spreadsheets do. Any other cell is an error.
func (t *Table) Numbers(columns ...string) (*mat.Dense, error) {
	if len(columns) == 0 {
		return nil, refuse("no columns are named; name one or more")
	}
	x, all := mat.NewDense(t.Len(), len(columns), nil), t.conventions()
	for j, name := range columns {
		c, err := t.find(name)
		if err != nil {
			return nil, err
		}
		q, err := all.quantity(c)
		if err != nil {
			return nil, err
		}
		if n, found := t.strays(q); found {
			n.Text += "; correct it"
			return nil, &Error{n}
		}
		for i := range t.Len() {
			x.Set(i, j, q.value(i))
		}
	}
	return x, nil
}

// A quantity reads the cells of a column as numbers.
type quantity struct {
	*column
	*survey
	dates      bool
	comma      bool // the decimal mark, where a cell leaves it open
	monthFirst bool // likewise
	guess      *Notice
}

// value returns the number in a row, or NaN if there is none.
func (q *quantity) value(i int) float64 {
	d, plain := q.cells.Decimal(i)
	if !plain || q.dates || q.unit != "" {
		return q.parse(i)
	}
	if q.marks.open > 0 && d.Grouped() && (d.Mark() == ',') != q.comma && q.cells.Kind(i) != grid.Number {
		d = d.Unmarked()
	}
	return d.Float()
}

func (q *quantity) parse(i int) float64 {
	either := func(first, second float64, preferSecond bool) float64 {
		if math.IsNaN(first) || preferSecond && !math.IsNaN(second) {
			return second
		}
		return first
	}
	clean := notation.Clean(q.cells.Text(i))
	if q.dates {
		if d, ok := notation.ParseDate(clean); ok {
			return either(d.DayFirst, d.MonthFirst, q.monthFirst)
		}
	} else if n, ok := notation.ParseNumber(clean); ok && q.accepts(n.Unit) {
		return either(n.Point, n.Comma, q.comma && q.cells.Kind(i) != grid.Number)
	}
	return math.NaN()
}

// strays tells of the cells that are neither missing nor part of the quantity.
func (t *Table) strays(q *quantity) (Notice, bool) {
	n, want := q.others+q.survey.dates, "a number"
	if q.dates {
		n, want = q.others+q.numbers, "a date"
	} else if q.unit != "" {
		want += " in " + quote(q.unit)
	}
	for i := 0; n > 0 && i < t.Len(); i++ {
		if math.IsNaN(q.value(i)) && !notation.Absent(notation.Clean(q.cells.Text(i))) {
			return Notice{Line: t.Line(i), Column: q.name, Text: fmt.Sprintf("%s%s is not %s", quote(q.cells.Text(i)), more(n), want)}, true
		}
	}
	return Notice{}, false
}

// The conventions of a table are how its columns, taken together, write numbers and
// dates. They settle a column that does not show its own.
type conventions struct {
	*Table
	marks, orders vote
}

func (t *Table) conventions() conventions {
	each(len(t.columns), func(j int) { t.columns[j].survey() })
	all := conventions{Table: t}
	for _, c := range t.columns {
		switch s := c.survey(); s.content {
		case numbers:
			all.marks.first += s.marks.first
			all.marks.second += s.marks.second
		case dates:
			all.orders.first += s.orders.first
			all.orders.second += s.orders.second
		}
	}
	return all
}

// settled returns whether the second reading wins, if the vote is all but unanimous.
func (v vote) settled() (second, ok bool) {
	return v.second > v.first, v.first > 20*v.second || v.second > 20*v.first
}

// quantity returns the reader of a column. If cells are open to two readings, it
// returns an error as well.
func (all conventions) quantity(c *column) (*quantity, error) {
	s := c.survey()
	q := &quantity{column: c, survey: s, dates: s.dates > s.numbers}
	if q.dates {
		return q, all.settleOrder(q)
	}
	return q, all.settleMark(q)
}

func (all conventions) settleMark(q *quantity) error {
	if mark := all.options.Decimal; mark != 0 || q.marks.open == 0 {
		q.comma = mark == ','
		return nil
	}
	var ok bool
	if q.comma, ok = q.marks.settled(); ok {
		return nil
	}
	example := q.cells.Text(q.marks.openRow)
	n := Notice{Line: all.Line(q.marks.openRow), Column: q.name}
	hasComma := strings.Contains(example, ",")
	if q.marks.first == 0 {
		q.comma, ok = all.marks.settled()
	}
	unshown := all.marks.second+q.marks.second == 0 && !ok
	if unshown { // the delimiter still hints at it
		ok = all.delimiter == ',' || all.delimiter != ';' && !hasComma
	}
	if !ok {
		n.Text = quote(example) + " may have a decimal mark or a thousands mark"
		n.Fixes = []Fix{{"decimal", ".", "says that decimals follow a point"}, {"decimal", ",", "says that they follow a comma"}}
		return &Error{n}
	}
	if thousands := hasComma != q.comma; thousands || unshown && all.delimiter != ',' {
		n.Text = fmt.Sprintf("%s is read as %v", quote(example), q.value(q.marks.openRow))
		n.Fixes = []Fix{{"decimal", map[bool]string{true: ".", false: ","}[q.comma], "reads it the other way"}}
		q.guess = &n
	}
	return nil
}

func (all conventions) settleOrder(q *quantity) error {
	if order := all.options.Dates; order != 0 || q.orders.open == 0 {
		q.monthFirst = order == MonthFirst
		return nil
	}
	shown := q.orders
	if shown.first+shown.second == 0 {
		shown = all.orders
	}
	var ok bool
	if q.monthFirst, ok = shown.settled(); ok {
		return nil
	}
	return &Error{Notice{
		Line: all.Line(q.orders.openRow), Column: q.name,
		Text:  quote(q.cells.Text(q.orders.openRow)) + " may start with the day or the month",
		Fixes: []Fix{{"dates", "day-first", "says the day"}, {"dates", "month-first", "says the month"}},
	}}
}
