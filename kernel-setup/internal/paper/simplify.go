package paper

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/dom"
)

func isBook(manuscript *html.Node) bool {
	return slices.ContainsFunc(slices.Collect(manuscript.Descendants()), func(n *html.Node) bool {
		return dom.Attribute(n, "data-field") == "book"
	})
}

// simplify rewrites a manuscript for Pandoc's reader, which keeps the attributes of
// few elements but divs and spans.
func simplify(root *html.Node) {
	nodes := slices.Collect(root.Descendants())
	linked := map[string]bool{}
	for _, n := range nodes {
		if id, ok := strings.CutPrefix(dom.Attribute(n, "href"), "#"); ok && !navigates(n) {
			linked[id] = true
		}
	}
	place, language := "", ""
	for _, n := range nodes {
		place = cmp.Or(dom.Attribute(n, "data-place"), place)
		if n.DataAtom == atom.Article {
			language = dom.Attribute(n, "data-language")
		}
		if id := dom.Attribute(n, "id"); id != "" && !takesLabel(n) {
			dom.SetAttribute(n, "id", "")
			if linked[id] {
				mark(n, id)
			}
		}
		switch {
		case n.Type != html.ElementNode:
			n.Data = controls.ReplaceAllString(n.Data, "")
		case navigates(n), n.DataAtom == atom.Svg, n.DataAtom == atom.Input, dom.HasClass(n, "place"):
			dom.Detach(n)
		case dom.HasClass(n, "math"):
			simplifyFormula(n)
		case tooDeep(n):
			flatten(n)
		case n.DataAtom == atom.Img:
			dom.SetAttribute(n, "data-place", place)
		case n.DataAtom == atom.Pre:
			simplifyCode(n, language)
		case dom.Level(n) > 0:
			simplifyHeading(n)
		case n.DataAtom == atom.Figure:
			simplifyFigure(n)
		default:
			simplifyBlock(n)
		}
	}
}

// controls matches the characters that print nothing, and that LaTeX refuses.
var controls = regexp.MustCompile(`[\x00-\x08\x0b-\x1f\x7f]`)

// navigates reports whether a link only helps the reader of a screen to get about.
func navigates(n *html.Node) bool {
	return dom.HasClass(n, "anchor") || dom.HasClass(n, "note-back") || dom.HasClass(n, "number-of")
}

// takesLabel reports whether the filters give an element's anchor a place of their own.
func takesLabel(n *html.Node) bool {
	return dom.Level(n) > 0 || n.DataAtom == atom.Figure || dom.Attribute(n, "data-number") != "" ||
		dom.HasClass(n, "work") || dom.HasClass(n, "footnote") || dom.HasClass(n, "link-target")
}

// mark puts an anchor at an element, in a place where Pandoc will keep it.
func mark(n *html.Node, id string) {
	anchor := dom.Anchor(id, "link-target")
	if block := dom.Inside(n, atom.Pre); block != nil {
		n = block
	}
	switch n.DataAtom {
	case atom.Article:
		if all := dom.Blocks(n); len(all) > 0 && dom.Level(all[0]) > 0 { // A chapter starts a new page.
			n.InsertBefore(anchor, all[0].NextSibling)
			return
		}
	case atom.Li, atom.Td, atom.Th, atom.Dt, atom.Dd:
		n.InsertBefore(anchor, n.FirstChild)
		return
	case atom.Tr, atom.Thead, atom.Tbody, atom.Tfoot, atom.Caption:
		n = dom.Inside(n, atom.Table)
	}
	n.Parent.InsertBefore(anchor, n)
}

// tooDeep reports whether n is a table within a table, or a list deeper than LaTeX allows.
func tooDeep(n *html.Node) bool {
	const deepestList = 4
	if n.DataAtom == atom.Table {
		return dom.Inside(n, atom.Table) != nil
	}
	isList := func(n *html.Node) bool { return n.DataAtom == atom.Ul || n.DataAtom == atom.Ol }
	depth := 1
	for around := range n.Ancestors() {
		if isList(around) {
			depth++
		}
	}
	return isList(n) && depth > deepestList
}

// flatten makes a line of each row of a table, or of each item of a list.
func flatten(whole *html.Node) {
	dom.Rename(whole, atom.Div)
	for _, n := range slices.Collect(whole.Descendants()) {
		switch n.DataAtom {
		case atom.Td, atom.Th:
			dom.Rename(n, atom.Span)
			n.AppendChild(dom.Text(" "))
		case atom.Li:
			dom.Rename(n, atom.Div)
			n.InsertBefore(dom.Text("– "), n.FirstChild)
		case atom.Table, atom.Thead, atom.Tbody, atom.Tfoot, atom.Tr, atom.Caption, atom.Ul, atom.Ol:
			dom.Rename(n, atom.Div)
		}
	}
}

// simplifyCode leaves only the text of a listing, and its language.
func simplifyCode(pre *html.Node, language string) {
	var code strings.Builder
	class := "printed"
	if dom.HasClass(pre, "source") {
		class = "source " + language
	}
	for n := range pre.Descendants() {
		if n.Type == html.TextNode {
			code.WriteString(controls.ReplaceAllString(n.Data, ""))
		} else if name, ok := strings.CutPrefix(dom.Attribute(n, "class"), "language-"); ok {
			class = "source " + name
		}
	}
	dom.TakeChildren(pre)
	pre.Attr = nil
	pre.AppendChild(dom.Element(atom.Code, class, dom.Text(strings.TrimRight(code.String(), "\n"))))
}

// simplifyHeading moves a heading's number to an attribute.
func simplifyHeading(h *html.Node) {
	if first := h.FirstChild; first != nil && dom.HasClass(first, "section-number") {
		dom.SetAttribute(h, "data-number", dom.Words(dom.Detach(first)))
	}
}

// simplifyFigure moves the number of a figure or a table to an attribute, and a slider's
// setting to the caption.
func simplifyFigure(figure *html.Node) {
	dom.Rename(figure, atom.Div)
	if !dom.HasClass(figure, "table") {
		dom.SetAttribute(figure, "class", "figure")
	}
	var slider *html.Node
	for _, n := range dom.Blocks(figure) {
		if dom.HasClass(n, "slider") {
			slider = dom.Detach(n)
		}
		if n.DataAtom != atom.Figcaption {
			continue
		}
		dom.Rename(n, atom.Div)
		dom.SetAttribute(n, "class", "caption")
		if first := n.FirstChild; first != nil && dom.HasClass(first, "number-of") {
			words := strings.Fields(dom.Words(first))
			dom.SetAttribute(figure, "data-number", words[len(words)-1])
		}
		if slider != nil {
			n.AppendChild(dom.Text(" Shown for " + dom.Words(slider) + "."))
		}
	}
}

// simplifyBlock makes a plain div of code, and a box of a folded block or a card.
func simplifyBlock(n *html.Node) {
	class := dom.Attribute(n, "class")
	switch {
	case n.DataAtom == atom.Summary && dom.HasClass(n.Parent, "code"):
		dom.Detach(n)
	case n.DataAtom == atom.Summary, class == "box-title", class == "title":
		class = "box-title"
	case n.DataAtom == atom.Details && class == "":
		class = "box"
	case class == "card":
		class = "box card"
	case n.DataAtom == atom.Details, n.DataAtom == atom.Article, n.DataAtom == atom.Section, class == "footnote":
	case n.DataAtom == atom.Ol && dom.HasClass(n.Parent, "footnotes"):
	default:
		return
	}
	dom.Rename(n, atom.Div)
	dom.SetAttribute(n, "class", class)
}
