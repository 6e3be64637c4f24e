// Package gocode shows Go code, and finds where a package declares its names.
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

// Highlight returns the HTML of a cell, which may hold GoNB's magic lines. Each
// line is an element that knows its depth, so that it can wrap and stay indented.
func Highlight(code string) string {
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
	return write(code, classes, false)
}

// Listing is like [Highlight], for a file. Line 7 has the anchor L7.
func Listing(code string) string {
	classes := make([]string, len(code))
	classify(classes, code)
	return write(code, classes, true)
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
		if name = nil; kind == token.IDENT {
			name = these
		}
	}
}

func write(code string, classes []string, anchors bool) string {
	var out strings.Builder
	number := 0
	for line := range strings.Lines(code) {
		out.WriteString(`<span class="line"`)
		if number++; anchors {
			fmt.Fprintf(&out, ` id="L%d"`, number)
		}
		if depth := len(line) - len(strings.TrimLeft(line, "\t")); depth > 0 {
			fmt.Fprintf(&out, ` style="--depth:%d"`, min(depth, maxDepth))
		}
		out.WriteString(">")
		for line != "" {
			n := 1
			for n < len(line) && classes[n] == classes[0] {
				n++
			}
			if text := html.EscapeString(line[:n]); classes[0] == "" {
				out.WriteString(text)
			} else {
				fmt.Fprintf(&out, `<span class="%s">%s</span>`, classes[0], text)
			}
			line, classes = line[n:], classes[n:]
		}
		out.WriteString("</span>")
	}
	return out.String()
}
