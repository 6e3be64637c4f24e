package site

import (
	"cmp"
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book/bibtex"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/prose"
)

// work finds an entry of the sheet's own bibliography, or of the book's.
func (s *site) work(from *sheet, key string) (bibtex.Entry, bool) {
	work, ok := from.works[key]
	if !ok {
		work, ok = s.Book.References[key]
	}
	work.Letter = s.letters[key]
	return work, ok
}

// letterWorks tells apart, as 2020a and 2020b, the cited works that share authors and a year.
func (s *site) letterWorks() {
	alike := map[[2]string][]string{}
	for _, sh := range s.sheets {
		for _, t := range sh.texts {
			for _, key := range t.Keys() {
				if work, ok := s.work(sh, key); ok {
					name := [2]string{work.Label(), work.Year()}
					alike[name] = append(alike[name], key)
				}
			}
		}
	}
	s.letters = map[string]string{}
	for _, keys := range alike {
		slices.Sort(keys)
		keys = slices.Compact(keys)
		if len(keys) > 1 {
			for i, key := range keys {
				s.letters[key] = string(rune('a' + i%26))
			}
		}
	}
}

// citation returns the HTML that cites a work by its authors and year.
func (sh *sheet) citation(work bibtex.Entry, t prose.Target, bracketed bool) string {
	authors, year := html.EscapeString(work.Label()), html.EscapeString(work.Year())
	words, after := authors+" ("+year+t.After+")", ""
	switch {
	case t.Bare:
		words, after = year, t.After
	case bracketed:
		words, after = authors+", "+year, t.After
	}
	return fmt.Sprintf(`%s<a class="citation" href="%s" title="%s">%s</a>%s`,
		t.Before, html.EscapeString(sh.cite(work)), html.EscapeString(work.Title()), words, after)
}

// cite adds a work to the sheet's references, and returns its address there.
func (sh *sheet) cite(work bibtex.Entry) string {
	if !slices.ContainsFunc(sh.Cited, func(e bibtex.Entry) bool { return e.Key == work.Key }) {
		sh.Cited = append(sh.Cited, work)
	}
	return address(sh.File, sh.File, "ref-"+work.Key)
}

// byAuthor is the order of a list of references.
func byAuthor(a, b bibtex.Entry) int {
	return cmp.Or(cmp.Compare(strings.ToLower(a.Label()), strings.ToLower(b.Label())),
		cmp.Compare(a.Year(), b.Year()), cmp.Compare(a.Key, b.Key))
}
