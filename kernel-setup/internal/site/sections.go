package site

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/prose"
)

// finish ends a sheet whose texts have all been read. Its sections are numbered if that is
// asked for, or if a reference could name one.
func (sh *sheet) finish(front frontMatter) {
	if end := sh.page.Finish(sh.warn); end != nil {
		sh.Cells = append(sh.Cells, &cell{Prose: end})
	}
	if h := sh.Heading; h != nil && h.Name != nil {
		h.Name.Title = h.String()
		if sh.Number > 0 {
			h.Name.Kind = prose.Chapter
			h.Name.Number = strconv.Itoa(sh.Number)
		}
	}
	sh.dropReferencesHeading()
	numbered := sh.form == onPaper && sh.template == chapterTemplate
	for _, h := range sh.headings {
		if h.Name != nil {
			h.Name.Title = h.String()
			numbered = true
		}
	}
	if front.NumberSections != nil {
		numbered = *front.NumberSections
	}
	if front.Title != "" || sh.form == onPaper || numbered {
		sh.nestSections()
	}
	if numbered {
		sh.numberSections()
	}
	for _, h := range sh.headings {
		if h.Level <= 3 {
			sh.Sections = append(sh.Sections, h)
		}
	}
}

// dropReferencesHeading removes an author's heading for the references, if the page will have
// its own. One with cells under it stays.
func (sh *sheet) dropReferencesHeading() {
	cites := slices.ContainsFunc(sh.texts, func(t placed) bool { return len(t.Keys()) > 0 })
	for i, t := range sh.texts {
		ends := i == len(sh.texts)-1 || slices.Contains(t.Anchors, "refs")
		for _, h := range t.Headings {
			if h.AwaitsReferences && cites && ends && h != sh.Heading {
				h.Drop()
				sh.headings = slices.DeleteFunc(sh.headings, func(other *prose.Heading) bool { return other == h })
			}
		}
	}
}

// nestSections puts the outermost headings at level 2, under the title, and leaves no level out.
func (sh *sheet) nestSections() {
	var open []int // The levels, as written, of the sections that have not ended.
	for _, h := range sh.headings {
		depth, _ := slices.BinarySearch(open, h.Level)
		open = append(open[:depth], h.Level)
		h.SetLevel(depth + 2)
	}
}

// numberSections numbers nested headings, down to the third depth.
func (sh *sheet) numberSections() {
	var counts [3]int
	for _, h := range sh.headings {
		depth := h.Level - 2
		if h.Unnumbered || depth >= len(counts) {
			continue
		}
		counts[depth]++
		clear(counts[depth+1:])
		var parts []string
		if sh.Number > 0 {
			parts = append(parts, strconv.Itoa(sh.Number))
		}
		for _, n := range counts[:depth+1] {
			parts = append(parts, strconv.Itoa(n))
		}
		h.Number(strings.Join(parts, "."))
	}
}
