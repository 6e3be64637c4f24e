package prose

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/dom"
)

// callouts are the kinds of box that stand out from the text. The others are set as theorems are.
var callouts = []Kind{"Note", "Tip", "Warning", "Important", "Caution"}

// boxKind returns the kind of box that a word such as "lemma" names, or "".
func boxKind(word string) Kind {
	for _, k := range append(slices.Collect(maps.Values(kinds)), "Proof") {
		if strings.EqualFold(word, string(k)) && !slices.Contains([]Kind{Figure, Table, Equation, Section}, k) {
			return k
		}
	}
	return ""
}

// An openBox goes on beyond the cell in which it starts.
type openBox struct{ tag, place string }

// boxes makes those that are in n, from quotations and from the blocks between lines of :::.
func (p parser) boxes(n *html.Node) error {
	var starts []*html.Node
	for _, child := range dom.Blocks(n) {
		f, isFence := p.fenceIn(child)
		var err error
		switch last := len(starts) - 1; {
		case !isFence:
			if child.DataAtom == atom.Blockquote {
				p.quotedBox(child)
			}
			err = p.boxes(child)
		case f.kind == fenceStart:
			starts = append(starts, child)
		case last >= 0:
			_, err = p.enclose(starts[last], child)
			starts = starts[:last]
			dom.Detach(child)
		case n == p.root && len(p.page.open) > 0:
			dom.Replace(child, p.page.closeBox())
		default:
			p.warn("a line of ::: ends no block")
		}
		if err != nil {
			return err
		}
	}
	var unended []*html.Node
	for _, start := range slices.Backward(starts) {
		box, err := p.enclose(start, nil)
		if err != nil {
			return err
		}
		if n == p.root {
			unended = append(unended, box)
		} else {
			p.warn("a block that starts with ::: in a list or a quotation must end there too")
		}
	}
	for _, box := range slices.Backward(unended) {
		p.Anchors = append(p.Anchors, dom.Attribute(box, "id"))
		p.page.leaveOpen(box)
	}
	return nil
}

// fenceIn returns the fence that is all of a paragraph, if it is one.
func (p parser) fenceIn(n *html.Node) (piece, bool) {
	if n.DataAtom != atom.P || n.FirstChild == nil || n.FirstChild != n.LastChild {
		return piece{}, false
	}
	_, f, _, _ := p.lifted.cut(n.FirstChild.Data)
	return f, f.kind == fenceStart || f.kind == fenceEnd
}

// leaveOpen writes a box without its end tag, so that the cells which follow lie in it.
// Each cell is a div. This cell's end tag closes a new one, and [Page.closeBox] mends the count.
func (p *Page) leaveOpen(box *html.Node) {
	start := html.Token{Type: html.StartTagToken, Data: box.Data, Attr: box.Attr}
	content := dom.TakeChildren(box)
	rest := slices.IndexFunc(content, func(n *html.Node) bool { return dom.Attribute(n, "class") == "box-title" }) + 1
	dom.Replace(box, slices.Concat([]*html.Node{raw(start.String(), "")},
		content[:rest], []*html.Node{raw(`<div class="cell">`, "")}, content[rest:])...)
	p.open = append(p.open, openBox{box.Data, p.Place})
}

// closeBox returns the end of the innermost box that is open.
func (p *Page) closeBox() *html.Node {
	box := p.open[len(p.open)-1]
	p.open = p.open[:len(p.open)-1]
	return raw("</div></"+box.tag+">", "")
}

