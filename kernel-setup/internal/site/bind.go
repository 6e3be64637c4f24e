package site

import (
	"bytes"
	"cmp"
	"io"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/dom"
)

// Bind returns several pages as one HTML file that needs no other.
func Bind(b *book.Book, pages []Page, log io.Writer) ([]byte, error) {
	s, err := assemble(b, pages, bound, log)
	if err != nil {
		return nil, err
	}
	root, err := s.bind("bound")
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = html.Render(&out, root)
	return out.Bytes(), err
}

// Manuscript returns pages as one document for package paper. Each figure is one picture, in
// vectors if its cell gave that, and each image is a data URL.
func Manuscript(b *book.Book, pages []Page, log io.Writer) (*html.Node, error) {
	s, err := assemble(b, pages, onPaper, log)
	if err != nil {
		return nil, err
	}
	return s.bind("manuscript")
}

// bind draws all the sheets with one template, and one list of references.
func (s *site) bind(template string) (*html.Node, error) {
	cover := newSheet(template, "", s.Title(), "", "")
	for _, sh := range s.sheets {
		for _, work := range sh.Cited {
			cover.cite(work)
		}
	}
	slices.SortFunc(cover.Cited, byAuthor)
	page, err := s.draw(cover)
	if err != nil {
		return nil, err
	}
	root, err := html.Parse(bytes.NewReader(page))
	if err != nil {
		return nil, err
	}
	relink(root)
	return root, nil
}

// unsafeInAnchor matches what LaTeX or Typst would refuse in a label.
var unsafeInAnchor = regexp.MustCompile(`[^a-zA-Z0-9:_-]+`)

// relink makes each anchor unique in a document whose articles were meant to be files,
// and points the links between those files at the anchors.
func relink(root *html.Node) {
	type place struct{ file, anchor string }
	anchors := map[place]string{}
	taken := map[string]bool{}
	for n := range root.Descendants() {
		old := dom.Attribute(n, "id")
		if n.DataAtom == atom.A {
			old = cmp.Or(old, dom.Attribute(n, "name"))
		}
		wanted := cmp.Or(old, strings.TrimSuffix(dom.Attribute(n, "data-file"), ".html"))
		if wanted == "" {
			continue
		}
		wanted = cmp.Or(strings.Trim(unsafeInAnchor.ReplaceAllString(wanted, "-"), "-:"), "anchor")
		id := reserve(taken, wanted)
		anchors[place{fileOf(n), old}] = id
		dom.SetAttribute(n, "id", id)
	}
	for n := range root.Descendants() {
		u, err := url.Parse(dom.Attribute(n, "href"))
		if n.DataAtom != atom.A || err != nil || u.Scheme != "" || u.Host != "" {
			continue
		}
		file := fileOf(n)
		if u.Path != "" {
			file = path.Join(path.Dir(file), u.Path)
		}
		if id := cmp.Or(anchors[place{file, u.Fragment}], anchors[place{"", u.Fragment}]); id != "" {
			dom.SetAttribute(n, "href", "#"+id)
		} else {
			dom.Rename(n, atom.Span)
		}
	}
}

// fileOf returns the name of the page that a node would have been in, or "".
func fileOf(n *html.Node) string {
	for ; n != nil; n = n.Parent {
		if file := dom.Attribute(n, "data-file"); file != "" {
			return file
		}
	}
	return ""
}
