package table

import (
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/rml/internal/column"
)

// row returns the cells of row i.
func (l *layout) row(i int) []string {
	cells := make([]string, len(l.Columns))
	for j, c := range l.Columns {
		cells[j] = c.Text(i)
	}
	return cells
}

// commentedNames returns the names in row i if it is the header of NumPy's savetxt: a comment
// with a name for each number in the row below. They need not be parted as the numbers are.
func (l *layout) commentedNames(i int) []string {
	if l.Widths == nil || i < 0 || i+1 >= l.Len() {
		return nil
	}
	text, commented := strings.CutPrefix(strings.Join(l.row(i)[:l.Widths[i]], string(l.delimiter)), "# ")
	if l.delimiter == ' ' { // its mark may be left out, or lack the space
		commented = commented || strings.HasPrefix(text, "#") || l.Widths[i] == 1
		text = strings.TrimPrefix(text, "#")
	}
	isWord := func(c *column.Column) bool { return classify(c, i+1) == wordCell }
	if !commented || slices.ContainsFunc(l.Columns, isWord) {
		return nil
	}
	names := strings.Fields(text)
	if at := strings.IndexAny(text, ",;\t|"); at >= 0 {
		separator := text[at : at+1]
		names = strings.Split(strings.ReplaceAll(text, separator+" ", separator), separator)
	}
	if len(names) != int(l.Widths[i+1]) || len(names) == 1 || strings.HasPrefix(text, "of ") { // as in "# of rooms"
		return nil
	}
	return names
}

// isSubheader reports whether row i is the lower of two rows of names: one whose names stand
// side by side under a single name of the row above.
func (l *layout) isSubheader(i int) bool {
	if i < 1 || i+1 >= l.Len() || l.isComment(i-1) {
		return false
	}
	upper := l.shape(i - 1)
	if upper.numbers > 0 || upper.filled < 2 {
		return false
	}
	if s := l.shape(i); (!s.names() || s.misfits == 0) && !l.continuesNames(i) {
		return false
	}
	for j := upper.first + 1; j < len(l.Columns); j++ {
		if c := l.Columns[j]; c.Blank(i-1) && !c.Blank(i) && !l.Columns[j-1].Blank(i) {
			return true
		}
	}
	return false
}

// continuesNames reports whether row i repeats a word of the row above that no row below has,
// as it does where a header's cell is merged across both.
func (l *layout) continuesNames(i int) bool {
	return slices.ContainsFunc(l.Columns, func(c *column.Column) bool {
		if classify(c, i) != wordCell || c.Text(i) != c.Text(i-1) {
			return false
		}
		for below := i + 1; below < l.Len(); below++ {
			if c.Text(below) == c.Text(i) {
				return false
			}
		}
		return true
	})
}

// stackedNames returns the names in row i, completed from the row above. That row stands in
// for a name that is empty, and goes before one that is repeated: "Before mean", "After mean".
func (l *layout) stackedNames(i int) []string {
	names := l.row(i)
	uses := map[string]int{}
	for _, name := range names {
		uses[name]++
	}
	heading := ""
	for j, c := range l.Columns {
		if !c.Blank(i - 1) {
			heading = c.Text(i - 1)
		}
		switch {
		case c.Blank(i):
			names[j] = c.Text(i - 1)
		case uses[names[j]] > 1 && heading != "":
			names[j] = heading + " " + names[j]
		}
	}
	return names
}
