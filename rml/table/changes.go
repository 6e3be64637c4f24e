package table

import (
	"fmt"
	"strings"

	"github.com/rml-notebooks/robustml/rml/internal/column"
	"github.com/rml-notebooks/robustml/rml/table/internal/delimited"
)

// WriteNotices tells how [Table.Write] would change the cells, for a path with that extension.
// It may respell a number or a date, so that it reads back without options. In CSV and TSV, it
// puts an apostrophe before text that a spreadsheet would run, which only this package takes off.
func (t *Table) WriteNotices(path string) (notices []Notice) {
	if t.Len() == 0 {
		return nil
	}
	format := strings.TrimSuffix(extension(path), ".gz")
	delimiter := map[string]rune{"csv": ',', "tsv": '\t', "tab": '\t'}[format]
	var respelled, guarded []string
	for j, c := range t.portable(delimiter) {
		if c != t.columns[j] {
			respelled = append(respelled, c.Name)
		}
		if delimiter != 0 && hasFormula(c) {
			guarded = append(guarded, c.Name)
		}
	}
	if respelled != nil {
		notices = append(notices, Notice{Text: fmt.Sprintf("in %s, numbers are written with a decimal point and "+
			"no thousands marks, and dates with the year first", list(respelled, 6))})
	}
	if guarded != nil {
		notices = append(notices, Notice{Text: fmt.Sprintf("in %s, text that a spreadsheet would run as a formula "+
			"is written after an apostrophe, which other programs will keep; "+
			"to avoid it, write .xlsx, .jsonl or .parquet", list(guarded, 6))})
	}
	return notices
}

func hasFormula(c *column.Column) bool {
	for i := range c.Len() {
		if !c.IsFloat(i) && delimited.Formula(c.Text(i)) {
			return true
		}
	}
	return delimited.Formula(c.Header)
}
