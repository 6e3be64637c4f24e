package site

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A formula is a piece of TeX in Markdown.
type formula struct {
	source  string // With its delimiters.
	tex     string
	display bool
}

// formulas holds the TeX that was lifted out of a text. As in JupyterLab, that
// happens before Markdown is parsed, so that _, * and | in a formula stay TeX.
type formulas struct {
	list []formula
	mark *regexp.Regexp // Matches the words left in their places; nil if there are none.
}

var (
	fence       = regexp.MustCompile("^[ \t>]*(```+|~~~+)[^`\n]*\n")
	environment = regexp.MustCompile(`^\\begin\{([a-zA-Z]+\*?)\}`)
	quoteMarks  = regexp.MustCompile(`\n(> ?)+`)
	blankLine   = regexp.MustCompile(`\n[ \t]*\n`)
)

// liftMath replaces each formula outside code with a word that Markdown ignores.
func liftMath(text string) (string, *formulas) {
	word := "formula"
	for strings.Contains(text, word) {
		word += "q"
	}
	fs := &formulas{mark: regexp.MustCompile(word + `(\d+)x`)}
	var out strings.Builder
	for i := 0; i < len(text); {
		rest := text[i:]
		n := codeLength(rest, i == 0 || text[i-1] == '\n')
		if n == 0 {
			if f, ok := formulaAt(rest); ok {
				if line := text[strings.LastIndex(text[:i], "\n")+1:]; strings.HasPrefix(line, ">") {
					f.tex = quoteMarks.ReplaceAllString(f.tex, "\n")
				}
				fmt.Fprintf(&out, "%s%dx", word, len(fs.list))
				fs.list = append(fs.list, f)
				i += len(f.source)
				continue
			}
		}
		switch {
		case n > 0:
		case strings.HasPrefix(rest, `\\$`): // JupyterLab's way to write a dollar sign.
			i++
			continue
		case rest[0] == '\\' || strings.HasPrefix(rest, "$$"):
			n = min(2, len(rest))
		default:
			n = 1
		}
		out.WriteString(rest[:n])
		i += n
	}
	return out.String(), fs
}

// codeLength returns the length of the fenced block or code span that starts s, or 0.
func codeLength(s string, lineStart bool) int {
	if lineStart {
		if m := fence.FindStringSubmatch(s); m != nil {
			n := len(m[0])
			for line := range strings.Lines(s[n:]) {
				n += len(line)
				if t := strings.Trim(line, " \t>\n"); strings.HasPrefix(t, m[1]) && strings.Trim(t, m[1][:1]) == "" {
					break
				}
			}
			return n
		}
	}
	ticks := func(s string) int { return len(s) - len(strings.TrimLeft(s, "`")) }
	open := ticks(s)
	if open == 0 {
		return 0
	}
	s = paragraph(s)
	for i := open; i < len(s); i += max(1, ticks(s[i:])) {
		if ticks(s[i:]) == open {
			return i + open
		}
	}
	return open
}

// paragraph returns s up to its first blank line.
func paragraph(s string) string {
	if at := blankLine.FindStringIndex(s); at != nil {
		return s[:at[0]]
	}
	return s
}

// formulaAt reads the formula that starts s, if there is one. A formula ends
// within its paragraph, at a delimiter outside braces if there is such a one.
func formulaAt(s string) (formula, bool) {
	var open, end string
	switch {
	case strings.HasPrefix(s, "$$"):
		open, end = "$$", "$$"
	case s[0] == '$':
		open, end = "$", "$"
	case strings.HasPrefix(s, `\begin{`):
		m := environment.FindStringSubmatch(s)
		if m == nil {
			return formula{}, false
		}
		open, end = m[0], `\end{`+m[1]+`}`
	default:
		return formula{}, false
	}
	s = paragraph(s)
	at, depth := -1, 0
	for i := len(open); i < len(s); i++ {
		if strings.HasPrefix(s[i:], end) && (at < 0 || depth == 0) {
			if at = i; depth == 0 {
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
	if at < 0 {
		return formula{}, false
	}
	f := formula{source: s[:at+len(end)], tex: s[len(open):at], display: open != "$"}
	if open[0] != '$' {
		f.tex = f.source
	}
	return f, true
}

// replace puts with(formula) in the place of each mark in text.
func (fs *formulas) replace(text string, with func(formula) string) string {
	if fs.mark == nil {
		return text
	}
	return fs.mark.ReplaceAllStringFunc(text, func(mark string) string {
		i, err := strconv.Atoi(fs.mark.FindStringSubmatch(mark)[1])
		if err != nil || i >= len(fs.list) {
			return mark
		}
		return with(fs.list[i])
	})
}

// restore puts the formulas back as they were written.
func (fs *formulas) restore(text string) string {
	return fs.replace(text, func(f formula) string { return f.source })
}
