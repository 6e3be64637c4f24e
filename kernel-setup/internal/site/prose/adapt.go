package prose

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/dom"
)

// adapt notes an element, and changes it from what suits JupyterLab to what suits a page.
func (p parser) adapt(n *html.Node) {
	for i := range n.Attr {
		n.Attr[i].Val = p.lifted.restore(n.Attr[i].Val)
	}
	id := cmp.Or(dom.Attribute(n, "id"), dom.Attribute(n, "name"))
	switch n.DataAtom {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		p.adaptHeading(n, id)
		return
	case atom.A:
		u, err := url.Parse(dom.Attribute(n, "href"))
		if err == nil && u.Scheme == "" && u.Host == "" && u.String() != "" {
			p.Links = append(p.Links, Link{u, n})
		}
	case atom.Img:
		p.adaptImage(n)
	case atom.Figure:
		if class := dom.Attribute(n, "class"); class == "figure" || class == "table" {
			p.page.number(n, map[string]Kind{"figure": Figure, "table": Table}[class])
			id = dom.Attribute(n, "id")
		}
	case atom.Input:
		adaptInput(n)
	case atom.Td:
		adaptTableCell(n)
	case atom.Table:
		box := dom.Element(atom.Div, "scroll")
		dom.Replace(n, box)
		box.AppendChild(n)
	}
	if id != "" {
		p.Anchors = append(p.Anchors, id)
	}
}

// adaptHeading notes a heading, whose anchor is its label or else the one that JupyterLab gives it.
func (p parser) adaptHeading(n *html.Node, id string) {
	a := p.finalAttributes(n)
	words := strings.Join(strings.Fields(Straighten(p.lifted.restore(dom.Words(n)))), "-")
	h := &Heading{Level: dom.Level(n), Anchor: cmp.Or(a.id, id, words), Unnumbered: a.takeClass("unnumbered"), node: n}
	if KindOf(a.id) == Section {
		h.Name = p.page.Label(a.id, Section, "")
	}
	h.AwaitsReferences = awaitsReferences(n, words)
	if a.html && words != "" {
		n.InsertBefore(p.anchor(words), n.FirstChild)
	}
	p.warnOfRest(a)
	p.Headings = append(p.Headings, h)
}

// awaitsReferences reports whether a heading is one under which Pandoc would list the works cited.
func awaitsReferences(heading *html.Node, words string) bool {
	next := dom.NextBlock(heading)
	return (words == "References" || words == "Bibliography") && (next == nil || dom.Attribute(next, "id") == "refs")
}

// measurement matches a value with its error, or a range.
var measurement = regexp.MustCompile(`^([-+−]?\d\S* \()?[-+−]?\d\S* (±|to) [-+−]?\d\S*$`)

// adaptTableCell marks what a narrow screen must not squeeze to a word on each line.
func adaptTableCell(n *html.Node) {
	const sentence = 30 // Letters.
	if words := dom.Words(n); measurement.MatchString(words) {
		dom.SetAttribute(n, "class", "unbroken")
	} else if utf8.RuneCountInString(words) > sentence {
		dom.SetAttribute(n, "class", "wordy")
	}
}

// adaptInput turns the box of a task list into a character, and any other input into nothing.
func adaptInput(n *html.Node) {
	box := "☐"
	if slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "checked" }) {
		box = "☑"
	}
	if dom.Attribute(n, "type") == "checkbox" {
		n.Parent.InsertBefore(dom.Text(box), n)
	}
	n.Parent.RemoveChild(n)
}

// adaptImage notes a local image. One that lies on the network becomes a link.
func (p parser) adaptImage(n *html.Node) {
	source := dom.Attribute(n, "src")
	u, err := url.Parse(source)
	switch {
	case err != nil || source == "" || u.Scheme == "data":
	case u.Host == "":
		p.Images = append(p.Images, Link{u, n})
	default:
		p.warn("the image %s is shown as a link, as a page fetches nothing: save it beside the notebook", source)
		n.AppendChild(dom.Text(cmp.Or(dom.Attribute(n, "alt"), source)))
		dom.Rename(n, atom.A)
		n.Attr = []html.Attribute{{Key: "href", Val: source}}
		if dom.Inside(n, atom.A) != nil {
			Link{node: n}.Remove()
		}
	}
}
