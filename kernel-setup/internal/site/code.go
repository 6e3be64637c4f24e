package site

import (
	"html/template"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/gocode"
)

// highlight gives the code of each chapter its HTML. The pages are the chapters' own, in order.
func (s *site) highlight(pages []Page) {
	for i, sh := range s.Chapters {
		codes := make([]string, len(sh.Cells))
		for j, c := range sh.Cells {
			codes[j] = c.Code
		}
		uses := make([][]gocode.Use, len(codes))
		if notebook.IsGo(sh.language) && !s.Single() { // A single file has no listings.
			uses = s.library.Uses(codes, unsure(pages[i].Notebook, codes))
		}
		for j, c := range sh.Cells {
			if notebook.IsGo(sh.language) {
				c.Highlighted = template.HTML(gocode.Highlight(c.Code, s.links(sh, uses[j])...))
			} else {
				c.Highlighted = template.HTML(gocode.Plain(c.Code))
			}
		}
	}
}

// unsure returns the code of the cells that a page does not show, or whose
// declarations the kernel may not have taken.
func unsure(nb *notebook.Notebook, shown []string) (codes []string) {
	for _, c := range nb.Cells {
		if c.Runs() && (!c.Executes() || c.MayFail() || !slices.Contains(shown, codeOf(c))) {
			codes = append(codes, c.Text())
		}
	}
	return codes
}

// codeOf returns what a page shows of a code cell.
func codeOf(c *notebook.Cell) string {
	if _, code := c.SplitOptions(); strings.TrimSpace(code) != "" {
		return strings.Trim(code, "\n")
	}
	return ""
}

// lineAddress returns that of a place in its listing, or "" if its file may not be published.
func (s *site) lineAddress(from *sheet, at gocode.Place) (string, error) {
	listing, known := s.listings[at.Path]
	if !known {
		// Of two modules' files with one name, only the first has a listing.
		found, ok := s.Book.Locate(at.Name)
		file, err := filepath.EvalSymlinks(at.Path)
		if ok && err == nil && file == found {
			listing, err = s.source(at.Name, found)
		}
		if err != nil {
			return "", err
		}
		s.listings[at.Path] = listing
	}
	if listing == nil {
		return "", nil
	}
	return address(from.File, listing.File, "L"+strconv.Itoa(at.Line)), nil
}

// links passes over a name whose file cannot be listed: the author did not ask for its link.
func (s *site) links(from *sheet, uses []gocode.Use) (links []gocode.Link) {
	for _, use := range uses {
		if url, err := s.lineAddress(from, use.Place); err == nil && url != "" {
			links = append(links, gocode.Link{Start: use.Start, End: use.End, URL: url})
		}
	}
	return links
}
