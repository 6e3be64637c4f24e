package table

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rml-notebooks/robustml/rml/internal/column"
	"github.com/rml-notebooks/robustml/rml/table/internal/grid"
)

var (
	headerFix  = []Fix{{"header", "LINE", "chooses the line that names the columns"}}
	allRowsFix = []Fix{{"all-rows", "", "keeps such rows"}}
)

// arrange finds the names and the rows of data in a grid, and fills t with them.
func (t *Table) arrange(g *grid.Grid) (*Table, error) {
	if g.Len() == 0 || len(g.Columns) == 0 {
		return nil, refuse("the file is empty; export it again")
	}
	if t.options.Sheet != "" && g.Sheets == nil {
		return nil, refuse("a sheet is named, but the file is not a workbook; name none")
	}
	if len(g.Sheets) > 1 && t.options.Sheet == "" {
		t.note(0, []Fix{{"sheet", g.Sheets[1], "reads another sheet"}},
			"the sheet %s is read, and not %s", quote(g.Sheets[0]), list(g.Sheets[1:], 6))
	}
	for _, w := range g.Warnings {
		t.warn(w.Line, nil, "%s", w.Text)
	}
	if g.Names != nil {
		if t.options.Header > 0 || t.options.NoHeader {
			return nil, refuse("the file names its own columns, so it has no header to choose; choose none")
		}
		t.lines = g.Lines
		t.sources = g.Sources
		t.addColumns(g.Names, g.Columns)
		return t, nil
	}

	l := study(g, t.delimiter)
	header, first, err := t.findHeader(l)
	if err != nil {
		return nil, err
	}
	t.placed = true
	t.headless = header < 0
	last := g.Len()
	if !t.options.AllRows {
		first = t.skipUnits(l, header, first)
		last = t.skipFooter(l, first)
	}
	if first >= last {
		return nil, refuse("the file has a header but no rows; export it again")
	}
	asides := t.findAsides(l, header, first, last)
	headers, err := t.readHeader(l, header, first, last, asides)
	if err != nil {
		return nil, err
	}
	side := t.findSideBlocks(g.Columns, headers, first, last)
	var cells []*column.Column
	var names []string
	for j, c := range g.Columns {
		if strings.TrimSpace(headers[j]) != "" || anyFilled(c, first, last) {
			c.Trim(first, last)
			cells = append(cells, c)
			names = append(names, headers[j])
		}
	}
	t.lines = g.Lines[first:last]
	t.addColumns(names, cells)
	t.beside = g.Notes
	for _, c := range side {
		t.beside = append(t.beside, c.Name)
	}
	if len(t.columns) == 1 && t.delimiter != 0 {
		t.note(0, []Fix{{"delimiter", "CHARACTER", "says what parts the cells"}}, "the file has only one column")
	}
	slices.SortStableFunc(t.notices, func(a, b Notice) int { return a.Line - b.Line })
	if asides != nil {
		return t.Without(asides)
	}
	return t, nil
}

// anyFilled reports whether a column has anything from one row up to another.
func anyFilled(c *column.Column, first, last int) bool {
	for i := first; i < last; i++ {
		if !c.Blank(i) {
			return true
		}
	}
	return false
}

// findHeader returns the row of names, or -1, and the row after it.
func (t *Table) findHeader(l *layout) (header, next int, err error) {
	if line := t.options.Header; line > 0 {
		header = slices.IndexFunc(l.Lines, func(at int32) bool { return int(at) == line })
		if header < 0 {
			const text = "no row starts here, so it cannot be the header; count empty lines too"
			return 0, 0, &Error{Notice{Line: line, Text: text}}
		}
		return header, header + 1, nil
	}
	if t.options.NoHeader && t.options.AllRows {
		return -1, 0, nil
	}
	top := l.top()
	switch {
	case t.options.NoHeader:
	case l.commentedNames(top-1) != nil:
		top--
	case l.isSubheader(top + 1):
		top++
	}
	if top > 0 {
		t.note(int(l.Lines[0]), headerFix, "%s%s above the table is left out", quote(l.firstText(0)), more(top))
	}
	line := int(l.Lines[top])
	switch {
	case t.options.NoHeader:
	case l.commentedNames(top) != nil:
		fixes := []Fix{{"no-header", "", "numbers them instead"}}
		t.note(line, fixes, "the comment is taken for the names of the columns")
		return top, top + 1, nil
	case l.isSubheader(top):
		return top, top + 1, nil
	case l.isData(top):
		t.note(line, []Fix{{"header", strconv.Itoa(line), "takes that line for the names"}},
			"the first row looks like data, so the columns are named column_1, column_2 and so on")
	default:
		if s := l.shape(top); s.numbers+s.known > s.filled/2 {
			t.note(line, []Fix{{"no-header", "", "reads it as data"}},
				"the first row is taken for the names of the columns, though it is much like the others")
		}
		return top, top + 1, nil
	}
	return -1, top, nil
}

