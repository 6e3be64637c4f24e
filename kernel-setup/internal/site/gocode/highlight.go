// Package gocode shows Go code, and finds where its names are declared.
package gocode

import (
	"fmt"
	"go/scanner"
	"go/token"
	"html"
	"strings"
)

// maxDepth limits the indent of a wrapped line, to leave it room on a phone.
const maxDepth = 6

// A Link leads from a name in some code to an address.
type Link struct {
	Start, End int // The name's bytes.
	URL        string
}

// Highlight returns the HTML of a cell, which may hold GoNB's magic lines. Each
// line is an element that knows its depth, so that it can wrap and stay indented.
// The links must be in order.
func Highlight(code string, links ...Link) string {
	classes := make([]string, len(code))
	start, at := 0, 0
	for line := range strings.Lines(code) {
		if line[0] == '%' || line[0] == '!' {
			classify(classes[start:at], code[start:at])
			fill(classes[at:at+len(line)], "magic")
			start = at + len(line)
		}
		at += len(line)
	}
	classify(classes[start:], code[start:])
	return write(code, classes, links, false)
}

// Plain is like [Highlight], for code in another language. It has no colours.
func Plain(code string) string { return write(code, make([]string, len(code)), nil, false) }

// Listing is like [Highlight], for a file. Line 7 has the anchor L7.
func Listing(code string) string {
	classes := make([]string, len(code))
	classify(classes, code)
	return write(code, classes, nil, true)
}

func fill(classes []string, class string) {
	for i := range classes {
		classes[i] = class
	}
}

// classify sets the class of each byte of the code, which need not compile.
func classify(classes []string, code string) {
	file := token.NewFileSet().AddFile("", -1, len(code))
	var s scanner.Scanner
	s.Init(file, []byte(code), nil, scanner.ScanComments)
	var name []string // The classes of the last token, if that was a name.
	for {
		pos, kind, text := s.Scan()
		if kind == token.EOF {
			return
		}
		at := file.Offset(pos)
		these := classes[at:min(len(code), at+len(text))]
		switch {
		case kind.IsKeyword(), kind == token.IDENT && (text == "nil" || text == "true" || text == "false"):
			fill(these, "keyword")
		case kind == token.COMMENT:
			fill(these, "comment")
		case kind == token.STRING, kind == token.CHAR:
			fill(these, "string")
		case kind == token.INT, kind == token.FLOAT, kind == token.IMAG:
			fill(these, "number")
		case kind == token.LPAREN:
			fill(name, "function")
		}
		name = nil
		if kind == token.IDENT {
			name = these
		}
	}
}

func write(code string, classes []string, links []Link, anchors bool) string {
	var out strings.Builder
	number, at := 0, 0
	for line := range strings.Lines(code) {
		out.WriteString(`<span class="line"`)
		number++
		if anchors {
			fmt.Fprintf(&out, ` id="L%d"`, number)
		}
		if depth := len(line) - len(strings.TrimLeft(line, "\t")); depth > 0 {
			fmt.Fprintf(&out, ` style="--depth:%d"`, min(depth, maxDepth))
		}
		out.WriteString(">")
		end := at + len(line)
		for len(links) > 0 && links[0].End <= end {
			l := links[0]
			writeColoured(&out, code[at:l.Start], classes[at:l.Start])
			fmt.Fprintf(&out, `<a href="%s">`, html.EscapeString(l.URL))
			writeColoured(&out, code[l.Start:l.End], classes[l.Start:l.End])
			out.WriteString("</a>")
			at, links = l.End, links[1:]
		}
		writeColoured(&out, code[at:end], classes[at:end])
		at = end
		out.WriteString("</span>")
	}
	return out.String()
}

func writeColoured(out *strings.Builder, code string, classes []string) {
	for code != "" {
		n := 1
		for n < len(code) && classes[n] == classes[0] {
			n++
		}
		text := html.EscapeString(code[:n])
		if classes[0] == "" {
			out.WriteString(text)
		} else {
			fmt.Fprintf(out, `<span class="%s">%s</span>`, classes[0], text)
		}
		code, classes = code[n:], classes[n:]
	}
}
