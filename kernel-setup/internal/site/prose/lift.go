package prose

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/tex"
)

// A piece is a formula or a reference.
type piece struct {
	source    string
	formula   tex.Formula
	reference *Reference // Nil for a formula.
}

// lifted holds the pieces that were taken out of a text. As in JupyterLab, that
// happens before Markdown is parsed, so that _, * and | in a formula stay TeX.
type lifted struct {
	pieces []piece
	word   string // A piece leaves this word in its place, then its number, then an x.
}

var (
	fence      = regexp.MustCompile("^[ \t>]*(```+|~~~+)[^`\n]*\n")
	quoteMarks = regexp.MustCompile(`\n(> ?)+`)
)

// lift replaces each piece outside code with a word that Markdown ignores.
func lift(text string, references bool) (string, lifted) {
	l := lifted{word: "lifted"}
	for strings.Contains(text, l.word) {
		l.word += "q"
	}
	var out strings.Builder
	for i := 0; i < len(text); {
		rest := text[i:]
		n := codeLength(rest, i == 0 || text[i-1] == '\n')
		if n == 0 {
			if p, ok := pieceAt(text[:i], rest, references); ok {
				fmt.Fprintf(&out, "%s%dx", l.word, len(l.pieces))
				l.pieces = append(l.pieces, p)
				i += len(p.source)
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
	return out.String(), l
}

func pieceAt(before, rest string, references bool) (piece, bool) {
	if f, ok := tex.At(rest); ok {
		if line := before[strings.LastIndex(before, "\n")+1:]; strings.HasPrefix(line, ">") {
			f.TeX = quoteMarks.ReplaceAllString(f.TeX, "\n")
		}
		return piece{source: f.Source, formula: f}, true
	}
	if references {
		if r := referenceAt(before, rest); r != nil {
			return piece{source: r.Source, reference: r}, true
		}
	}
	return piece{}, false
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
	s = tex.Paragraph(s)
	for i := open; i < len(s); i += max(1, ticks(s[i:])) {
		if ticks(s[i:]) == open {
			return i + open
		}
	}
	return open
}

// cut returns the first piece that was lifted from text, and what surrounds it.
func (l lifted) cut(text string) (before string, p piece, after string, found bool) {
	before, rest, found := strings.Cut(text, l.word)
	number, after, _ := strings.Cut(rest, "x")
	i, err := strconv.Atoi(number)
	if !found || err != nil || i < 0 || i >= len(l.pieces) {
		return text, piece{}, "", false
	}
	return before, l.pieces[i], after, true
}

// restore puts the pieces back as they were written.
func (l lifted) restore(text string) string {
	var out strings.Builder
	for text != "" {
		before, p, after, _ := l.cut(text)
		out.WriteString(before + p.source)
		text = after
	}
	return out.String()
}
