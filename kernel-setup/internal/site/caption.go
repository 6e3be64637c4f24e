package site

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/prose"
)

// A caption is for a figure or a table that a cell shows.
type caption struct {
	kind        prose.Kind
	text, label string
}

var (
	captionStart = regexp.MustCompile(`^\s*(?:(Figure|Table):|: )`)
	captionEnd   = regexp.MustCompile(`\n[ \t]*\n|\n(Figure|Table):|$`)
)

// cutCaptions returns the paragraphs such as "Figure: The text. {#fig-label}" that begin a
// Markdown text, and the rest of it. A caption that a table follows belongs to that.
func cutCaptions(text string) (captions []caption, rest string) {
	for {
		start := captionStart.FindStringSubmatch(text)
		if start == nil {
			return captions, text
		}
		c := caption{kind: cmp.Or(prose.Kind(start[1]), prose.Table)}
		after := text[len(start[0]):]
		end := captionEnd.FindStringIndex(after)[0]
		if c.kind == prose.Table && strings.HasPrefix(strings.TrimSpace(after[end:]), "|") {
			return captions, text
		}
		c.text, c.label = prose.CutLabel(after[:end])
		captions = append(captions, c)
		text = after[end:]
	}
}

// exhibits are the figures and tables of a cell that have no captions yet.
type exhibits struct {
	figures []*figure
	tables  []prose.Grid
}

// caption gives a caption to the next exhibit of its kind, and reports whether there was one.
func (sh *sheet) caption(e *exhibits, c caption, from shown) (bool, error) {
	if c.kind == prose.Figure && len(e.figures) == 0 || c.kind == prose.Table && len(e.tables) == 0 {
		return false, nil
	}
	text, err := sh.read(c.text, prose.Authored, from.place(), from.Attachments)
	if err != nil {
		return true, err
	}
	if c.kind == prose.Table {
		sh.anchors[sh.page.Caption(e.tables[0], c.label, text)] = true
		e.tables = e.tables[1:]
		return true, nil
	}
	f := e.figures[0]
	e.figures = e.figures[1:]
	f.Caption = text
	if c.label != "" {
		delete(sh.anchors, f.Anchor)
		f.Anchor = c.label
		sh.anchors[c.label] = true
		sh.page.Label(c.label, prose.Figure, f.Number)
	}
	return true, nil
}

// captionFromOptions applies a code cell's label, fig-cap, fig-alt and tbl-cap. If the cell
// has several figures or tables, the label leads to the first, and label-2 to the second.
func (sh *sheet) captionFromOptions(e *exhibits, o notebook.Options, from shown) error {
	for i, alt := range o.FigureAlts[:min(len(o.FigureAlts), len(e.figures))] {
		e.figures[i].Frames[e.figures[i].Start].Alt = alt
	}
	for _, kind := range []prose.Kind{prose.Figure, prose.Table} {
		texts := o.FigureCaptions
		if kind == prose.Table {
			texts = o.TableCaptions
		}
		labelled := prose.KindOf(o.Label) == kind
		if labelled && len(texts) == 0 {
			texts = []string{""}
		}
		for i, text := range texts {
			c := caption{kind: kind, text: text}
			if labelled {
				c.label = strings.TrimSuffix(o.Label+"-"+strconv.Itoa(i+1), "-1")
			}
			found, err := sh.caption(e, c, from)
			if err != nil {
				return err
			}
			if !found && from.Count > 0 && !from.silent {
				sh.warn(from.place(), fmt.Sprintf("it shows no %s for the caption or label %q",
					strings.ToLower(string(kind)), cmp.Or(text, c.label)))
			}
		}
	}
	return nil
}
