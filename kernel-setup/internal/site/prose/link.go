package prose

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/dom"
)

// A Link is a link or an image, and where its author pointed it.
type Link struct {
	URL *url.URL

	node *html.Node
}

// Point gives the link its address in the site.
func (l Link) Point(address string) {
	if l.node.DataAtom == atom.Img {
		dom.SetAttribute(l.node, "src", address)
	} else {
		dom.SetAttribute(l.node, "href", address)
	}
}

// Anchor makes the link a place that other links can lead to.
func (l Link) Anchor(id string) { dom.SetAttribute(l.node, "id", id) }

// Remove leaves only the words of the link.
func (l Link) Remove() {
	if l.node.DataAtom == atom.Img {
		l.node.AppendChild(dom.Text(dom.Attribute(l.node, "alt")))
	}
	dom.Rename(l.node, atom.Span)
	l.node.Attr = slices.DeleteFunc(l.node.Attr, func(a html.Attribute) bool { return a.Key != "id" })
}

// Cites reports whether the link leads to an entry of a BibTeX file.
func (l Link) Cites() bool {
	return l.URL.Fragment != "" && strings.EqualFold(path.Ext(l.URL.Path), ".bib")
}

// String returns the words of the link.
func (l Link) String() string { return dom.Words(l.node) }

// Title returns the words that show when the pointer rests on the link.
func (l Link) Title() string { return dom.Attribute(l.node, "title") }

// Reword gives the link other words.
func (l Link) Reword(words string) {
	dom.TakeChildren(l.node)
	l.node.AppendChild(dom.Text(words))
}

// Dress gives the link a class and a title, and puts trusted HTML after it.
func (l Link) Dress(class, title, after string) error {
	dom.SetAttribute(l.node, "class", class)
	dom.SetAttribute(l.node, "title", title)
	tail := dom.Element(atom.Span, "")
	l.node.Parent.InsertBefore(tail, l.node.NextSibling)
	return dom.Fill(tail, after)
}

// Show puts trusted HTML in the place of the link.
func (l Link) Show(markup string) error {
	l.Remove()
	return dom.Fill(l.node, markup)
}
