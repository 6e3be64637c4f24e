package site

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"strconv"
	"strings"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/prose"
)

//go:embed theme
var theme embed.FS

var (
	templates = template.Must(template.ParseFS(theme, "theme/*.html"))
	style     = themeText("base.css", "frame.css", "cells.css",
		"code.css", "prose.css", "claims.css", "lists.css", "print.css")
	script       = themeText("site.js")
	searchScript = themeText("search.js")
)

// themeText joins some of the theme's files.
func themeText(names ...string) string {
	var text strings.Builder
	for _, name := range names {
		data, err := theme.ReadFile("theme/" + name)
		if err != nil {
			panic(err) // The file was not built in.
		}
		text.Write(data)
	}
	return text.String()
}

// A view is what a template sees: one sheet, and the site around it.
type view struct {
	*sheet
	Site *site
}

func (s *site) draw(sh *sheet) ([]byte, error) {
	var out bytes.Buffer
	err := templates.ExecuteTemplate(&out, sh.template, view{sh, s})
	return out.Bytes(), err
}

// To returns the address of one of the site's files.
func (v view) To(file string) string { return address(v.File, file, "") }

// ToCard returns the address of a claim's card.
func (v view) ToCard(c *card) string { return address(v.File, c.Sheet.File, c.ID) }

// ToSection returns the address of a heading in a sheet.
func (v view) ToSection(sh *sheet, h *prose.Heading) string {
	return address(v.File, sh.File, h.Anchor)
}

// Sheet returns one of the site's sheets, or nil if the site lacks it.
func (v view) Sheet(file string) *sheet { return v.Site.byFile[file] }

// Style returns the style sheet, for a single file.
func (view) Style() template.CSS { return template.CSS(style) }

// Script returns the script's element, for a single file.
func (view) Script() template.HTML { return template.HTML("<script>" + script + "</script>") }

// Policy makes the browser refuse any script but the site's, and any request to another host.
func (v view) Policy() string {
	if v.Site.Single() {
		sum := sha256.Sum256([]byte(script))
		return "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-" +
			base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	return "default-src 'none'; img-src 'self' file: data:; style-src 'self' file: 'unsafe-inline'; " +
		"script-src 'self' file:"
}

// A stop is one line of a page's own contents.
type stop struct {
	URL   string
	Label template.HTML
	Minor bool
}

// Outline returns the page's own contents.
func (v view) Outline() ([]stop, error) {
	var stops []stop
	add := func(anchor, words string, minor bool) {
		stops = append(stops, stop{address(v.File, v.File, anchor), template.HTML(template.HTMLEscapeString(words)), minor})
	}
	for _, h := range v.Sections {
		label, err := h.Label()
		if err != nil {
			return nil, err
		}
		stops = append(stops, stop{v.ToSection(v.sheet, h), label, h.Level > 2})
	}
	switch v.File {
	case Index:
		if len(stops) > 0 {
			add("Contents", "Contents", false)
		}
	case ledgerPage:
		for _, p := range v.Site.Parts {
			if p.Title != "" && len(p.Cards) > 0 {
				add(p.Anchor(), p.Title, false)
			}
		}
	case mapPage:
		for _, p := range v.Site.Map {
			add(p.Anchor, p.Title, false)
			for _, g := range p.Groups {
				add(g.Anchor, g.Title, true)
			}
		}
	}
	return stops, nil
}

// Anchor returns that of the part's heading in the ledger.
func (p part) Anchor() string { return "part-" + strconv.Itoa(p.Chapters[0].Number) }

// Writers returns the sheet's own authors, or else the book's.
func (v view) Writers() []book.Author {
	if v.Authors != nil {
		return v.Authors
	}
	return v.Site.Book.Authors
}

// Of returns the view of another sheet.
func (v view) Of(sh *sheet) view { return view{sh, v.Site} }

// Language returns that of the sheet's code.
func (sh *sheet) Language() string { return cmp.Or(sh.language, "go") }
