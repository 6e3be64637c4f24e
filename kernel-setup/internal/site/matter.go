package site

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/book/bibtex"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/prose"
)

// frontMatter is the YAML, between two lines of dashes, that may open a page.
type frontMatter struct {
	Title, Subtitle, Date, Abstract string
	Author, Authors                 notebook.List[author]
	Bibliography                    notebook.List[string]
	NumberSections                  *bool `yaml:"number-sections"`
	Execute                         struct {
		Echo, Warning *bool
		Other         map[string]yaml.Node `yaml:",inline"`
	}
	Other map[string]yaml.Node `yaml:",inline"`

	source string // With its dashes.
}

// An author may be written as just a name, and so may an affiliation.
type author struct {
	Name                      name
	URL, Email                string
	Affiliation, Affiliations notebook.List[author]
	Other                     map[string]yaml.Node `yaml:",inline"`
}

func (a *author) UnmarshalYAML(n *yaml.Node) error {
	if n.Kind == yaml.ScalarNode {
		return n.Decode(&a.Name)
	}
	type fields author
	return n.Decode((*fields)(a))
}

// A name may be written in parts.
type name string

func (whole *name) UnmarshalYAML(n *yaml.Node) error {
	if n.Kind == yaml.ScalarNode {
		*whole = name(n.Value)
		return nil
	}
	var parts struct{ Literal, Given, Family string }
	err := n.Decode(&parts)
	*whole = name(cmp.Or(parts.Literal, strings.TrimSpace(parts.Given+" "+parts.Family)))
	return err
}

// frontBlock starts with a key, which tells it from a rule above a heading.
var frontBlock = regexp.MustCompile(`(?s)^\s*---[ \t]*\n((?:#[^\n]*\n)*[a-z][\w-]*:.*?\n)(?:---|\.\.\.)[ \t]*(?:\n|$)`)

// readFrontMatter reads that which opens a text, if any does.
func readFrontMatter(text string) (m frontMatter, err error) {
	found := frontBlock.FindStringSubmatch(text)
	if found == nil {
		return m, nil
	}
	if err := notebook.DecodeYAML("\n"+found[1], &m); err != nil {
		return m, fmt.Errorf("its front matter cannot be read: %w", err)
	}
	m.source = found[0]
	return m, nil
}

// frontMatterOf reads that of a notebook's first cell, which may be Markdown or raw.
func frontMatterOf(nb *notebook.Notebook) (frontMatter, error) {
	if len(nb.Cells) == 0 || nb.Cells[0].Type == notebook.Code {
		return frontMatter{}, nil
	}
	tags, _ := nb.Cells[0].Tags() // applyTags reports bad tags.
	if notebook.HasTag(tags, "remove-cell") || notebook.HasTag(tags, "remove-input") {
		return frontMatter{}, nil
	}
	return readFrontMatter(nb.Cells[0].Text())
}

// tags returns those that the front matter gives a code cell with these lines of options.
func (m frontMatter) tags(options string) (tags []string) {
	off := func(setting *bool, option string) bool {
		return setting != nil && !*setting && !strings.Contains(options, option+":")
	}
	if off(m.Execute.Echo, "echo") {
		tags = append(tags, "remove-input")
	}
	if off(m.Execute.Warning, "warning") {
		tags = append(tags, "remove-stderr")
	}
	return tags
}

// apply gives the sheet what its front matter says.
func (sh *sheet) apply(m frontMatter, place string) error {
	read := func(opening, source string) (*prose.Text, error) {
		if source == "" {
			return nil, nil
		}
		return sh.read(opening+source, prose.Authored, place, nil)
	}
	var failures [3]error
	var title *prose.Text
	title, failures[0] = read("# ", strings.Join(strings.Fields(m.Title), " "))
	sh.Subtitle, failures[1] = read("", m.Subtitle)
	sh.Abstract, failures[2] = read("", m.Abstract)
	if title != nil {
		sh.Cells = append(sh.Cells, &cell{Prose: title}) // It keeps the anchors that were in the title.
	}
	sh.Date = m.Date

	delete(m.Other, "jupyter") // It names the kernel, as the notebook does.
	ignored := slices.Collect(maps.Keys(m.Other))
	for key := range m.Execute.Other {
		ignored = append(ignored, "execute."+key)
	}
	if slices.Contains([]string{"today", "now", "last-modified"}, m.Date) { // A page never depends on the clock.
		sh.Date = ""
		ignored = append(ignored, "date: "+m.Date)
	}
	for _, a := range slices.Concat(m.Author, m.Authors) {
		written, unused := a.resolve()
		sh.Authors = append(sh.Authors, written)
		ignored = append(ignored, unused...)
	}
	if len(ignored) > 0 {
		slices.Sort(ignored)
		sh.warn(place, "this front matter has no effect: "+strings.Join(slices.Compact(ignored), ", "))
	}
	return errors.Join(append(failures[:], sh.readBibliography(m.Bibliography))...)
}

// resolve returns an author as a book has them, and the keys that it has no use for.
func (a author) resolve() (written book.Author, unused []string) {
	var places []string
	for _, p := range slices.Concat(a.Affiliation, a.Affiliations) {
		places = append(places, string(p.Name))
		for key := range p.Other {
			unused = append(unused, "affiliation."+key)
		}
	}
	for key := range a.Other {
		unused = append(unused, "author."+key)
	}
	written = book.Author{Name: string(a.Name), Affiliation: strings.Join(places, "; ")}
	if strings.HasPrefix(a.URL, "https://") || strings.HasPrefix(a.URL, "http://") {
		written.URL = a.URL
	} else if a.URL != "" {
		unused = append(unused, "author.url without https://")
	}
	if a.Email != "" {
		written.URL = cmp.Or(written.URL, "mailto:"+url.PathEscape(a.Email))
	}
	return written, unused
}

func (sh *sheet) readBibliography(files []string) error {
	for _, file := range files {
		if !strings.EqualFold(filepath.Ext(file), ".bib") {
			return fmt.Errorf("the bibliography %s must be BibTeX, in a file that ends in .bib", file)
		}
		text, err := book.ReadText(filepath.Join(sh.dir, file))
		if errors.Is(err, os.ErrNotExist) {
			return fmt.Errorf("missing bibliography: %w", err)
		} else if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		works, err := bibtex.Parse(text)
		if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		maps.Copy(works, sh.works)
		sh.works = works
	}
	return nil
}
