// Package prose turns Markdown and HTML into safe, typeset text. Its headings,
// links, images and references stay open to change until it is written out.
package prose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	markdownhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/dom"
)

// A Dialect says how a text is read.
type Dialect int

// The dialects.
const (
	Authored Dialect = iota // Pandoc's and Quarto's Markdown, with references.
	Computed                // Markdown with formulas. It may hold data, so it cites nothing.
	Foreign                 // Markdown written for another reader, where bad TeX is just text.
	HTML
)

// newConverter lets HTML through, as JupyterLab does. The policy then cleans it.
func newConverter(more ...goldmark.Extender) goldmark.Markdown {
	table := extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))
	return goldmark.New(
		goldmark.WithExtensions(append(more, table, extension.Strikethrough, extension.Linkify, extension.TaskList)...),
		goldmark.WithRendererOptions(markdownhtml.WithUnsafe()))
}

var (
	// curling curls an author's quotation marks, and leaves the dashes of --flags alone.
	curling = extension.NewTypographer(extension.WithTypographicSubstitutions(extension.TypographicSubstitutions{
		extension.EnDash: nil, extension.EmDash: nil, extension.Ellipsis: nil,
		extension.LeftAngleQuote: nil, extension.RightAngleQuote: nil,
	}))
	converters = map[Dialect]goldmark.Markdown{
		Authored: newConverter(curling, noteBlocks{}, extension.DefinitionList),
		Computed: newConverter(),
		Foreign:  newConverter(curling),
	}
)

// Straighten undoes the curling of quotation marks.
func Straighten(s string) string {
	return strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`).Replace(s)
}

type parser struct {
	*Text
	dialect Dialect
	lifted  lifted
	page    *Page
	done    map[*html.Node]bool // Nodes that came from a text within this one, and are finished.
}

// Parse reads the next text of a page. It fails on bad TeX.
func Parse(source string, d Dialect, page *Page) (*Text, error) {
	p := parser{Text: &Text{root: dom.Element(atom.Div, "")}, dialect: d, page: page, done: map[*html.Node]bool{}}
	if d != HTML {
		source, p.lifted = lift(source, d == Authored)
		if d == Authored {
			source = page.targetsFor(source) + source
		}
		var out strings.Builder
		if err := converters[d].Convert([]byte(source), &out); err != nil {
			return nil, err
		}
		source = out.String()
	}
	source, p.Warnings = p.lifted.clean(source)
	if err := dom.Fill(p.root, source); err != nil {
		return nil, err
	}
	if d == Authored {
		if err := p.arrange(); err != nil {
			return nil, err
		}
	}
	for _, n := range slices.Collect(p.root.Descendants()) {
		if p.done[n] {
			continue
		}
		if n.Type != html.TextNode {
			p.adapt(n)
		} else if err := p.adaptText(n); err != nil {
			return nil, err
		}
	}
	for _, n := range slices.Collect(p.root.Descendants()) {
		if dom.HasClass(n, "hidden") { // It has been read, since it may define macros.
			dom.Detach(n)
		}
	}
	return p.Text, nil
}

// arrange builds the boxes, figures and captioned tables of an author's text.
func (p parser) arrange() error {
	p.warnOfUnsupported(p.lifted.rest)
	for _, n := range slices.Collect(p.root.Descendants()) {
		switch n.DataAtom {
		case atom.Table:
			p.captionTable(n)
		case atom.Img:
			if err := p.captionImage(n); err != nil {
				return err
			}
		}
	}
	return p.boxes(p.root)
}

// inner reads a line of Markdown that lies within the text, such as a title.
func (p parser) inner(source string) (*html.Node, error) {
	t, err := Parse(source, p.dialect, p.page)
	if err != nil {
		return nil, err
	}
	p.Anchors = append(p.Anchors, t.Anchors...)
	p.Links = append(p.Links, t.Links...)
	p.Images = append(p.Images, t.Images...)
	p.References = append(p.References, t.References...)
	p.Formulas = append(p.Formulas, t.Formulas...)
	p.Warnings = append(p.Warnings, t.Warnings...)
	line := dom.Element(atom.Span, "", dom.TakeChildren(t.line())...)
	for n := range line.Descendants() {
		p.done[n] = true
	}
	return line, nil
}

func (p parser) warn(format string, args ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf(format, args...))
}

// anchor returns an empty element that links can lead to.
func (p parser) anchor(id string) *html.Node {
	p.Anchors = append(p.Anchors, id)
	return dom.Anchor(id, "")
}
