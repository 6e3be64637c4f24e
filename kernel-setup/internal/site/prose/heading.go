package prose

import (
	"html/template"
	"net/url"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/dom"
)

// A Heading starts a section.
type Heading struct {
	Level      int
	Anchor     string // At first, the one that JupyterLab gives it, so that the same links work in both.
	Name       *Label // Nil unless it has a label.
	Unnumbered bool
	// AwaitsReferences is set if it says "References", and no words follow it in its text.
	AwaitsReferences bool

	node *html.Node
}

// Place gives the heading its anchor, and a link to itself.
func (h *Heading) Place(anchor string) {
	h.Anchor = anchor
	dom.SetAttribute(h.node, "id", anchor)
	self := dom.Link((&url.URL{Fragment: anchor}).String(), "anchor")
	dom.SetAttribute(self, "aria-label", "Link to this section")
	h.node.AppendChild(self)
}

// Detach takes the heading out of its text. The anchors within it stay.
func (h *Heading) Detach() {
	var anchors []*html.Node
	for n := range h.node.Descendants() {
		if id := dom.Attribute(n, "id"); id != "" {
			anchors = append(anchors, dom.Anchor(id, ""))
		}
	}
	dom.Replace(h.node, anchors...)
}

// Drop leaves only the heading's anchor.
func (h *Heading) Drop() {
	dom.TakeChildren(h.node)
	dom.Rename(h.node, atom.Span)
}

// Number starts the heading with its number.
func (h *Heading) Number(number string) {
	h.node.InsertBefore(dom.Element(atom.Span, "section-number", dom.Text(number+" ")), h.node.FirstChild)
	if h.Name != nil {
		h.Name.Number = number
	}
}

// SetLevel makes the heading one of another level, or of the deepest that there is.
func (h *Heading) SetLevel(level int) {
	h.Level = min(level, len(dom.Headings))
	dom.Rename(h.node, dom.Headings[h.Level-1])
}

// Label returns the heading in a form that can stand in a link.
func (h *Heading) Label() (template.HTML, error) { return inner(label(h.node)) }

// HTML returns what is in a heading that has been detached.
func (h *Heading) HTML() (template.HTML, error) { return inner(duplicate(h.node, true)) }

// String returns the words of the heading.
func (h *Heading) String() string { return dom.Words(label(h.node)) }