// skipUnits passes a row under the header that has words where numbers belong, or only
// dashes.
func (t *Table) skipUnits(l *layout, header, first int) int {
	if header < 0 || first+2 >= l.Len() {
		return first
	}
	s := l.shape(first)
	undashed := func(c *column.Column) bool { return strings.Trim(c.Text(first), "-=– ") != "" }
	ruled := !slices.ContainsFunc(l.Columns, undashed)
	merged := s.numbers == 0 && l.continuesNames(first)
	if !ruled && !merged && (s.numbers+s.known > 0 || s.misfits == 0 || s.misfits == 1 && s.filled > 1) {
		return first
	}
	fixes := []Fix{allRowsFix[0], {"header", fmt.Sprint(l.Lines[first]), "takes it for the header"}}
	t.note(int(l.Lines[first]), fixes,
		"the row that starts %s looks like units or more names, and is left out", quote(l.firstText(first)))
	return first + 1
}

var (
	totalWord = regexp.MustCompile(`(?i)^((grand|sub|overall)[ -]?)?(totals?|sum|mean|average|avg|median|` +
		`summe|gesamt|mittelwert|totale|totaal|somme|suma|moyenne|итого|合计|合計)( ?[:(].*)?$`)
	// statisticWord could be a name or a class, so it counts only under a totalWord.
	statisticWord = regexp.MustCompile(`(?i)^(n|count|min|minimum|max|maximum|range|` +
		`s\.?d\.?|std|st\.? ?dev\.?|standard deviation|variance|se|sem|cv):?$`)
)

// skipFooter returns where the data ends, before any totals and notes.
func (t *Table) skipFooter(l *layout, first int) int {
	const longest = 30
	last := l.Len()
	for ; last > max(first+1, l.Len()-longest); last-- {
		i := last - 1
		s := l.shape(i)
		text := l.firstText(i)
		short := l.Widths != nil && l.Widths[i] == 1 && l.width > 1
		remark := short || strings.ContainsAny(text, ":*=") || strings.Count(text, " ") > 2
		wordy := s.misfits > 0 || s.known+s.numbers == 0 && remark
		switch {
		case l.isComment(i), s.filled == 1 && (l.used > 2 || short) && wordy:
			t.note(int(l.Lines[i]), allRowsFix, "%s below the table is left out", quote(text))
		case l.isSummary(first, i):
			t.note(int(l.Lines[i]), allRowsFix, "the row looks like totals, and is left out")
		default:
			return last
		}
	}
	return last
}

// isSummary reports whether a row holds totals, or statistics that follow them.
func (l *layout) isSummary(first, i int) bool {
	for last := i; i > max(first, last-10) && l.isCalled(statisticWord, first, i); {
		i--
	}
	return l.isCalled(totalWord, first, i)
}

// isCalled reports whether the only word in a row is of the given kind, and new to
// its column.
func (l *layout) isCalled(kind *regexp.Regexp, first, i int) bool {
	found := false
	for _, c := range l.Columns {
		if classify(c, i) != wordCell {
			continue
		}
		text := c.Text(i)
		if found || !kind.MatchString(column.Clean(text)) {
			return false
		}
		for above := first; above < i; above++ {
			if strings.EqualFold(c.Text(above), text) {
				return false
			}
		}
		found = true
	}
	return found
}

// findAsides returns the comments and repeats of the header among the rows of data,
// counting from the first of those.
func (t *Table) findAsides(l *layout, header, first, last int) (asides []int) {
	if t.options.AllRows {
		return nil
	}
	var names []string
	for _, c := range l.Columns {
		if header >= 0 {
			names = append(names, column.Clean(c.Text(header)))
		}
	}
	repeats := func(i int) bool {
		for j, name := range names {
			if l.Columns[j].IsFloat(i) {
				return false
			}
			if _, number := column.ParsePlain(name); number || column.Clean(l.Columns[j].Text(i)) != name {
				return false
			}
		}
		return len(names) > 1
	}
	for i := first; i < last; i++ {
		if repeats(i) || l.Widths != nil && l.Widths[i] != l.width && l.isComment(i) && l.shape(i).numbers == 0 {
			asides = append(asides, i-first)
		}
	}
	if asides != nil {
		t.note(int(l.Lines[first+asides[0]]), allRowsFix,
			"the row%s is a comment or the header again, and is left out", more(len(asides)))
	}
	return asides
}

