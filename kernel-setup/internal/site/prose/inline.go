package prose

import (
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/dom"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/gocode"
)

var (
	opener = regexp.MustCompile(`[(\[“‘]*$`)
	closer = regexp.MustCompile(`^[-.,;:!?)\]”’']*`)
)

var numbered = regexp.MustCompile(`\b(Eq|Equation|Figure|Table|Chapter|Section|` +
	`Definition|Assumption|Proposition|Corollary|Theorem|Lemma) (\d)`)

// Tie keeps a word such as "Eq" on the same line as its number.
func Tie(s string) string { return numbered.ReplaceAllString(s, "$1\u00a0$2") }

var (
	emDash = regexp.MustCompile(`([^-])---([^-])`)
	enDash = regexp.MustCompile(`([\pL\pN])--([\pL\pN])|( )--( )`)
)

// dashes reads two and three hyphens as Pandoc does, except for those that start a --flag.
func dashes(s string) string {
	return enDash.ReplaceAllString(emDash.ReplaceAllString(s, "$1—$2"), "$1$3–$2$4")
}

// adaptText puts the lifted pieces back, in their final form.
func (p parser) adaptText(n *html.Node) error {
	if code := dom.Inside(n, atom.Code, atom.Pre); code != nil {
		n.Data = p.lifted.restore(n.Data)
		if dom.Attribute(code, "class") == "language-go" {
			n.Parent.InsertBefore(raw(gocode.Highlight(n.Data), n.Data), n)
			n.Data = ""
		}
		return nil
	}
	if p.dialect == Authored {
		n.Data = Tie(n.Data)
		if dom.Inside(n, atom.A) == nil {
			n.Data = dashes(n.Data)
		}
	}
	for {
		before, piece, after, found := p.lifted.cut(n.Data)
		if !found {
			return nil
		}
		shown, err := p.show(piece, n)
		if err != nil {
			return err
		}
		if dom.Attribute(shown, "class") == "math" { // A line may not break between a formula and its punctuation.
			open, end := opener.FindString(before), closer.FindString(after)
			before, after = before[:len(before)-len(open)], after[len(end):]
			shown = dom.Element(atom.Span, "unbroken", dom.Text(open), shown, dom.Text(end))
		}
		n.Parent.InsertBefore(dom.Text(before), n)
		n.Parent.InsertBefore(shown, n)
		n.Data = after
	}
}

// show returns what stands for a piece in the text node n.
func (p parser) show(piece piece, n *html.Node) (*html.Node, error) {
	linked := dom.Inside(n, atom.A) != nil
	switch piece.kind {
	case formula:
		return p.showFormula(piece)
	case reference:
		r := piece.reference
		r.node = dom.Element(atom.Span, "", dom.Text(r.Source))
		if !linked {
			p.References = append(p.References, r)
		}
		return r.node, p.typesetAround(r.Targets)
	case noteCall:
		return p.callNote(piece.words, piece.source), nil
	case noteStart:
		if body := dom.Inside(n, atom.Div); body != nil && body.Parent != nil {
			p.defineNote(piece.words, body)
		}
	case inlineNote:
		name := strconv.Itoa(len(p.page.notes.calls)) + " inline" // No author's name has a space.
		call := p.callNote(name, piece.source)
		words, err := p.inner(piece.words)
		if err == nil {
			p.defineNote(name, dom.Element(atom.Div, "", dom.Element(atom.P, "", words)))
		}
		return call, err
	case subscript:
		return dom.Element(atom.Sub, "", dom.Text(piece.words)), nil
	case superscript:
		return dom.Element(atom.Sup, "", dom.Text(piece.words)), nil
	case attributeList:
		if piece.attributes.html {
			return p.anchor(piece.attributes.id), nil
		}
		p.warn("%s follows no heading, image, formula or caption, and is shown as written", piece.source)
	}
	return dom.Text(piece.source), nil
}

// typesetAround turns the words on either side of each key into HTML.
func (p parser) typesetAround(targets []Target) error {
	for i := range targets {
		for _, words := range []*string{&targets[i].Before, &targets[i].After} {
			core := strings.TrimSpace(*words)
			if !strings.ContainsAny(core, "*_$") {
				*words = html.EscapeString(dashes(*words))
				continue
			}
			t, err := Parse(dashes(core), Foreign, p.page)
			if err != nil {
				return err
			}
			for _, l := range append(t.Links, t.Images...) {
				l.Remove()
			}
			markup, err := t.Line()
			if err != nil {
				return err
			}
			*words = strings.Replace(*words, core, string(markup), 1)
		}
	}
	return nil
}
