package site

import (
	"cmp"
	"fmt"
	"path"
	"strconv"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/prose"
)

// A part is a run of chapters from one folder.
type part struct {
	Title    string
	Chapters []*sheet
	Cards    cards
}

// number gives the chapters their places, and the figures their numbers.
func (s *site) number() {
	for i, c := range s.Chapters {
		prefix := ""
		if len(s.Chapters) > 1 {
			c.Number, prefix = i+1, strconv.Itoa(i+1)+"."
		}
		if i > 0 {
			c.Previous, s.Chapters[i-1].Next = s.Chapters[i-1], c
		}
		folder := path.Dir(c.File)
		if c.Part = s.Book.Part(folder); i == 0 || folder != path.Dir(c.Previous.File) {
			s.Parts = append(s.Parts, part{Title: c.Part})
		}
		last := &s.Parts[len(s.Parts)-1]
		last.Chapters = append(last.Chapters, c)

		for j, f := range c.figures {
			f.Number = prefix + strconv.Itoa(j+1)
			if f.label == "" {
				f.Anchor = c.anchor("figure-" + strconv.Itoa(j+1))
			} else if other := s.figures[f.label]; other != nil {
				s.faults = append(s.faults, c.fault(f.place,
					fmt.Errorf("the label %s is also in %s, %s: give each figure its own", f.label, other.sheet.origin, other.place)))
			} else {
				s.figures[f.label] = f
			}
		}
		if !c.Stale {
			s.faults = append(s.faults, c.faults...)
		}
	}
}

// addFront adds the first page, with or without the book's own prose.
func (s *site) addFront(withProse bool) {
	sh := newSheet("front", Index, s.Book.Name(), path.Join(book.Folder, book.FrontFile), s.own(""))
	sh.anchors["Contents"] = true
	s.add(sh, s.own(book.FrontFile))
	if !withProse || s.Book.Front == "" {
		return
	}
	text, err := sh.read(s.Book.Front, prose.Authored, "", nil)
	if err != nil {
		s.faults = append(s.faults, sh.fault("", err))
		return
	}
	sh.Cells = []*cell{{Prose: text}}
}

// Title returns the site's title: that in book.toml, or the heading of the front page.
func (s *site) Title() string {
	if front := s.byFile[Index]; front != nil && !s.Single {
		return cmp.Or(s.Book.Title, front.Title())
	}
	return s.Book.Name()
}

// lead finds the words that say what a sheet is about.
func (sh *sheet) lead() *prose.Text {
	for _, c := range sh.Cells {
		if c.Prose != nil {
			if lead := c.Prose.Lead(); lead != nil {
				return lead
			}
		}
	}
	return nil
}
