package prose

import (
	"html/template"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

func element(tag atom.Atom, class string, children ...*html.Node) *html.Node {
	n := &html.Node{Type: html.ElementNode, Data: tag.String(), DataAtom: tag}
	if class != "" {
		setAttribute(n, "class", class)
	}
	for _, c := range children {
		n.AppendChild(c)
	}
	return n
}

func text(s string) *html.Node { return &html.Node{Type: html.TextNode, Data: s} }

// raw returns a node of finished HTML. Its child, which is never written, says what it shows.
func raw(markup, shows string) *html.Node {
	n := &html.Node{Type: html.RawNode, Data: markup}
	n.AppendChild(text(shows))
	return n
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

// inside returns the nearest element around n that has one of the tags, or nil.
func inside(n *html.Node, tags ...atom.Atom) *html.Node {
	for parent := range n.Ancestors() {
		if slices.Contains(tags, parent.DataAtom) {
			return parent
		}
	}
	return nil
}

// plain returns the words that n shows.
func plain(n *html.Node) string {
	if n.Type == html.TextNode {
		return n.Data
	}
	var out strings.Builder
	for d := range n.Descendants() {
		switch {
		case d.Type == html.TextNode:
			out.WriteString(d.Data)
		case d.DataAtom == atom.Td, d.DataAtom == atom.Th, d.DataAtom == atom.Br, d.DataAtom == atom.Li:
			out.WriteString(" ")
		}
	}
	return strings.Join(strings.Fields(out.String()), " ")
}

// inner returns the HTML of what is in n.
func inner(n *html.Node) (template.HTML, error) {
	var out strings.Builder
	for c := range n.ChildNodes() {
		if err := html.Render(&out, c); err != nil {
			return "", err
		}
	}
	return template.HTML(out.String()), nil
}

// label returns a copy of n that can stand in a link on any page.
func label(n *html.Node) *html.Node {
	c := &html.Node{Type: n.Type, Data: n.Data, DataAtom: n.DataAtom}
	c.Attr = slices.DeleteFunc(slices.Clone(n.Attr), func(a html.Attribute) bool { return a.Key == "id" })
	if n.DataAtom == atom.A || n.DataAtom == atom.Img {
		c = element(atom.Span, "")
	}
	for child := range n.ChildNodes() {
		if attribute(child, "class") != "anchor" {
			c.AppendChild(label(child))
		}
	}
	return c
}
