package site

import (
	"fmt"
	"html"
	"strings"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

// maxDepth limits the indent of a wrapped line, to leave it room on a phone.
const maxDepth = 6

// highlight returns the HTML of Go code, which may hold GoNB's magic lines. Each
// line is an element that knows its depth, so that it can wrap and stay indented.
func highlight(code string) string {
	var out strings.Builder
	for _, line := range chroma.SplitTokensIntoLines(tokenise(code)) {
		var text, content strings.Builder
		for _, t := range line {
			text.WriteString(t.Value)
			content.WriteString(span(class(t.Type), t.Value))
		}
		style := ""
		if depth := text.Len() - len(strings.TrimLeft(text.String(), "\t")); depth > 0 {
			style = fmt.Sprintf(` style="--depth:%d"`, min(depth, maxDepth))
		}
		fmt.Fprintf(&out, `<span class="line"%s>%s</span>`, style, &content)
	}
	return out.String()
}

// magic is the type of a line that is meant for the kernel.
const magic = chroma.GenericPrompt

func tokenise(code string) []chroma.Token {
	var tokens []chroma.Token
	var pending strings.Builder
	flush := func() {
		found, err := chroma.Tokenise(lexers.Go, nil, pending.String())
		if err != nil {
			found = []chroma.Token{{Type: chroma.Text, Value: pending.String()}}
		}
		tokens = append(tokens, found...)
		pending.Reset()
	}
	for line := range strings.Lines(code) {
		if strings.HasPrefix(line, "%") || strings.HasPrefix(line, "!") {
			flush()
			tokens = append(tokens, chroma.Token{Type: magic, Value: line})
		} else {
			pending.WriteString(line)
		}
	}
	flush()
	return tokens
}

func class(t chroma.TokenType) string {
	switch {
	case t == magic:
		return "magic"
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
	if class == "" || text == "" {
		return html.EscapeString(text)
	}
	return fmt.Sprintf(`<span class="%s">%s</span>`, class, html.EscapeString(text))
}
