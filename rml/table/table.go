package table

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/go-gota/gota/dataframe"

	"github.com/rml-notebooks/robustml/rml/internal/column"
)

// A Table is the cells of a file, as they were written. Its rows count from 0 and
// leave out the header, titles, totals and empty rows.
//
// A Table never changes, and is safe for concurrent use.
type Table struct {
	columns []*column.Column
	lines   []int32 // where each row stands in the file
	notices []Notice
	origin
}

// An origin is what a table knows of the file that it came from.
type origin struct {
	file      fs.FileInfo // nil if there was none
	path      string      // absolute, in case another file has taken its place
	folder    fs.FileInfo // set instead if the table was read from a folder
	sources   [][]byte    // see [grid.Grid]
	options   Options
	placed    bool     // the header is a line, which could be another
	headless  bool     // no line named the columns
	delimiter rune     // 0 if the file was not delimited text
	marked    bool     // the file was not plain UTF-8, so a spreadsheet probably saved it
	beside    []string // names of the columns that hold a summary or notes beside the table
}

// Len returns the number of rows.
func (t *Table) Len() int { return len(cmp.Or(t, new(Table)).lines) }

// Names returns the names of the columns. Spaces are tidied, and a name that is
// empty or repeated gets a number: "column_3", "age_2".
func (t *Table) Names() []string {
	t = cmp.Or(t, new(Table))
	names := make([]string, len(t.columns))
	for j, c := range t.columns {
		names[j] = c.Name
	}
	return names
}

// Notices returns what was guessed and left out in reading the file.
func (t *Table) Notices() []Notice { return slices.Clone(cmp.Or(t, new(Table)).notices) }

// Line returns the line of the file, or the row of the sheet, on which a row starts.
// For Parquet, folders and dataframes it is the row's number from 1.
func (t *Table) Line(row int) int { return int(t.lines[row]) }

// Text returns the cells of the named column as they were written.
func (t *Table) Text(name string) ([]string, error) {
	t = cmp.Or(t, new(Table))
	c, err := t.find(name)
	if err != nil {
		return nil, err
	}
	texts := make([]string, t.Len())
	for i := range texts {
		texts[i] = c.Text(i)
	}
	return texts, nil
}

// String describes the table in one line.
func (t *Table) String() string {
	t = cmp.Or(t, new(Table))
	return count(t.Len(), "row") + ", " + count(len(t.columns), "column")
}

// lookUp returns the column of that name, or else the only one whose name differs
// from it in case, spaces, underscores or a comment's mark, or else nil.
func (t *Table) lookUp(name string) *column.Column {
	if j := slices.IndexFunc(t.columns, func(c *column.Column) bool { return c.Name == name }); j >= 0 {
		return t.columns[j]
	}
	want := loosen(name)
	near := slices.DeleteFunc(slices.Clone(t.columns), func(c *column.Column) bool { return loosen(c.Name) != want })
	if len(near) == 1 {
		return near[0]
	}
	return nil
}

func loosen(name string) string {
	return strings.ReplaceAll(column.Fold(strings.TrimPrefix(column.Clean(name), "# ")), "_", "")
}

// find is like lookUp, with an error if there is no such column.
func (t *Table) find(name string) (*column.Column, error) {
	if c := t.lookUp(name); c != nil {
		return c, nil
	}
	return nil, &Error{t.absent(name)}
}

// absent says that there is no such column, and where it may be.
func (t *Table) absent(name string) Notice {
	want := loosen(name)
	n := Notice{Text: fmt.Sprintf("there is no column %s; the columns are %s", quote(name), list(t.Names(), 40))}
	const searched = 10 // rows in which the true header may stand
	for i := 0; i < min(t.Len(), searched) && t.placed && want != ""; i++ {
		if slices.ContainsFunc(t.columns, func(c *column.Column) bool { return loosen(c.Text(i)) == want }) {
			n.Fixes = []Fix{{"header", fmt.Sprint(t.Line(i)), "takes the names from the line that holds it"}}
			return n
		}
	}
	for _, earlier := range t.notices { // the column may be in a part of the file that was passed over
		for _, f := range earlier.Fixes {
			if f.Option == "header" || f.Option == "sheet" || f.Option == "delimiter" {
				n.Fixes = append(n.Fixes, f)
			}
		}
	}
	return n
}

// With returns t with the columns of df after its own. A column of df takes the
// place of one of the same name, so an audit's output can be audited again.
func (t *Table) With(df dataframe.DataFrame) (*Table, error) {
	extra, err := FromFrame(df)
	if err != nil {
		return nil, err
	}
	if extra.Len() != t.Len() {
		return nil, refuse("the dataframe has %s and the table has %d; give one for each",
			count(extra.Len(), "row"), t.Len())
	}
	wider := *t
	wider.columns = slices.Clone(t.columns)
	for _, c := range extra.columns {
		if j := slices.IndexFunc(t.columns, func(own *column.Column) bool { return own.Name == c.Name }); j >= 0 {
			wider.columns[j] = c
		} else {
			wider.columns = append(wider.columns, c)
		}
	}
	return &wider, nil
}

// Without returns t without the given rows. The rest keep their lines.
func (t *Table) Without(rows []int) (*Table, error) {
	t = cmp.Or(t, new(Table))
	if err := t.checkRows(rows); err != nil {
		return nil, err
	}
	dropped := make([]bool, t.Len())
	for _, i := range rows {
		dropped[i] = true
	}
	rest := &Table{notices: t.notices, origin: t.origin}
	for _, c := range t.columns {
		rest.columns = append(rest.columns, c.Empty())
	}
	for i, line := range t.lines {
		if dropped[i] {
			continue
		}
		rest.lines = append(rest.lines, line)
		for j, c := range t.columns {
			rest.columns[j].Add(c.Cell(i))
		}
	}
	if rest.Len() == 0 {
		return nil, refuse("no rows would be left; leave out fewer")
	}
	return rest, nil
}

// Replace returns t with some cells of a column changed. The map gives the new text
// of each such row, and "" empties a cell.
func (t *Table) Replace(name string, cells map[int]string) (*Table, error) {
	t = cmp.Or(t, new(Table))
	c, err := t.find(name)
	if err != nil {
		return nil, err
	}
	if err := t.checkRows(slices.Sorted(maps.Keys(cells))); err != nil {
		return nil, err
	}
	changed := c.Empty()
	changed.Source = 0
	usual := usualKind(c)
	for i := range t.Len() {
		if text, ok := cells[i]; ok {
			changed.Add(cellOfKind(text, usual))
		} else {
			changed.Add(c.Cell(i))
		}
	}
	next := *t
	next.columns = slices.Clone(t.columns)
	next.columns[slices.Index(t.columns, c)] = changed
	return &next, nil
}

// usualKind returns the type of the first cell that has a value.
func usualKind(cells *column.Column) column.Kind {
	for i := range cells.Len() {
		if !cells.Blank(i) && cells.Kind(i) != column.Null {
			return cells.Kind(i)
		}
	}
	return column.Untyped
}

// cellOfKind returns a cell of the given kind if the text can be one, or else text.
func cellOfKind(text string, kind column.Kind) column.Cell {
	cell := column.Cell{Text: text, Kind: kind}
	if kind != column.Untyped && text == "" {
		cell.Kind = column.Null
	} else if !cell.Valid() {
		cell.Kind = column.Text
	}
	return cell
}

func (t *Table) checkRows(rows []int) error {
	for _, i := range rows {
		if i < 0 || i >= t.Len() {
			return refuse("there is no row %d; the rows run from 0 to %d", i, t.Len()-1)
		}
	}
	return nil
}
