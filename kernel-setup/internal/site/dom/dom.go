// Package dom builds, reads and edits trees of HTML.
package dom

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Element returns a new element. Its class may be empty.
func Element(tag atom.Atom, class string, children ...*html.Node) *html.Node {
	n := &html.Node{Type: html.ElementNode, Data: tag.String(), DataAtom: tag}
	if class != "" {
		SetAttribute(n, "class", class)
	}
	for _, c := range children {
		n.AppendChild(c)
	}
	return n
}

// Link returns a new link.
func Link(address, class string, children ...*html.Node) *html.Node {
	n := Element(atom.A, class, children...)
	SetAttribute(n, "href", address)
	return n
}

// Anchor returns an empty element that links can lead to.
func Anchor(id, class string) *html.Node {
	n := Element(atom.Span, class)
	SetAttribute(n, "id", id)
	return n
}

// Text returns a new node of text.
func Text(s string) *html.Node { return &html.Node{Type: html.TextNode, Data: s} }

// Attribute returns the value of one, or "".
func Attribute(n *html.Node, key string) string {
	for _, a := range n.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}

// SetAttribute adds an attribute, or changes it.
func SetAttribute(n *html.Node, key, value string) {
	if i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key }); i >= 0 {
		n.Attr[i].Val = value
		return
	}
	n.Attr = append(n.Attr, html.Attribute{Key: key, Val: value})
}

// Rename gives an element another tag.
func Rename(n *html.Node, tag atom.Atom) {
	n.Data = tag.String()
	n.DataAtom = tag
}

// Detach takes n out of its parent, if it has one, and returns it.
func Detach(n *html.Node) *html.Node {
	if n.Parent != nil {
		n.Parent.RemoveChild(n)
	}
	return n
}

// TakeChildren takes all the children out of n, and returns them.
func TakeChildren(n *html.Node) (all []*html.Node) {
	for n.FirstChild != nil {
		all = append(all, Detach(n.FirstChild))
	}
	return all
}

// Replace puts nodes, or nothing, in the place of another.
func Replace(old *html.Node, with ...*html.Node) {
	for _, n := range with {
		old.Parent.InsertBefore(n, old)
	}
	Detach(old)
}

// Fill puts HTML in n, in the place of what it held. It cleans nothing.
func Fill(n *html.Node, markup string) error {
	nodes, err := html.ParseFragment(strings.NewReader(markup), n)
	TakeChildren(n)
	for _, child := range nodes {
		n.AppendChild(child)
	}
	return err
}

func blank(n *html.Node) bool { return n.Type == html.TextNode && strings.TrimSpace(n.Data) == "" }

// Blocks returns the children of n, without the space between them.
func Blocks(n *html.Node) []*html.Node {
	return slices.DeleteFunc(slices.Collect(n.ChildNodes()), blank)
}

// NextBlock returns the next sibling that is not space, or nil.
func NextBlock(n *html.Node) *html.Node {
	n = n.NextSibling
	if n != nil && blank(n) {
		return NextBlock(n)
	}
	return n
}

// PreviousBlock is like [NextBlock], the other way.
func PreviousBlock(n *html.Node) *html.Node {
	n = n.PrevSibling
	if n != nil && blank(n) {
		return PreviousBlock(n)
	}
	return n
}

// Headings are the tags of headings, from the outermost.
var Headings = []atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}

// Level returns that of a heading, from 1, or 0 for any other node.
func Level(n *html.Node) int { return slices.Index(Headings, n.DataAtom) + 1 }

// Has reports whether an element with the tag lies within n.
func Has(n *html.Node, tag atom.Atom) bool {
	return slices.ContainsFunc(slices.Collect(n.Descendants()), func(d *html.Node) bool { return d.DataAtom == tag })
}

// Inside returns the nearest element around n that has one of the tags, or nil.
func Inside(n *html.Node, tags ...atom.Atom) *html.Node {
	for parent := range n.Ancestors() {
		if slices.Contains(tags, parent.DataAtom) {
			return parent
		}
	}
	return nil
}

// Words returns the words that n shows.
func Words(n *html.Node) string {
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

// HasClass reports whether an element is of a class.
func HasClass(n *html.Node, class string) bool {
	return slices.Contains(strings.Fields(Attribute(n, "class")), class)
}
