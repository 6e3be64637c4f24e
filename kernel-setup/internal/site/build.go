// Package site turns executed notebooks into static pages that need no network.
//
// It works in three steps. Each notebook is laid out by itself, as a sheet. Then
// the links, citations and references between the sheets are resolved. Last, the
// templates in theme write the files. Nothing here writes to a disk.
package site

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/gocode"
)

// A Page is a notebook to publish.
type Page struct {
	Chapter    book.Chapter
	Notebook   *notebook.Notebook // It is not changed.
	Provenance []Fact             // What produced the outputs, in the order to show.
	Stale      bool               // The outputs may not be those of the code.
	HideCode   bool               // As if every code cell were tagged remove-input.
}

// A Fact is one thing that a page's outputs depend on, such as a version.
type Fact struct{ Name, Value string }

// Check finds the faults that a page has by itself, such as bad TeX. The
// notebook need not have run. An error names the cell, but not the notebook.
func Check(p Page) error {
	_, err := layOut(p, 0, inSite)
	return err
}

// Build returns the files of a site by their names, which have slashes. The
// pages may come in any order. If they include every chapter of the book, a
// reference that leads nowhere is an error; otherwise it becomes plain text.
// An error names the notebook and the cell, and so does each warning in log.
func Build(b *book.Book, pages []Page, log io.Writer) (map[string][]byte, error) {
	s, err := assemble(b, pages, inSite, log)
	if err != nil {
		return nil, err
	}
	return s.write()
}

// Single returns a page as one HTML file that needs no other.
func Single(b *book.Book, p Page, log io.Writer) ([]byte, error) {
	s, err := assemble(b, []Page{p}, alone, log)
	if err != nil {
		return nil, err
	}
	return s.draw(s.Chapters[0])
}

// A form is a way to publish pages.
type form int

const (
	inSite  form = iota
	alone        // One page is an HTML file that needs no other.
	bound        // Several are.
	onPaper      // One or several are HTML for a typesetter.
)

// A site is the sheets of one build, and what they know of each other.
type site struct {
	Book     *book.Book
	Chapters []*sheet
	Parts    []part
	Ledger   ledger
	Map      []paper

	form    form
	whole   bool              // Every chapter of the book is here.
	current bool              // All the outputs are those of the code.
	sheets  []*sheet          // The chapters, and then the rest.
	byFile  map[string]*sheet // By name in the site.
	byPath  map[string]*sheet // By the path of what it was made from.
	labels  map[string][]target
	letters map[string]string // Those that follow the years of works, by key.
	faults  []error

	library  *gocode.Library
	listings map[string]*sheet // By the path of the Go file; nil for one that may not be published.
}

// Single reports whether it is all one file.
func (s *site) Single() bool { return s.form != inSite }

// assemble lays out the pages and resolves what is between them. Unless that fails, it writes
// their warnings to log.
func assemble(b *book.Book, pages []Page, f form, log io.Writer) (*site, error) {
	pages = slices.SortedFunc(slices.Values(pages), func(x, y Page) int {
		return b.Compare(x.Chapter.Name, y.Chapter.Name)
	})
	s := &site{
		Book: b, form: f, Chapters: make([]*sheet, len(pages)),
		current: !slices.ContainsFunc(pages, func(p Page) bool { return p.Stale }),
		byFile:  map[string]*sheet{}, byPath: map[string]*sheet{}, labels: map[string][]target{},
		library: gocode.NewLibrary(b.Root), listings: map[string]*sheet{},
	}
	var chapters []book.Chapter
	present := 0
	for _, p := range pages {
		chapters = append(chapters, p.Chapter)
		if slices.Contains(b.Chapters, p.Chapter) {
			present++
		}
	}
	s.whole = (!s.Single() || present > 1) && present > 0 && present == len(b.Chapters)
	if !s.Single() {
		if err := CheckNames(b, chapters); err != nil {
			return nil, err
		}
	}
	err := each(len(pages), func(i int) (err error) {
		number := 0
		if len(pages) > 1 {
			number = i + 1
		}
		s.Chapters[i], err = layOut(pages[i], number, f)
		if err != nil {
			return fmt.Errorf("%s: %w", pages[i].Chapter, err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for i, c := range s.Chapters {
		s.add(c, pages[i].Chapter.Path)
	}
	s.order()
	s.gatherClaims()
	s.highlight(pages)
	if !s.Single() {
		// One page of a longer book is a report, which the book's own prose would not fit.
		report := !s.whole && present <= 1
		s.addFront(!report)
		if !report {
			s.addMap()
		}
	} else if s.whole {
		s.addFront(true)
	}
	if s.whole {
		s.faults = append(s.faults, b.CheckSettings())
	}
	s.letterWorks()
	for i := 0; i < len(s.sheets); i++ { //nolint:intrange // A link may add a sheet.
		s.resolve(s.sheets[i])
	}
	if err := errors.Join(s.faults...); err != nil {
		return nil, err
	}
	s.report(log)
	return s, nil
}

func (s *site) add(sh *sheet, path string) {
	if other := s.byFile[sh.File]; other != nil {
		s.faults = append(s.faults, fmt.Errorf("%s and %s would share the page %s: rename one",
			other.origin, sh.origin, sh.File))
	}
	s.sheets = append(s.sheets, sh)
	s.byFile[sh.File], s.byPath[path] = sh, sh
}

// own returns the path of one of the book's own files.
func (s *site) own(name string) string { return filepath.Join(s.Book.Root, book.Folder, name) }

// write returns all the files of the site.
func (s *site) write() (map[string][]byte, error) {
	pages := make([][]byte, len(s.sheets))
	err := each(len(pages), func(i int) (err error) {
		pages[i], err = s.draw(s.sheets[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{
		styleFile: []byte(style), scriptFile: []byte(script), searchFile: []byte(searchScript),
	}
	for i, sh := range s.sheets {
		files[sh.File] = pages[i]
		maps.Copy(files, sh.files)
	}
	var failures [2]error
	files[ledgerData], failures[0] = s.Ledger.data()
	files[indexFile], failures[1] = s.index()
	return files, errors.Join(failures[:]...)
}

// each does n jobs on all the cores, and returns their errors in order.
func each(n int, job func(i int) error) error {
	failures := make([]error, n)
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		workers.Go(func() error {
			failures[i] = job(i)
			return nil
		})
	}
	return errors.Join(workers.Wait(), errors.Join(failures...))
}
