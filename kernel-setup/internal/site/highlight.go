package site

import (
	"fmt"
	"html"
	"strings"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

// highlight returns the HTML of Go code, which may hold GoNB's magic lines.
func highlight(code string) string {
	var out, pending strings.Builder
	flush := func() {
		out.WriteString(highlightGo(pending.String()))
		pending.Reset()
	}
	for line := range strings.Lines(code) {
		if strings.HasPrefix(line, "%") || strings.HasPrefix(line, "!") {
			flush()
			out.WriteString(span("magic", line))
		} else {
			pending.WriteString(line)
		}
	}
	flush()
	return out.String()
}

func highlightGo(code string) string {
	tokens, err := lexers.Go.Tokenise(nil, code)
	if err != nil {
		return html.EscapeString(code)
	}
	var out strings.Builder
	for _, t := range tokens.Tokens() {
		out.WriteString(span(class(t.Type), t.Value))
	}
	return out.String()
}

func class(t chroma.TokenType) string {
	switch {
	case t.InCategory(chroma.Keyword):
		return "keyword"
	case t.InCategory(chroma.Comment):
		return "comment"
	case t.InSubCategory(chroma.String):
		return "string"
	case t.InSubCategory(chroma.Number):
		return "number"
	case t == chroma.NameFunction, t == chroma.NameBuiltin:
		return "function"
	}
	return ""
}

func span(class, text string) string {
	if class == "" {
		return html.EscapeString(text)
	}
	return fmt.Sprintf(`<span class="%s">%s</span>`, class, html.EscapeString(text))
}
