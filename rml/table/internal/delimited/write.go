package delimited

import (
	"encoding/csv"
	"io"
	"strings"

	"github.com/rml-notebooks/robustml/rml/internal/column"
	"github.com/rml-notebooks/robustml/rml/table/internal/grid"
)

// Write writes the names and the rows of g. Text that a spreadsheet would run as a
// formula gets an apostrophe in front, which reading takes off again.
func Write(w io.Writer, g *grid.Grid, delimiter rune) error {
	out := csv.NewWriter(w)
	out.Comma = delimiter
	row := make([]string, len(g.Columns))
	for i := -1; i < g.Len(); i++ {
		for j, c := range g.Columns {
			switch {
			case i < 0:
				row[j] = guard(g.Names[j])
			case c.IsFloat(i): // which spares reading each negative number again
				row[j] = c.Text(i)
			default:
				row[j] = guard(c.Text(i))
			}
		}
		if err := out.Write(row); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

func guard(cell string) string {
	if Formula(cell) {
		return "'" + cell
	}
	return cell
}

func unguard(cell string) string {
	if len(cell) > 1 && cell[0] == '\'' && Formula(cell[1:]) {
		return cell[1:]
	}
	return cell
}

// Formula reports whether a cell, past any apostrophes, starts as a formula does.
// Signed numbers do not, nor signs alone.
func Formula(cell string) bool {
	cell = strings.TrimLeft(cell, "' \t\r\n")
	if cell == "" || !strings.ContainsAny(cell[:1], "=+-@") || strings.Trim(cell, "+- ") == "" {
		return false
	}
	_, number := column.ParseNumber(cell)
	return !number && !column.Missing(cell)
}
