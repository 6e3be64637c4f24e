package site

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/microcosm-cc/bluemonday"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	markdownhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
)

// converter lets HTML through, as JupyterLab does. The policy then cleans it.
var converter = goldmark.New(
	goldmark.WithExtensions(
		extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
		extension.Strikethrough, extension.Linkify),
	goldmark.WithRendererOptions(markdownhtml.WithUnsafe()))

// policy allows what a document needs, and nothing that runs or fetches.
var policy = func() *bluemonday.Policy {
	p := bluemonday.UGCPolicy()
	p.RequireNoFollowOnLinks(false)
	p.AllowURLSchemes("attachment")
	p.AllowDataURIImages()
	p.AllowAttrs("alt").OnElements("img")
	p.AllowAttrs("class").Matching(regexp.MustCompile(`^language-go$`)).OnElements("code")
	p.AllowAttrs("start").Matching(bluemonday.Integer).OnElements("ol")
	p.AllowElements("kbd")
	p.AllowStyles("text-align", "font-weight", "font-style", "color", "background-color").Globally()
	return p
}()

// markdown returns the HTML of a Markdown text.
func (w *writer) markdown(source string) (string, error) {
	source, math := liftMath(source)
	var out strings.Builder
	if err := converter.Convert([]byte(source), &out); err != nil {
		return "", err
	}
	return w.fragment(out.String(), math)
}

// fragment makes HTML safe, well formed and self-contained, and typesets the
// formulas that were lifted out of it.
func (w *writer) fragment(source string, math *formulas) (string, error) {
	root := &html.Node{Type: html.ElementNode, Data: "div", DataAtom: atom.Div}
	nodes, err := html.ParseFragment(strings.NewReader(policy.Sanitize(source)), root)
	if err != nil {
		return "", err
	}
	for _, n := range nodes {
		root.AppendChild(n)
	}
	for _, n := range slices.Collect(root.Descendants()) {
		if err := w.adapt(n, math); err != nil {
			return "", err
		}
	}
	var out strings.Builder
	for n := range root.ChildNodes() {
		if err := html.Render(&out, n); err != nil {
			return "", err
		}
	}
	return out.String(), nil
}

// adapt changes one node from what suits JupyterLab to what suits a page.
func (w *writer) adapt(n *html.Node, math *formulas) error {
	if n.Type == html.TextNode {
		return adaptText(n, math)
	}
	for i := range n.Attr {
		n.Attr[i].Val = math.restore(n.Attr[i].Val)
	}
	switch n.DataAtom {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		w.adaptHeading(n, math)
	case atom.A:
		if u, err := url.Parse(attribute(n, "href")); err == nil && u.Scheme == "" && u.Host == "" {
			if name, ok := strings.CutSuffix(u.Path, ".ipynb"); ok {
				u.Path = name + ".html"
				setAttribute(n, "href", u.String())
			}
		}
	case atom.Img:
		return w.adaptImage(n)
	case atom.Table:
		box := &html.Node{Type: html.ElementNode, Data: "div", Attr: []html.Attribute{{Key: "class", Val: "scroll"}}}
		n.Parent.InsertBefore(box, n)
		n.Parent.RemoveChild(n)
		box.AppendChild(n)
	}
	return nil
}

func adaptText(n *html.Node, math *formulas) error {
	for parent := range n.Ancestors() {
		if parent.DataAtom == atom.Code || parent.DataAtom == atom.Pre {
			if n.Data = math.restore(n.Data); attribute(parent, "class") == "language-go" {
				n.Type, n.Data = html.RawNode, highlight(n.Data)
			}
			return nil
		}
	}
	var failures []error
	n.Type, n.Data = html.RawNode, math.replace(html.EscapeString(n.Data), func(f formula) string {
		picture, err := f.typeset()
		failures = append(failures, err)
		return picture
	})
	return errors.Join(failures...)
}

// adaptHeading gives a heading the anchor that JupyterLab does, so that the
// same links work in both.
func (w *writer) adaptHeading(n *html.Node, math *formulas) {
	var text strings.Builder
	for d := range n.Descendants() {
		if d.Type == html.TextNode {
			text.WriteString(d.Data)
		}
	}
	words := strings.Fields(math.restore(text.String()))
	if w.title == "" && w.cell.Type == notebook.Markdown {
		w.title = strings.TrimSpace(math.replace(text.String(), func(f formula) string { return f.tex }))
	}
	first := cmp.Or(attribute(n, "id"), strings.Join(words, "-"), "section")
	anchor := first
	for i := 2; w.anchors[anchor]; i++ {
		anchor = fmt.Sprintf("%s-%d", first, i)
	}
	w.anchors[anchor] = true
	setAttribute(n, "id", anchor)
}

// adaptImage embeds an image. One that lies on the network becomes a link.
func (w *writer) adaptImage(n *html.Node) error {
	source := attribute(n, "src")
	if source == "" || strings.HasPrefix(source, "data:") {
		return nil
	}
	u, err := url.Parse(source)
	if err != nil {
		return err
	}
	if u.Host != "" {
		n.AppendChild(&html.Node{Type: html.TextNode, Data: cmp.Or(attribute(n, "alt"), source)})
		n.Data, n.DataAtom, n.Attr = "a", atom.A, []html.Attribute{{Key: "href", Val: source}}
		return nil
	}
	source, err = w.embed(u)
	setAttribute(n, "src", source)
	return err
}

func attribute(n *html.Node, key string) string {
	for _, a := range n.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}

func setAttribute(n *html.Node, key, value string) {
	n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key })
	n.Attr = append(n.Attr, html.Attribute{Key: key, Val: value})
}
