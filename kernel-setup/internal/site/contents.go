package site

import (
	"cmp"
	"path"
	"strings"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/prose"
)

// A part is a run of chapters from one folder.
type part struct {
	Title    string
	Chapters []*sheet
	Cards    cards
}

// order gives the chapters their neighbours and their parts.
func (s *site) order() {
	for i, c := range s.Chapters {
		if i > 0 {
			c.Previous, s.Chapters[i-1].Next = s.Chapters[i-1], c
		}
		folder := path.Dir(c.File)
		c.Part = s.Book.Part(folder)
		if i == 0 || folder != path.Dir(c.Previous.File) {
			s.Parts = append(s.Parts, part{Title: c.Part})
		}
		last := &s.Parts[len(s.Parts)-1]
		last.Chapters = append(last.Chapters, c)

		s.gatherLabels(c)
		if !c.Stale {
			s.faults = append(s.faults, c.faults...)
		}
	}
}

// addFront adds the first page, with or without the book's own prose.
func (s *site) addFront(withProse bool) {
	sh := newSheet("front", Index, s.Book.Name(), path.Join(book.Folder, book.FrontFile), s.own(""))
	sh.form = s.form
	sh.anchors["Contents"] = true
	s.add(sh, s.own(book.FrontFile))
	if !withProse || s.Book.Front == "" {
		return
	}
	if err := sh.readFront(s.Book.Front); err != nil {
		s.faults = append(s.faults, sh.fault("", err))
	}
	s.gatherLabels(sh)
}

func (sh *sheet) readFront(source string) error {
	front, err := readFrontMatter(source)
	if err == nil {
		err = sh.apply(front, "")
	}
	if err != nil {
		return err
	}
	text, err := sh.read(strings.TrimPrefix(source, front.source), prose.Authored, "", nil)
	if err != nil {
		return err
	}
	sh.Cells = append(sh.Cells, &cell{Prose: text})
	sh.finish(front)
	return nil
}

// Title returns the site's title: that in book.toml, or the heading of the front page.
func (s *site) Title() string {
	if front := s.byFile[Index]; front != nil && front.template != chapterTemplate {
		return cmp.Or(s.Book.Title, front.Title())
	}
	return s.Book.Name()
}

// lead finds the words that say what a sheet is about.
func (sh *sheet) lead() *prose.Text {
	if sh.Abstract != nil {
		return sh.Abstract.Lead()
	}
	for _, c := range sh.Cells {
		if c.Prose != nil {
			if lead := c.Prose.Lead(); lead != nil {
				return lead
			}
		}
	}
	return nil
}
