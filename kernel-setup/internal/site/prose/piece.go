package prose

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/tex"
)

type pieceKind int

const (
	formula       pieceKind = iota + 1
	reference               // @key, and its relatives
	attributeList           // {#id .class}
	fenceStart              // ::: {.callout-note}
	fenceEnd                // :::
	noteCall                // [^name]
	noteStart               // [^name]:
	inlineNote              // ^[words]
	imageWords              // What is in the brackets of ![words](file)
	subscript               // H~2~O
	superscript             // 2^10^
)

// A piece is some markup that goldmark does not know.
type piece struct {
	kind        pieceKind
	source      string
	length      int    // How much of the text it takes up, with what open and close stand for.
	open, close string // The Markdown to put on either side of its word.

	words      string // Or the name of a footnote.
	formula    tex.Formula
	reference  *Reference
	attributes attributes
}

func newPiece(kind pieceKind, source, words string) piece {
	return piece{kind: kind, source: source, length: len(source), words: words}
}

var (
	fenceLine   = regexp.MustCompile(`^:::+[ \t]*(\{.*\}|[\w-]+)?[ \t:]*(?m:$)`)
	margin      = regexp.MustCompile(`^[ \t>]*$`)
	footnote    = regexp.MustCompile(`^\[\^([^\s\[\]]+)\](:?)`)
	script      = regexp.MustCompile(`^(?:~([\pL\pN+−,-]+)~|\^([\pL\pN+−,.-]+)\^)`)
	headingLine = regexp.MustCompile(`^[ >]*#+ `)
	gap         = regexp.MustCompile(`^[ \t]*(\n[ \t>]*)?`)
)

// pieceAt reads the piece that starts rest, if there is one.
func pieceAt(before, rest string, authored bool) (piece, bool) {
	if !strings.ContainsRune(`$\@[{<:^~!`, rune(rest[0])) {
		return piece{}, false
	}
	if authored {
		if r := referenceAt(before, rest); r != nil {
			p := newPiece(reference, r.Source, "")
			p.reference = r
			return p, true
		}
	}
	if f, ok := tex.At(before, rest); ok {
		return formulaAt(f, before, rest, authored), true
	}
	if !authored {
		return piece{}, false
	}
	switch rest[0] {
	case ':':
		return fenceAt(lastLine(before), rest)
	case '[':
		return footnoteAt(lastLine(before), rest)
	case '{', '<':
		return attributeListAt(lastLine(before), rest)
	case '!':
		words, ok := bracketed(rest[1:])
		p := newPiece(imageWords, words, words)
		p.open, p.close, p.length = "![", "]", len(words)+len("![]")
		return p, ok && strings.HasPrefix(rest[p.length:], "(")
	}
	if words, ok := bracketed(rest[1:]); ok && rest[0] == '^' {
		return newPiece(inlineNote, "^["+words+"]", words), true
	}
	last, _ := utf8.DecodeLastRuneInString(before)
	m := script.FindStringSubmatch(rest)
	switch {
	case m == nil || !unicode.IsLetter(last) && !unicode.IsDigit(last):
		return piece{}, false
	case m[1] != "":
		return newPiece(subscript, m[0], m[1]), true
	}
	return newPiece(superscript, m[0], m[2]), true
}

// formulaAt makes a piece of a formula, with the label that may follow it.
func formulaAt(f tex.Formula, before, rest string, authored bool) piece {
	if strings.HasPrefix(lastLine(before), ">") {
		f.TeX = quoteMarks.ReplaceAllString(f.TeX, "\n")
	}
	p := newPiece(formula, f.Source, "")
	end := len(f.Source) + len(gap.FindString(rest[len(f.Source):]))
	a, n := attributesAt(rest[end:])
	if authored && f.Display && a.id != "" && (KindOf(a.id) == Equation || KindOf(a.id) == "") {
		p = newPiece(formula, rest[:end+n], "")
		p.attributes = a
	}
	p.formula = f
	return p
}

// fenceAt reads a line of colons. It is given a paragraph of its own.
func fenceAt(line, rest string) (piece, bool) {
	m := fenceLine.FindStringSubmatch(rest)
	if m == nil || !margin.MatchString(line) {
		return piece{}, false
	}
	p := newPiece(fenceStart, m[0], "")
	p.open, p.close = "\n"+line, "\n"+line
	a, n := attributesAt(m[1])
	switch {
	case m[1] == "":
		p.kind = fenceEnd
	case n == len(m[1]):
		p.attributes = a
	case m[1][0] == '{':
		return piece{}, false
	default:
		p.attributes.classes = []string{m[1]}
	}
	return p, true
}

func footnoteAt(line, rest string) (piece, bool) {
	m := footnote.FindStringSubmatch(rest)
	switch {
	case m == nil:
		return piece{}, false
	case m[2] == "" || !margin.MatchString(line):
		return newPiece(noteCall, "[^"+m[1]+"]", m[1]), true
	}
	p := newPiece(noteStart, "", m[1])
	p.open, p.length = m[0], len(m[0])
	return p, true
}

// attributeListAt reads a label anywhere, and other attributes where Pandoc would.
func attributeListAt(line, rest string) (piece, bool) {
	a, n := attributesAt(rest)
	p := newPiece(attributeList, rest[:n], "")
	p.attributes = a
	expected := strings.HasSuffix(line, ")") || strings.HasSuffix(line, "]") ||
		headingLine.MatchString(line) && len(a.classes) > 0
	return p, n > 0 && (a.id != "" || expected)
}

// bracketed returns what is in the square brackets that start s, within its paragraph.
func bracketed(s string) (words string, ok bool) {
	if !strings.HasPrefix(s, "[") {
		return "", false
	}
	s = tex.Paragraph(s)
	for i, depth := 0, 0; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case '$':
			if f, ok := tex.At(s[:i], s[i:]); ok {
				i += len(f.Source) - 1
			}
		case '[':
			depth++
		case ']':
			depth--
			if depth == 0 {
				return s[1:i], true
			}
		}
	}
	return "", false
}
