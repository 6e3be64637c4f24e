package prose

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extensionast "github.com/yuin/goldmark/extension/ast"
	markdown "github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/dom"
)

// noteBlocks makes a div of each footnote's text. It takes only that much from goldmark's
// extension, which would drop a note that is called from another cell.
type noteBlocks struct{}

func (n noteBlocks) Extend(m goldmark.Markdown) {
	const beforeParagraphs = 999
	footnotes := util.Prioritized(extension.NewFootnoteBlockParser(), beforeParagraphs)
	m.Parser().AddOptions(markdown.WithBlockParsers(footnotes))
	m.Renderer().AddOptions(renderer.WithNodeRenderers(util.Prioritized(n, 0)))
}

func (noteBlocks) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	r.Register(extensionast.KindFootnoteList, func(util.BufWriter, []byte, ast.Node, bool) (ast.WalkStatus, error) {
		return ast.WalkContinue, nil
	})
	r.Register(extensionast.KindFootnote, func(
		w util.BufWriter, _ []byte, _ ast.Node, entering bool,
	) (ast.WalkStatus, error) {
		tag := "</div>"
		if entering {
			tag = "<div>"
		}
		_, err := w.WriteString(tag)
		return ast.WalkContinue, err
	})
}

// A mention of a footnote is its call in the text, or its body.
type mention struct {
	name  string
	place string
	node  *html.Node
}

// notes are those of a page, in the order in which they were met.
type notes struct{ calls, bodies []*mention }

// callNote returns the node that will show a footnote's number.
func (p parser) callNote(name, source string) *html.Node {
	call := &mention{name, p.page.Place, dom.Element(atom.Span, "call", dom.Text(source))}
	dom.SetAttribute(call.node, "id", "footnote-call-"+strconv.Itoa(len(p.page.notes.calls)+1))
	p.page.notes.calls = append(p.page.notes.calls, call)
	return call.node
}

// defineNote takes the body of a footnote out of its text.
func (p parser) defineNote(name string, body *html.Node) {
	dom.Detach(body)
	p.page.notes.bodies = append(p.page.notes.bodies, &mention{name, p.page.Place, body})
}

// body returns the footnote that a call means, or nil. Cells may each have a [^1], so
// one in the same cell comes first.
func (n notes) body(call *mention) (found *mention) {
	for _, b := range n.bodies {
		if b.name == call.name && (found == nil || b.place == call.place) {
			found = b
		}
	}
	return found
}

// list numbers the footnotes, and returns them as a list, or nil if there are none.
func (n notes) list(warn func(place, message string)) *html.Node {
	list := dom.Element(atom.Ol, "")
	var numbered []*mention
	for _, call := range n.calls {
		body := n.body(call)
		if body == nil {
			warn(call.place, fmt.Sprintf("the footnote [^%s] has no text: add a paragraph that starts [^%[1]s]:", call.name))
			continue
		}
		if !slices.Contains(numbered, body) {
			numbered = append(numbered, body)
			list.AppendChild(noteItem(len(numbered), body.node, call.node))
		}
		number := strconv.Itoa(slices.Index(numbered, body) + 1)
		mark := dom.Link("#footnote-"+number, "note-call", dom.Text(number))
		dom.Replace(call.node.FirstChild, dom.Element(atom.Sup, "", mark))
	}
	for _, body := range n.bodies {
		if !slices.Contains(numbered, body) {
			warn(body.place, fmt.Sprintf("the footnote [^%s] is left out, as nothing calls it: put [^%[1]s] in the text",
				body.name))
		}
	}
	if len(numbered) == 0 {
		return nil
	}
	section := dom.Element(atom.Section, "footnotes", list)
	dom.SetAttribute(section, "aria-label", "Footnotes")
	return section
}

func noteItem(number int, body, call *html.Node) *html.Node {
	item := dom.Element(atom.Li, "footnote", dom.TakeChildren(body)...)
	dom.SetAttribute(item, "id", "footnote-"+strconv.Itoa(number))
	back := dom.Link("#"+dom.Attribute(call, "id"), "note-back", dom.Text("↑"))
	dom.SetAttribute(back, "aria-label", "Back to the text")
	end := item
	if all := dom.Blocks(item); len(all) > 0 && all[len(all)-1].DataAtom == atom.P {
		end = all[len(all)-1]
	}
	end.AppendChild(back)
	return item
}
