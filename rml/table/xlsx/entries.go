package xlsx

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/rml/internal/column"
	"github.com/rml-notebooks/robustml/rml/table/internal/grid"
)

// A keyed is a sheet of a review, whose rows are known by their keys.
type keyed struct {
	*grid.Grid
	sheet   string
	header  int            // the row of names
	names   []string       // by column; "" if it has no name of its own
	columns map[string]int // by name
	rows    map[string][]int
}

// index finds the names and keys in a sheet. It returns nil if there is no column of keys.
func index(sheet string, g *grid.Grid) *keyed {
	const searched = 20 // rows, in case a title has been added
	for i := range min(g.Len(), searched) {
		k := &keyed{Grid: g, sheet: sheet, header: i, columns: map[string]int{}, rows: map[string][]int{}}
		k.names = make([]string, len(g.Columns))
		for j, c := range g.Columns {
			name := column.Clean(c.Text(i))
			if _, repeated := k.columns[name]; !repeated && name != "" {
				k.names[j] = name
				k.columns[name] = j
			}
		}
		if _, found := k.columns[grid.Key]; found {
			for row := i + 1; row < g.Len(); row++ {
				k.rows[k.key(row)] = append(k.rows[k.key(row)], row)
			}
			return k
		}
	}
	return nil
}

func (k *keyed) key(row int) string { return column.Clean(k.Columns[k.columns[grid.Key]].Text(row)) }

// place names a cell as a spreadsheet does.
func (k *keyed) place(row, j int) string {
	return fmt.Sprintf("%s!%s%d", k.sheet, letters(j), k.Lines[row])
}

// An entry is a cell of the user's, with its place.
type entry struct {
	column.Cell
	place string
}

// A review gathers the entries of a workbook's lists into its table. It is a three-way merge,
// whose base is the hidden copy of what was written.
type review struct {
	table, copied *keyed                   // the copy is nil if it has been deleted
	entries       map[string]map[int]entry // by name of column, and row of the table
	changed       []string                 // the names in entries, in the order of their first
	faults        []string
}

// readReview returns the table of a review with the entries of its other sheets. It returns nil if
// the workbook is none, or if another of its sheets is named.
func (w *workbook) readReview(ctx context.Context, name string) (*grid.Grid, error) {
	isNewer := func(s sheet) bool { return strings.HasPrefix(s.Name, copyStem) && s.Name != copySheet }
	if slices.ContainsFunc(w.sheets, isNewer) {
		return nil, fmt.Errorf("%w: the workbook is from a newer version of rml; read it with that", grid.ErrEntries)
	}
	isOurs := func(s sheet) bool { return s.Name == suspectsSheet || s.Name == sampleSheet || s.Name == copySheet }
	if !slices.ContainsFunc(w.sheets, isOurs) {
		return nil, nil
	}
	r := review{entries: map[string]map[int]entry{}}
	var lists []*keyed
	var unkeyed []string
	for _, s := range w.sheets {
		g, err := w.readSheet(ctx, s, judgedCells)
		if err == nil && index(s.Name, g) != nil {
			g, err = w.readSheet(ctx, s, grid.MaxCells)
		}
		if err != nil {
			return nil, err
		}
		switch k := index(s.Name, g); {
		case k == nil && (isOurs(s) || s.Name == tableSheet):
			unkeyed = append(unkeyed, s.Name)
		case k == nil:
		case s.Name == copySheet:
			r.copied = k
		case r.table == nil && !isOurs(s):
			r.table = k
		case s.Name == tableSheet:
			lists = append(lists, r.table)
			r.table = k
		default:
			lists = append(lists, k)
		}
	}
	switch {
	case r.copied != nil && unkeyed != nil && name == "":
		return nil, fmt.Errorf("%w: the sheet %q has lost its column %s, which ties the sheets together; "+
			"put it back, or name the one sheet to read", grid.ErrEntries, unkeyed[0], grid.Key)
	case r.table == nil, name != "" && !strings.EqualFold(name, r.table.sheet):
		return nil, nil
	}
	for _, list := range lists {
		r.gather(list)
	}
	if r.faults != nil {
		const most = 10
		if len(r.faults) > most {
			r.faults = append(r.faults[:most], fmt.Sprintf("and %d more", len(r.faults)-most))
		}
		return nil, fmt.Errorf("%w: %s; correct or clear those cells", grid.ErrEntries, strings.Join(r.faults, "; "))
	}
	r.apply()
	r.findNotes()
	r.table.Sheets = []string{r.table.sheet}
	return r.table.Grid, nil
}

