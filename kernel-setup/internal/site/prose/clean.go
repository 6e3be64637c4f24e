package prose

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/microcosm-cc/bluemonday"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/dom"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/drawing"
)

// policy allows what a document needs, and nothing that runs or fetches.
var policy = func() *bluemonday.Policy {
	p := bluemonday.UGCPolicy()
	p.RequireNoFollowOnLinks(false)
	p.AllowURLSchemes("attachment")
	p.AllowDataURIImages()
	p.AllowAttrs("alt").OnElements("img")
	p.AllowAttrs("name").OnElements("a")
	p.AllowAttrs("class").Matching(regexp.MustCompile(`^language-go$`)).OnElements("code")
	p.AllowAttrs("start").Matching(bluemonday.Integer).OnElements("ol")
	p.AllowElements("kbd")
	p.AllowAttrs("type", "checked").OnElements("input") // None stays an input.
	p.AllowStyles("text-align", "font-weight", "font-style", "color", "background-color").Globally()
	p.SkipElementsContent("button", "select", "textarea")
	return p
}()

// unshown has what an author is told of each element that the policy drops and a reader would miss.
var unshown = map[atom.Atom]string{
	atom.Script: "a script is left out, as a page runs none: show a picture of its result",
	atom.Canvas: "a canvas is left out, as a page runs no script: show a picture instead",
	atom.Iframe: "an iframe is left out, as a page fetches nothing: link to its content instead",
	atom.Object: objectLost, atom.Embed: objectLost,
	atom.Video: "a video is left out: link to its file instead",
	atom.Audio: "audio is left out: link to its file instead",
	atom.Math:  "MathML is shown as plain text: write the formula in TeX",
	atom.Form:  controlLost, atom.Input: controlLost, atom.Button: controlLost,
	atom.Select: controlLost, atom.Textarea: controlLost,
}

const (
	objectLost  = "an embedded object is left out, as a page fetches nothing: link to its file instead"
	controlLost = "a form or a control is left out, as nothing on a page would answer it"
)

// clean returns HTML without anything that runs or fetches, and a warning for each
// kind of content that a reader would miss. A drawing gets its lifted pieces back.
func (l lifted) clean(markup string) (safe string, warnings []string) {
	c := cleaner{tokens: html.NewTokenizer(strings.NewReader(markup)), lifted: l}
	for c.tokens.Next() != html.ErrorToken {
		c.take()
	}
	return policy.Sanitize(c.out.String()), c.warnings
}

// Survey reports whether a page would show anything of some HTML, and gives the warnings that it would cause.
func Survey(markup string) (shows bool, warnings []string) {
	safe, warnings := lifted{}.clean(markup)
	for tokens := html.NewTokenizer(strings.NewReader(safe)); tokens.Next() != html.ErrorToken; {
		t := tokens.Token()
		if t.Type == html.TextToken && strings.TrimSpace(t.Data) != "" || t.DataAtom == atom.Img || t.DataAtom == atom.Hr {
			return true, warnings
		}
	}
	return false, warnings
}

// A cleaner prepares HTML for the policy: it makes images of drawings, and notes what will be lost.
type cleaner struct {
	tokens   *html.Tokenizer
	lifted   lifted
	out      strings.Builder
	warnings []string
}

func (c *cleaner) warn(messages ...string) {
	for _, message := range messages {
		if message != "" && !slices.Contains(c.warnings, message) {
			c.warnings = append(c.warnings, message)
		}
	}
}

// token returns the current token, and its text as it was written.
func (c *cleaner) token() (t html.Token, source string) {
	source = string(c.tokens.Raw()) // Token overwrites it.
	return c.tokens.Token(), source
}

func (c *cleaner) take() {
	t, source := c.token()
	switch opens := t.Type == html.StartTagToken || t.Type == html.SelfClosingTagToken; {
	case t.DataAtom == atom.Noscript: // What stands in for a script is shown.
		c.tokens.NextIsNotRawText()
		return
	case t.DataAtom == atom.Svg && t.Type == html.StartTagToken:
		c.draw(source)
		return
	case t.DataAtom == 0 && t.Type == html.StartTagToken && c.lifted.word != "" && !strings.Contains(t.Data, "-"):
		source = html.EscapeString(source) // In Markdown, List<T> is more likely than an element that HTML lacks.
	case opens:
		c.warn(loss(&html.Node{DataAtom: t.DataAtom, Attr: t.Attr}))
	}
	c.out.WriteString(source)
}

// loss returns the warning for an element, or "" if it needs none.
func loss(n *html.Node) string {
	kind := strings.ToLower(dom.Attribute(n, "type"))
	switch {
	case n.DataAtom == atom.Input && (kind == "checkbox" || kind == "hidden"),
		n.DataAtom == atom.Script && strings.HasSuffix(kind, "json"):
		return ""
	case n.DataAtom == atom.Img && !allowed(dom.Attribute(n, "src")):
		return fmt.Sprintf("the image at %.40q is left out: give a relative path, or data in base 64",
			dom.Attribute(n, "src"))
	}
	return unshown[n.DataAtom]
}

// allowed reports whether the policy lets an image have this source.
func allowed(source string) bool {
	return policy.Sanitize(`<img src="`+html.EscapeString(source)+`">`) != ""
}

// draw replaces the svg element that has just opened with an image.
func (c *cleaner) draw(opening string) {
	var markup strings.Builder
	markup.WriteString(opening)
	c.tokens.AllowCDATA(true)
	for depth := 1; depth > 0 && c.tokens.Next() != html.ErrorToken; {
		t, source := c.token()
		switch {
		case t.DataAtom == atom.P: // Markdown makes a paragraph at each blank line.
			continue
		case t.Type == html.SelfClosingTagToken:
			c.tokens.NextIsNotRawText()
		case t.DataAtom == atom.Svg && t.Type == html.StartTagToken:
			depth++
		case t.DataAtom == atom.Svg:
			depth--
		}
		markup.WriteString(source)
	}
	c.tokens.AllowCDATA(false)

	d, ok := drawing.FromHTML(c.lifted.restore(markup.String()))
	c.warn(d.Warnings...)
	switch {
	case !ok:
		c.warn("an svg element holds HTML, and is shown as text: " +
			"close it with </svg>, and in Markdown leave no blank line in it")
		c.out.WriteString(markup.String())
	case !d.Blank:
		fmt.Fprintf(&c.out, `<img alt="%s" src="data:image/svg+xml;base64,%s">`,
			html.EscapeString(cmp.Or(d.Title, "Drawing")), base64.StdEncoding.EncodeToString(d.File))
	}
}
