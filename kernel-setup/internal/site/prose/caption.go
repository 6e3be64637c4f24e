package prose

import (
	"cmp"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/dom"
)

// figureOf puts a figure in the place of an element, which it then holds. [Page.number]
// numbers it later, so that numbers run in the order of the page.
func figureOf(content *html.Node, kind Kind, label string, caption []*html.Node) *html.Node {
	figure := dom.Element(atom.Figure, strings.ToLower(string(kind)))
	dom.Replace(content, figure)
	figure.AppendChild(content)
	words := dom.Element(atom.Figcaption, "", caption...)
	if kind == Table {
		figure.InsertBefore(words, content)
	} else {
		figure.AppendChild(words)
	}
	if label != "" {
		dom.SetAttribute(figure, "id", label)
	}
	return figure
}

// number gives a figure or a table the next number of its kind. One that is part of
// another gets a letter.
func (p *Page) number(figure *html.Node, kind Kind) {
	caption := figure.LastChild
	if kind == Table {
		caption = figure.FirstChild
	}
	whole := dom.Inside(figure, atom.Figure)
	if whole != nil && dom.Attribute(whole, "class") == dom.Attribute(figure, "class") {
		letter := string(rune('a' + p.parts%26))
		p.parts++
		p.Label(dom.Attribute(figure, "id"), kind, p.prefix+strconv.Itoa(p.counts[kind])+letter)
		caption.InsertBefore(dom.Text("("+letter+") "), caption.FirstChild)
		dom.SetAttribute(figure, "class", "unnumbered")
		return
	}
	p.parts = 0
	l := p.Label(dom.Attribute(figure, "id"), kind, p.Next(kind))
	anchor := cmp.Or(l.Name, strings.ToLower(string(kind))+"-"+strings.TrimPrefix(l.Number, p.prefix))
	dom.SetAttribute(figure, "id", anchor)
	caption.InsertBefore(dom.Text(" "), caption.FirstChild)
	caption.InsertBefore(dom.Link((&url.URL{Fragment: anchor}).String(),
		"number-of", dom.Text(string(kind)+"\u00a0"+l.Number)), caption.FirstChild)
}

// captionedBlock makes a figure of a fenced block, whose last paragraph is its caption.
func (p parser) captionedBlock(content *html.Node, kind Kind, label string) *html.Node {
	var caption []*html.Node
	all := dom.Blocks(content)
	if len(all) > 1 && all[len(all)-1].DataAtom == atom.P && !dom.Has(all[len(all)-1], atom.Img) {
		caption = dom.TakeChildren(dom.Detach(all[len(all)-1]))
	}
	return figureOf(content, kind, label, caption)
}

// captionIn takes a caption, such as "Table: Rates. {#tbl-rates}", out of the text, if n is one.
func (p parser) captionIn(n *html.Node, kind Kind) (caption []*html.Node, label string, found bool) {
	if n == nil || n.DataAtom != atom.P || n.FirstChild == nil ||
		!strings.HasPrefix(n.FirstChild.Data, string(kind)+":") {
		return nil, "", false
	}
	n.FirstChild.Data = strings.TrimLeft(n.FirstChild.Data[len(kind)+1:], " ")
	a := p.finalAttributes(n)
	p.warnOfRest(a)
	return dom.TakeChildren(dom.Detach(n)), a.id, true
}

// captionTable gives a table the caption that stands before it or after it.
func (p parser) captionTable(table *html.Node) {
	for _, neighbour := range []*html.Node{dom.PreviousBlock(table), dom.NextBlock(table)} {
		if caption, label, found := p.captionIn(neighbour, Table); found {
			figureOf(table, Table, label, caption)
			return
		}
	}
}

var (
	length    = regexp.MustCompile(`^[0-9]*\.?[0-9]+(%|px|pt|in|cm|mm|em)?$`)
	onNetwork = regexp.MustCompile(`^(https?:)?//`)
	// fileName matches what JupyterLab writes for the words of a pasted image.
	fileName = regexp.MustCompile(`(?i)\.(png|jpe?g|gif|svg|webp|avif)$`)
)

// captionImage applies the attributes that follow an image. One that stands alone in its
// paragraph becomes a figure, whose caption is the next paragraph or else its own words.
func (p parser) captionImage(image *html.Node) error {
	a := p.leadingAttributes(image.NextSibling)
	for _, side := range []string{"height", "width"} {
		if m := length.FindStringSubmatch(a.values[side]); m != nil {
			dom.SetAttribute(image, "style", side+": "+strings.TrimSuffix(a.take(side), m[1])+cmp.Or(m[1], "px"))
		}
	}
	if a.values["fig-align"] == "center" {
		a.take("fig-align")
	}
	words := p.lifted.restore(dom.Attribute(image, "alt"))
	inMarkdown := words != dom.Attribute(image, "alt") // The words of an image in HTML are no caption.
	alt := a.take("fig-alt")
	dom.SetAttribute(image, "alt", cmp.Or(alt, words))
	p.warnOfRest(a)

	paragraph := image.Parent
	if paragraph.DataAtom != atom.P || len(dom.Blocks(paragraph)) > 1 {
		if a.id != "" {
			dom.SetAttribute(image, "id", a.id)
		}
		if KindOf(a.id) == Figure {
			p.warn("the image #%s has no number, as it shares its paragraph: put blank lines round it", a.id)
		}
		return nil
	}
	caption, label, numbered := p.captionIn(dom.NextBlock(paragraph), Figure)
	remote := onNetwork.MatchString(dom.Attribute(image, "src")) // Its words become those of a link.
	if !numbered && inMarkdown && !remote && words != "" && !fileName.MatchString(words) {
		own, err := p.inner(words)
		if err != nil {
			return err
		}
		caption = []*html.Node{own}
		dom.SetAttribute(image, "alt", cmp.Or(alt, dom.Words(own)))
	}
	label = cmp.Or(label, a.id)
	if !numbered && caption == nil && label == "" {
		return nil
	}
	dom.Rename(paragraph, atom.Div)
	dom.SetAttribute(paragraph, "class", "plate")
	figure := figureOf(paragraph, Figure, label, caption)
	if !numbered && KindOf(label) != Figure {
		dom.SetAttribute(figure, "class", "unnumbered")
	}
	return nil
}

// A Grid is a table that has no caption yet.
type Grid struct{ node *html.Node }

// Grids returns the tables of a text, without any that lie within another.
func (t *Text) Grids() (grids []Grid) {
	for n := range t.root.Descendants() {
		if n.DataAtom == atom.Table && dom.Inside(n, atom.Table, atom.Figure) == nil {
			grids = append(grids, Grid{n.Parent}) // That is the box in which it scrolls.
		}
	}
	return grids
}

// Caption numbers a table, gives it a label, which may be empty, and a caption,
// and returns its anchor.
func (p *Page) Caption(g Grid, label string, caption *Text) string {
	figure := figureOf(g.node, Table, label, dom.TakeChildren(caption.line()))
	p.number(figure, Table)
	return dom.Attribute(figure, "id")
}
