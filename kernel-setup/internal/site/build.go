package site

import (
	"fmt"
	"slices"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
)

// A Page is a notebook to publish.
type Page struct {
	Chapter    book.Chapter
	Notebook   *notebook.Notebook // It is not changed.
	Provenance []Fact             // What produced the outputs, in the order to show.
	Stale      bool               // The outputs may not be those of the code.
}

// A Fact is one thing that a page's outputs depend on, such as a version.
type Fact struct{ Name, Value string }

// Check finds the faults that a page has by itself, such as bad TeX. The
// notebook need not have run. An error names the cell, but not the notebook.
func Check(_ *book.Book, p Page) error {
	_, err := NewPage(p.Chapter, p.Notebook)
	return err
}

// Build returns the files of a site by their names, which have slashes. The
// pages may come in any order. If they include every chapter of the book, a
// reference that leads nowhere is an error; otherwise it becomes plain text.
// An error names the notebook and the cell.
func Build(b *book.Book, pages []Page) (map[string][]byte, error) {
	var sheets []*Sheet
	for _, p := range pages {
		s, err := NewPage(p.Chapter, p.Notebook)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", p.Chapter, err)
		}
		sheets = append(sheets, s)
	}
	slices.SortFunc(sheets, func(x, y *Sheet) int { return b.Compare(x.Name, y.Name) })
	if first, second, found := repeated(sheets); found {
		return nil, fmt.Errorf("%s: the claim %s is also in %s: give each card its own ID", second.place(), second.Report.ID, first.place())
	}
	return filesOf(sheets)
}

// Single returns a page as one HTML file that needs no other.
func Single(b *book.Book, p Page) ([]byte, error) {
	files, err := Build(b, []Page{p})
	return files[p.Chapter.Name+".html"], err
}