// readHeader returns a header for every column, and checks the rows' lengths by it.
func (t *Table) readHeader(l *layout, header, first, last int, asides []int) ([]string, error) {
	headers := make([]string, len(l.Columns))
	width := l.width
	commented := l.commentedNames(header)
	switch {
	case commented != nil:
		copy(headers, commented)
	case t.options.Header == 0 && l.isSubheader(header):
		headers = l.stackedNames(header)
		if !slices.Equal(headers, l.row(header)) {
			t.note(int(l.Lines[header]), headerFix, "names that are empty or repeated are completed from the row above")
		}
	case header >= 0:
		headers = l.row(header)
	}
	if l.Widths == nil {
		return headers, nil
	}
	if header >= 0 && commented == nil {
		width = l.Widths[header]
		if l.hasRowNames(width, first, last) {
			headers = slices.Insert(headers, 0, "")[:len(headers)]
			width++
			t.warn(int(l.Lines[header]), nil, "the header is one name short, so the first column is taken "+
				"for the names of the rows; if it is not, add the name that is missing")
		}
	}
	named := width
	for header >= 0 && named > 1 && headers[named-1] == "" {
		named--
	}
	var short []int
	for i := first; i < last; i++ {
		if l.Widths[i] == width {
			continue
		}
		if _, aside := slices.BinarySearch(asides, i-first); aside {
			continue
		}
		if l.Widths[i] < named {
			short = append(short, i)
		} else if l.Widths[i] > width && l.fills(i, named) {
			return nil, l.tooLong(i, width)
		}
	}
	if short != nil {
		t.warn(int(l.Lines[short[0]]), nil, "the row%s has %s for %d columns, so its last cells are taken "+
			"to be missing; see that none was dropped before them",
			more(len(short)), count(int(l.Widths[short[0]]), "cell"), named)
	}
	return headers, nil
}

// tooLong returns the error for a row that has more cells than the table has columns.
func (l *layout) tooLong(i int, width int32) error {
	line := int(l.Lines[i])
	if k := slices.IndexFunc(l.Warnings, func(w grid.LineError) bool { return w.Line == line }); k >= 0 {
		return &Error{Notice{Line: line, Text: l.Warnings[k].Text}} // a stray quote is the cause
	}
	return &Error{Notice{
		Line: line,
		Text: fmt.Sprintf("the row has %d cells, but the table has %s; put quotes around a cell that holds %q",
			l.Widths[i], count(int(width), "column"), string(l.delimiter)),
		Fixes: []Fix{{"delimiter", "CHARACTER", "says that something else parts the cells"}, headerFix[0]},
	}}
}

// fills reports whether a row has anything from the given column on.
func (l *layout) fills(i int, from int32) bool {
	return slices.ContainsFunc(l.Columns[from:], func(c *column.Column) bool { return !c.Blank(i) })
}

// hasRowNames reports whether every row starts with a name or number of its own that
// the header does not count, as R writes them.
func (l *layout) hasRowNames(named int32, first, last int) bool {
	if l.width != named+1 || int(named) >= len(l.Columns) || !anyFilled(l.Columns[named], first, last) {
		return false
	}
	seen := map[string]bool{}
	for i := first; i < last; i++ {
		name := l.Columns[0].Text(i)
		_, number := column.ParsePlain(name)
		if seen[name] || l.Widths[i] != l.width || number && strings.ContainsAny(name, ".,") {
			return false
		}
		seen[name] = true
	}
	return len(seen) > 2
}

// addColumns gives each column a name of its own, and adds it to t.
func (t *Table) addColumns(headers []string, cells []*column.Column) {
	owner := map[string]int{}
	repeats := map[string]int{}
	for j, header := range slices.Backward(headers) {
		owner[column.Clean(header)] = j + 1
	}
	var renamed []string
	for j, header := range headers {
		name := column.Clean(header)
		switch {
		case name == "":
			name = fmt.Sprint("column_", j+1)
		case owner[name] != j+1:
			repeats[name]++
			name = fmt.Sprint(name, "_", repeats[name]+1)
		}
		for owner[name] != 0 && owner[name] != j+1 {
			name += "_"
		}
		owner[name] = j + 1
		if repeats[column.Clean(header)] > 0 {
			renamed = append(renamed, name)
		}
		cells[j].Name = name
		cells[j].Header = header
	}
	t.columns = cells
	if renamed != nil {
		t.note(0, nil, "columns that repeat an earlier name are called %s", list(renamed, 6))
	}
}
