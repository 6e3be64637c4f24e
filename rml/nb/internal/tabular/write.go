package tabular

import (
	"strings"
	"unicode/utf8"

	"github.com/rml-notebooks/robustml/rml/nb/internal/markup"
)

// Text returns the grid in columns aligned with spaces.
func (g Grid) Text() string {
	var lines []string
	for _, row := range g.padded(textCell, 0) {
		lines = append(lines, strings.TrimRight(strings.Join(row, "  "), " "))
	}
	if g.note != "" {
		lines = append(lines, g.note)
	}
	return strings.Join(lines, "\n") + "\n"
}

func textCell(c cell) string {
	return strings.ReplaceAll(markup.Visible(c.text), "\n", "↵")
}

// Markdown returns the grid as a GitHub-flavoured table.
func (g Grid) Markdown() string {
	var b strings.Builder
	writeRow := func(row []string) { b.WriteString("| " + strings.Join(row, " | ") + " |\n") }
	for i, row := range g.padded(markdownCell, len(":--")) {
		writeRow(row)
		if i > 0 {
			continue
		}
		for j, heading := range row {
			dashes := strings.Repeat("-", utf8.RuneCountInString(heading)-1)
			if row[j] = ":" + dashes; g.columns[j].numeric {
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

func markdownCell(c cell) string {
	if c.kind == text {
		return markup.Markdown(c.text)
	}
	return c.text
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
		for i, row := range g.padded(latexCell, 0) {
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

func latexCell(c cell) string {
	switch c.kind {
	case missing:
		return "---"
	case gap:
		return `\dots`
	case number:
		if mantissa, exponent, ok := strings.Cut(c.text, "e"); ok {
			return "$" + mantissa + ` \times 10^{` + exponent + "}$"
		}
		return "$" + strings.Replace(c.text, "∞", `\infty`, 1) + "$"
	default:
		return markup.LaTeX(c.text)
	}
}

// padded writes every cell and pads it to the width of its column.
func (g Grid) padded(write func(cell) string, minWidth int) [][]string {
	if len(g.columns) == 0 {
		return nil
	}
	rows := make([][]string, len(g.columns[0].cells))
	for j, c := range g.columns {
		width := minWidth
		for i, cell := range c.cells {
			rows[i] = append(rows[i], write(cell))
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