// written returns the text that a cell had when the workbook was written.
func (r *review) written(key, name string) string {
	if r.copied == nil || r.copied.rows[key] == nil {
		return ""
	}
	for _, header := range []string{name, notePrefix + name} {
		if j, found := r.copied.columns[header]; found {
			return r.copied.Columns[j].Text(r.copied.rows[key][0])
		}
	}
	return ""
}

// gather takes each cell of a list that is filled, and not as it was written.
func (r *review) gather(list *keyed) {
	for _, w := range list.Warnings {
		r.table.Warn(w.Line, fmt.Sprintf("on the sheet %q, %s", list.sheet, w.Text))
	}
	for row := list.header + 1; row < list.Len(); row++ {
		key := list.key(row)
		for j, c := range list.Columns {
			name := list.names[j]
			if name == "" {
				name = strings.ToLower("rml_notes_" + list.sheet + "_" + letters(j))
			}
			if name == grid.Key || c.Blank(row) || c.Text(row) == r.written(key, name) {
				continue
			}
			e := entry{c.Cell(row), list.place(row, j)}
			switch n := len(r.table.rows[key]); {
			case key == "":
				r.table.Warn(0, fmt.Sprintf("%q is in a row with no %s, and is left out", e.place, grid.Key))
			case n != 1:
				r.faults = append(r.faults, fmt.Sprintf("%s is for %s %.20s, which %d rows of %s have",
					e.place, grid.Key, key, n, r.table.sheet))
			default:
				r.take(e, key, name)
			}
		}
	}
}

// take keeps an entry, unless another for the same cell of the table disagrees.
func (r *review) take(e entry, key, name string) {
	row := r.table.rows[key][0]
	other, entered := r.entries[name][row]
	if j, found := r.table.columns[name]; found && !entered && !r.table.Columns[j].Blank(row) {
		other = entry{r.table.Columns[j].Cell(row), r.table.place(row, j)}
		entered = other.Text != r.written(key, name)
		if !entered {
			r.table.Warn(0, fmt.Sprintf("%q was changed from %.60q to %.60q, and the table is read with that change",
				e.place, other.Text, e.Text))
		}
	}
	switch {
	case entered && !strings.EqualFold(column.Clean(other.Text), column.Clean(e.Text)):
		r.faults = append(r.faults, fmt.Sprintf("%s is %.60q but %s is %.60q",
			other.place, other.Text, e.place, e.Text))
	case entered:
	case r.entries[name] == nil:
		r.entries[name] = map[int]entry{row: e}
		r.changed = append(r.changed, name)
	default:
		r.entries[name][row] = e
	}
}

// apply writes the entries into the table, which gains any column that it lacks.
func (r *review) apply() {
	t := r.table
	for _, name := range r.changed {
		j, found := t.columns[name]
		if !found {
			j = len(t.Columns)
			t.names = append(t.names, name)
			r.entries[name][t.header] = entry{Cell: column.Cell{Text: name, Kind: column.Text}}
			t.Notes = append(t.Notes, name)
		}
		old := t.Column(j)
		t.Columns[j] = old.Empty()
		for row := range t.Len() {
			e, entered := r.entries[name][row]
			if !entered {
				e.Cell = old.Cell(row)
			}
			t.Columns[j].Add(e.Cell)
		}
	}
	const most = 10
	if n := len(t.Warnings); n > most {
		t.Warnings = t.Warnings[:most]
		t.Warn(0, fmt.Sprintf("there are %d more such cells; see that no column was sorted on its own", n-most))
	}
}

// findNotes names the table's columns of remarks: those of earlier rounds, and any new one. If a column
// is gone, a new one may be that under another name, and is taken for remarks only if it has gaps.
func (r *review) findNotes() {
	if r.copied == nil {
		return
	}
	t := r.table
	gone := slices.ContainsFunc(r.copied.names, func(name string) bool {
		return !strings.HasPrefix(name, "rml_") && !slices.Contains(t.names, name)
	})
	for j, c := range t.Columns {
		name := t.names[j]
		if c.Blank(t.header) {
			name = fmt.Sprint("column_", j+1)
		}
		_, known := r.copied.columns[name]
		_, note := r.copied.columns[notePrefix+name]
		for row := t.header + 1; row < t.Len() && !known && !note; row++ {
			note = !gone || c.Blank(row)
		}
		if note && name != "" {
			t.Notes = append(t.Notes, name)
		}
	}
}
