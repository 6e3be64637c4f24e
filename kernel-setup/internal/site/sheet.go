package site

import (
	"cmp"
	"fmt"
	"html/template"
	"strings"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/book/bibtex"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/prose"
)

// A sheet is one HTML page in the making.
type sheet struct {
	File     string         // Its name in the site.
	Heading  *prose.Heading // Its title, if the author gave one.
	Subtitle *prose.Text
	Authors  []book.Author // Its own, which take the place of the book's.
	Date     string
	Abstract *prose.Text
	Lead     *prose.Text // What it is about, if that is known.
	Sections []*prose.Heading
	Cells    []*cell
	Cited    []bibtex.Entry
	Listing  template.HTML // Of a Go file.

	// Only a chapter has these.
	Number         int // Counted from 1, or 0 in a site of one chapter.
	Part           string
	Previous, Next *sheet
	Download       template.URL
	Provenance     []Fact
	Stale          bool

	template string // The one that draws it.
	name     string // Its title if it has no heading.
	origin   string // What it was made from, as errors name that.
	dir      string // The folder from which its links start.
	form     form
	language string // That of its code, in lower case; empty if the notebook does not say.
	guest    bool   // It was written and run for another kernel, so a broken link is only a warning.
	warnings []warning
	anchors  map[string]bool
	page     *prose.Page
	headings []*prose.Heading        // All but its title.
	works    map[string]bibtex.Entry // From the bibliography that its front matter names.
	texts    []placed
	figures  []*figure
	cards    []*card
	files    map[string][]byte // Those that it needs beside itself.
	faults   []error           // Those that matter only once the notebook has run.
}

// A placed text knows where it came from.
type placed struct {
	*prose.Text
	dialect prose.Dialect
	place   string // Such as "cell 3"; empty in a file that is all one text.
}

func newSheet(template, file, name, origin, dir string) *sheet {
	return &sheet{
		File: file, template: template, name: name, origin: origin,
		dir: dir, files: map[string][]byte{}, page: prose.NewPage(0),
		// These anchors are the frame's.
		anchors: map[string]bool{"site-main": true, "site-contents": true, "site-search": true, "site-results": true},
	}
}

// Title returns the sheet's title as plain text.
func (sh *sheet) Title() string {
	if sh.Heading != nil {
		return cmp.Or(sh.Heading.String(), sh.name)
	}
	return sh.name
}

// Label returns the sheet's title, typeset.
func (sh *sheet) Label() (template.HTML, error) {
	if sh.Heading == nil || sh.Heading.String() == "" {
		return template.HTML(template.HTMLEscapeString(sh.name)), nil
	}
	return sh.Heading.Label()
}

// FullTitle is like [sheet.Label], with the title's links and footnotes.
func (sh *sheet) FullTitle() (template.HTML, error) {
	if sh.Heading == nil || sh.Heading.String() == "" {
		return sh.Label()
	}
	return sh.Heading.HTML()
}

// inline reports whether the sheet carries its images and its download within it.
func (sh *sheet) inline() bool { return sh.form != inSite }

// fault says where in the sheet an error lies.
func (sh *sheet) fault(place string, err error) error {
	if place == "" {
		return fmt.Errorf("%s: %w", sh.origin, err)
	}
	return fmt.Errorf("%s: %s: %w", sh.origin, place, err)
}

// anchor reserves the wanted anchor or, if that is taken, one like it.
func (sh *sheet) anchor(wanted string) string { return reserve(sh.anchors, wanted) }

// reserve takes the wanted name or, if that is taken, the same with a number after it.
func reserve(taken map[string]bool, wanted string) string {
	name := wanted
	for i := 2; taken[name]; i++ {
		name = fmt.Sprintf("%s-%d", wanted, i)
	}
	taken[name] = true
	return name
}

// find returns the sheet's anchor for a link's fragment, which may be spelt as
// JupyterLab does or as GitHub does.
func (sh *sheet) find(fragment string) (anchor string, found bool) {
	fragment = prose.Straighten(fragment)
	if fragment == "" || sh.anchors[fragment] {
		return fragment, true
	}
	for a := range sh.anchors {
		if slug(a) == fragment && (!found || a < anchor) {
			anchor, found = a, true
		}
	}
	return anchor, found
}

// slug drops the capitals and the punctuation from an anchor.
func slug(anchor string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("!\"#$%&'()*+,./:;<=>?@[\\]^`{|}~", r) {
			return -1
		}
		return r
	}, strings.ToLower(anchor))
}

// read parses a text for the sheet, and takes in its headings and images.
func (sh *sheet) read(
	source string, d prose.Dialect, place string, attachments map[string]notebook.Bundle,
) (*prose.Text, error) {
	sh.page.Place = place
	t, err := prose.Parse(source, d, sh.page)
	if err != nil {
		return nil, err
	}
	for _, message := range t.Warnings {
		if d != prose.Foreign {
			sh.warn(place, message)
		}
	}
	for _, anchor := range t.Anchors {
		sh.anchors[anchor] = true
	}
	for _, h := range t.Headings {
		h.Place(sh.anchor(cmp.Or(h.Anchor, "section")))
		authored, first := d == prose.Authored || d == prose.Foreign, len(sh.texts) == 0 && t.Opens(h)
		if sh.Heading == nil && authored && (h.Level == 1 || first && sh.template == chapterTemplate) {
			sh.Heading = h
			h.Detach()
		} else {
			sh.headings = append(sh.headings, h)
		}
	}
	for _, image := range t.Images {
		switch source, err := sh.embed(image.URL, attachments); {
		case err == nil:
			image.Point(string(source))
		case d == prose.Foreign:
			image.Remove()
		default:
			return nil, err
		}
	}
	sh.texts = append(sh.texts, placed{t, d, place})
	return t, nil
}
