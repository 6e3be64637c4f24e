package site

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/book/bibtex"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/prose"
)

// A paper is one work's share of the map.
type paper struct {
	Title, Anchor string
	Work          *bibtex.Entry
	Groups        []group
}

// A group has the rows of one kind, such as the equations.
type group struct {
	Title, Anchor string
	Rows          []row
}

type row struct {
	Name, Number, Anchor string
	Title, Note          *prose.Text
	Chapter              *sheet // Nil if it is not in the site.
	Section              *prose.Heading
	URL                  string
	Code                 []symbol
}

// A symbol is a name in Go, with the address of its declaration if that is at hand.
type symbol struct{ Name, Full, URL string }

// A mapper builds the map.
type mapper struct {
	*site
	sheet *sheet
}

func (s *site) addMap() {
	if len(s.Book.Papers) == 0 {
		return
	}
	sh := newSheet("map", mapPage, "Map of the papers", path.Join(book.Folder, book.MapFile), s.own(""))
	if len(s.Book.Papers) == 1 {
		sh.name = "Map of the paper"
	}
	s.add(sh, s.own(book.MapFile))
	m := mapper{s, sh}
	for _, p := range s.Book.Papers {
		s.Map = append(s.Map, m.paper(p))
	}
}

// fail records a broken reference, which is a fault only in a whole book.
func (m mapper) fail(place string, err error) {
	if err != nil && m.whole {
		m.faults = append(m.faults, m.sheet.fault(place, err))
	}
}

func (m mapper) paper(p book.Paper) paper {
	name := cmp.Or(p.Key, p.Title)
	anchor := func(words string) string {
		return m.sheet.anchor(strings.Join(strings.Fields(strings.ToLower(name+" "+words)), "-"))
	}
	laid := paper{Title: cmp.Or(p.Title, p.Key), Anchor: anchor("")}
	if work, ok := m.Book.References[p.Key]; ok {
		laid.Work = &work
		laid.Title = cmp.Or(p.Title, work.Title())
	} else if p.Key != "" {
		m.fail("", fmt.Errorf("%s has no entry %q", book.ReferencesFile, p.Key))
	}
	for _, kind := range book.Kinds {
		kinds := kind + "s"
		if kind == "corollary" {
			kinds = "corollaries"
		}
		g := group{Title: book.Heading(kinds), Anchor: anchor(kinds)}
		for _, it := range p.Items {
			if it.Kind == kind {
				r := m.row(it, it.String()+" of "+name)
				r.Anchor = anchor(r.Name)
				g.Rows = append(g.Rows, r)
			}
		}
		if len(g.Rows) > 0 {
			laid.Groups = append(laid.Groups, g)
		}
	}
	return laid
}

func (m mapper) row(it book.Item, place string) row {
	r := row{Name: it.String(), Number: it.Number, Chapter: m.byFile[it.Notebook+".html"]}
	var failures [2]error
	r.Title, failures[0] = m.sheet.read(it.Title, prose.Authored, place, nil)
	if it.Note != "" {
		r.Note, failures[1] = m.sheet.read(it.Note, prose.Authored, place, nil)
	}
	if err := errors.Join(failures[:]...); err != nil {
		m.faults = append(m.faults, m.sheet.fault(place, err))
	}
	switch anchor := "cell-" + it.Cell; {
	case r.Chapter != nil && r.Chapter.anchors[anchor]:
		r.URL = address(mapPage, r.Chapter.File, anchor)
		r.Section = r.Chapter.sectionOf(anchor)
	case r.Chapter != nil:
		r.URL = address(mapPage, r.Chapter.File, "")
		if it.Cell != "" {
			m.fail(place, fmt.Errorf("%s shows no cell with the id %q", r.Chapter.origin, it.Cell))
		}
	case it.Notebook != "":
		m.fail(place, fmt.Errorf("there is no notebook %q", it.Notebook))
	}
	for _, name := range it.Code {
		url, err := m.declaration(name)
		m.fail(place, err)
		r.Code = append(r.Code, symbol{path.Base(name), name, url})
	}
	return r
}

// declaration returns the address of a name such as rml/loss.Focal.Eval in a
// listing, or "" if its package is not at hand.
func (m mapper) declaration(full string) (string, error) {
	parent, rest := path.Split(full)
	last, name, _ := strings.Cut(rest, ".")
	dir, ok := m.Book.Locate(parent + last)
	if !ok || name == "" {
		return "", nil
	}
	at, ok, err := m.library.Find(parent+last, dir, name)
	if err != nil {
		return "", err
	}
	if !ok {
		return "", fmt.Errorf("the package %s declares no %s", parent+last, name)
	}
	return m.lineAddress(m.sheet, at)
}

// sectionOf returns the heading of the section that has a cell, or nil.
func (sh *sheet) sectionOf(anchor string) (section *prose.Heading) {
	for _, c := range sh.Cells {
		if c.Prose != nil {
			for _, h := range c.Prose.Headings {
				if h != sh.Heading {
					section = h
					if c.Anchor == anchor {
						return section
					}
				}
			}
		}
		if c.Anchor == anchor {
			break
		}
	}
	return section
}
