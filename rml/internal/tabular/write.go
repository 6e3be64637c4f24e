package tabular

import (
	"strings"
	"unicode/utf8"
)

// Text returns the grid in columns aligned with spaces.
func (g Grid) Text() string {
	var lines []string
	for _, row := range g.padded(plain, 0) {
		lines = append(lines, strings.TrimRight(strings.Join(row, "  "), " "))
	}
	if g.note != "" {
		lines = append(lines, g.note)
	}
	return strings.Join(lines, "\n") + "\n"
}

// Markdown returns the grid as a GitHub-flavoured table.
func (g Grid) Markdown() string {
	var b strings.Builder
	writeRow := func(row []string) { b.WriteString("| " + strings.Join(row, " | ") + " |\n") }
	for i, row := range g.padded(markdown, len(":--")) {
		writeRow(row)
		if i > 0 {
			continue
		}
		for j, heading := range row {
			dashes := strings.Repeat("-", utf8.RuneCountInString(heading)-1)
			row[j] = ":" + dashes
			if g.columns[j].numeric {
				row[j] = dashes + ":"
			}
		}
		writeRow(row)
	}
	if g.note != "" {
		b.WriteString("\n" + g.note + "\n")
	}
	return b.String()
}

// LaTeX returns the grid as a tabular environment with booktabs rules.
func (g Grid) LaTeX() string {
	var b strings.Builder
	if len(g.columns) > 0 {
		b.WriteString(`\begin{tabular}{`)
		for _, c := range g.columns {
			if c.numeric {
				b.WriteByte('r')
			} else {
				b.WriteByte('l')
			}
		}
		b.WriteString("}\n\\toprule\n")
		for i, row := range g.padded(latex, 0) {
			b.WriteString(strings.Join(row, " & ") + " \\\\\n")
			if i == 0 {
				b.WriteString("\\midrule\n")
			}
		}
		b.WriteString("\\bottomrule\n\\end{tabular}\n")
	}
	if g.note != "" {
		b.WriteString("\n" + g.note + "\n")
	}
	return b.String()
}

// padded pads every cell of a format to the width of its column.
func (g Grid) padded(f format, minWidth int) [][]string {
	if len(g.columns) == 0 {
		return nil
	}
	rows := make([][]string, len(g.columns[0].cells))
	for j, c := range g.columns {
		width := minWidth
		for i, cell := range c.cells {
			rows[i] = append(rows[i], cell[f])
			width = max(width, utf8.RuneCountInString(rows[i][j]))
		}
		for _, row := range rows {
			padding := strings.Repeat(" ", width-utf8.RuneCountInString(row[j]))
			if c.numeric {
				row[j] = padding + row[j]
			} else {
				row[j] += padding
			}
		}
	}
	return rows
}