// enclose puts a box in the place of a fence, with all that follows it up to end.
func (p parser) enclose(start, end *html.Node) (*html.Node, error) {
	f, _ := p.fenceIn(start)
	a := f.attributes
	content := dom.Element(atom.Div, "")
	for start.NextSibling != end {
		content.AppendChild(dom.Detach(start.NextSibling))
	}
	dom.Replace(start, content)
	kind := KindOf(a.id)
	if (kind == Figure || kind == Table) && end == nil {
		p.warn("#%s must end in the cell where it starts: "+
			"to caption what a code cell shows, give that the options label and fig-cap or tbl-cap", a.id)
	} else if kind == Figure || kind == Table {
		p.warnOfRest(a)
		return p.captionedBlock(content, kind, a.id), nil
	}
	if end != nil && len(a.values) == 0 && (a.takeClass("hidden") || a.takeClass("content-hidden")) {
		dom.SetAttribute(content, "class", "hidden")
	}
	kind = boxKind(string(kind))
	for _, class := range slices.Clone(a.classes) {
		if k := boxKind(strings.TrimPrefix(class, "callout-")); k != "" && a.takeClass(class) {
			kind = cmp.Or(kind, k)
		}
	}
	if kind == "" {
		if a.id != "" {
			dom.SetAttribute(content, "id", a.id)
		}
		p.warnOfRest(a)
		return content, nil
	}
	var name []*html.Node
	if source := cmp.Or(a.take("title"), a.take("name")); source != "" {
		title, err := p.inner(source)
		if err != nil {
			return nil, err
		}
		name = []*html.Node{title}
	} else if all := dom.Blocks(content); len(all) > 0 && dom.Level(all[0]) > 0 {
		name = dom.TakeChildren(dom.Detach(all[0]))
	}
	p.makeBox(content, kind, a.id, name, a.take("collapse"))
	p.warnOfRest(a)
	return content, nil
}

// makeBox turns an element into a callout, a theorem or the like. One with a label is numbered.
func (p parser) makeBox(n *html.Node, kind Kind, id string, name []*html.Node, collapse string) {
	class := "box theorem "
	words := string(kind)
	callout := slices.Contains(callouts, kind)
	if callout {
		class = "box callout "
	}
	n.Attr = nil
	dom.SetAttribute(n, "class", class+strings.ToLower(string(kind)))
	if id != "" {
		dom.SetAttribute(n, "id", id)
	}
	numbered := KindOf(id) != ""
	if numbered {
		number := p.page.Label(id, kind, p.page.Next(kind)).Number
		dom.SetAttribute(n, "data-number", number)
		words += "\u00a0" + number
	}
	title := dom.Element(atom.P, "box-title", dom.Text(words))
	switch {
	case name == nil:
	case callout && !numbered:
		title = dom.Element(atom.P, "box-title", name...)
	default:
		title = dom.Element(atom.P, "box-title", dom.Text(words+" ("),
			dom.Element(atom.Span, "box-name", name...), dom.Text(")"))
	}
	dom.Rename(n, atom.Div)
	if collapse != "" || kind == "Solution" {
		dom.Rename(n, atom.Details)
		dom.Rename(title, atom.Summary)
	}
	if collapse == "false" {
		dom.SetAttribute(n, "open", "")
	}
	n.InsertBefore(title, n.FirstChild)
}

var (
	alert     = regexp.MustCompile(`^\[!([a-zA-Z]+)\]\s*`)
	boldTitle = regexp.MustCompile(`^([A-Z][a-z]+)(?: \((.+)\))?[.:]?$`)
)

// quotedBox makes a box of a quotation that opens with GitHub's [!NOTE], or with a
// title in bold such as **Theorem (Exchange).**, and perhaps a label.
func (p parser) quotedBox(quote *html.Node) {
	all := dom.Blocks(quote)
	if len(all) == 0 || all[0].DataAtom != atom.P || all[0].FirstChild == nil {
		return
	}
	first := all[0].FirstChild
	var kind Kind
	var name []*html.Node
	if m := alert.FindStringSubmatch(first.Data); m != nil && boxKind(m[1]) != "" {
		kind = boxKind(m[1])
		first.Data = first.Data[len(m[0]):]
	} else if m := boldTitle.FindStringSubmatch(dom.Words(first)); first.DataAtom == atom.Strong &&
		m != nil && boxKind(m[1]) != "" {
		kind = boxKind(m[1])
		if m[2] != "" {
			name = []*html.Node{dom.Text(m[2])}
		}
		dom.Detach(first)
	} else {
		return
	}
	a := p.leadingAttributes(all[0].FirstChild)
	if len(dom.Blocks(all[0])) == 0 {
		dom.Detach(all[0])
	}
	p.makeBox(quote, kind, a.id, name, a.take("collapse"))
	p.warnOfRest(a)
}
