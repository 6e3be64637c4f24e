package site

import (
	"cmp"
	"fmt"
	"html"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
	"github.com/rml-notebooks/robustml/rml/claim"
)

// A Sheet is an executed notebook, ready to publish.
type Sheet struct {
	Name     string // The name of its chapter.
	Title    string // Its first heading or, failing that, the name of its file.
	Notebook []byte // The executed notebook's file.

	body  string // HTML.
	cards []card
}

// A writer builds the body of one page.
type writer struct {
	dir     string // The notebook's folder, where its images are.
	cell    *notebook.Cell
	title   string
	anchors map[string]bool
	reports map[*notebook.Output]claim.Report // Of the outputs that are cards.
}

// NewPage lays out an executed notebook. An error names the cell at fault.
func NewPage(c book.Chapter, nb *notebook.Notebook) (*Sheet, error) {
	w := &writer{dir: filepath.Dir(c.Path), anchors: map[string]bool{}, reports: map[*notebook.Output]claim.Report{}}
	cards, err := w.readCards(nb)
	if err != nil {
		return nil, err
	}
	var body strings.Builder
	for i, cell := range nb.Cells {
		content, err := w.layOut(cell)
		if err != nil {
			return nil, fmt.Errorf("cell %d: %w", i+1, err)
		}
		body.WriteString(content)
	}
	file, err := nb.Bytes()
	return &Sheet{Name: c.Name, Title: cmp.Or(w.title, path.Base(c.Name)), Notebook: file, body: "\n" + body.String(), cards: cards}, err
}

// layOut returns a cell's HTML. Raw cells are meant for other tools, and are left out.
func (w *writer) layOut(cell *notebook.Cell) (string, error) {
	w.cell = cell
	if cell.Type == notebook.Markdown {
		return w.markdown(cell.Text())
	}
	if !cell.Runs() {
		return "", nil
	}
	var b strings.Builder
	fmt.Fprintf(&b, "<pre class=\"source\"><code>%s</code></pre>\n", highlight(strings.Trim(cell.Text(), "\n")))
	for _, out := range cell.Outputs {
		content, err := w.output(out)
		if err != nil {
			return "", fmt.Errorf("in its output: %w", err)
		}
		if strings.TrimSpace(content) != "" {
			fmt.Fprintf(&b, "<div class=\"output\">%s</div>\n", content)
		}
	}
	return b.String(), nil
}

// output shows the richest form of an output that needs no script.
func (w *writer) output(out *notebook.Output) (string, error) {
	switch out.Type {
	case notebook.Stream:
		return terminal(out.Name, out.Text), nil
	case notebook.Failure:
		return terminal("stderr", strings.Join(out.Traceback, "\n")), nil
	}
	if report, ok := w.reports[out]; ok {
		return draw("card", report)
	}
	if source := out.Data.Text("text/html"); source != "" {
		return w.fragment(source, &formulas{})
	}
	if source := cmp.Or(out.Data.Text("text/markdown"), out.Data.Text("text/latex")); source != "" {
		return w.markdown(source)
	}
	for _, mediaType := range imageTypes {
		if out.Data.Text(mediaType) != "" {
			return figure(out, mediaType)
		}
	}
	return terminal("stdout", out.Data.Text("text/plain")), nil
}

// controls matches escape sequences, and text that a carriage return writes over.
var controls = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]|(?m:^.*\r)`)

// terminal shows printed text as a terminal would leave it, without colour.
func terminal(stream, text string) string {
	text = strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\r\n")
	if text = controls.ReplaceAllString(text, ""); text == "" {
		return ""
	}
	return fmt.Sprintf("<pre class=\"%s\">\n%s</pre>", html.EscapeString(stream), html.EscapeString(text))
}
