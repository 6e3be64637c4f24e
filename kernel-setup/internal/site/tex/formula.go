// Package tex finds formulas in Markdown as JupyterLab does, and typesets them.
package tex

import (
	"regexp"
	"strings"
)

// A Formula is a piece of TeX in Markdown.
type Formula struct {
	Source  string // With its delimiters.
	TeX     string
	Display bool
}

var (
	environment = regexp.MustCompile(`^\\begin\{([a-zA-Z]+\*?)\}`)
	blankLine   = regexp.MustCompile(`\n[ \t]*\n`)
)

// Paragraph returns s up to its first blank line.
func Paragraph(s string) string {
	if at := blankLine.FindStringIndex(s); at != nil {
		return s[:at[0]]
	}
	return s
}

// At reads the formula that starts s, if there is one, given the text before it. A formula
// ends within its paragraph, at a delimiter outside braces if there is such a one.
func At(before, s string) (Formula, bool) {
	var open, end string
	switch {
	case strings.HasPrefix(s, "$$"):
		open, end = "$$", "$$"
	case s[0] == '$':
		open, end = "$", "$"
	case strings.HasPrefix(s, `\begin{`):
		m := environment.FindStringSubmatch(s)
		if m == nil {
			return Formula{}, false
		}
		open, end = m[0], `\end{`+m[1]+`}`
	case s[0] == '\\' && strings.HasSuffix("\n"+before[max(0, len(before)-1):], "\n"):
		return definitionAt(s)
	default:
		return Formula{}, false
	}
	s = Paragraph(s)
	at, depth := -1, 0
	for i := len(open); i < len(s); i++ {
		if strings.HasPrefix(s[i:], end) && (at < 0 || depth == 0) {
			at = i
			if depth == 0 {
				break
			}
		}
		switch s[i] {
		case '\\':
			i++
		case '{':
			depth++
		case '}':
			depth = max(0, depth-1)
		}
	}
	if at < 0 || open == "$" && isText(before, s[1:at], s[at+1:]) {
		return Formula{}, false
	}
	f := Formula{Source: s[:at+len(end)], TeX: s[len(open):at], Display: open != "$"}
	if open[0] != '$' {
		f.TeX = f.Source
	}
	return f, true
}

// definitionAt reads a macro's definition that starts a line, which for Pandoc needs no dollar signs.
func definitionAt(s string) (Formula, bool) {
	head := definition.FindString(s)
	if head == "" || !strings.HasPrefix(s[len(head):], "{") {
		return Formula{}, false
	}
	source := s[:len(head)+argumentLength(Paragraph(s[len(head):]))]
	return Formula{Source: source, TeX: source}, true
}
