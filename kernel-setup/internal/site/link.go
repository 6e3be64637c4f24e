package site

import (
	"errors"
	"fmt"
	"html/template"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/gocode"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/prose"
)

// maxFile is the size of the largest file that a link brings into the site, in bytes.
const maxFile = 50 << 20

// resolve points the sheet's links and references at their places in the site.
func (s *site) resolve(sh *sheet) {
	for _, t := range sh.texts {
		fail := func(err error) {
			switch {
			case err == nil || t.dialect != prose.Authored:
			case s.whole && !sh.guest:
				s.faults = append(s.faults, sh.fault(t.place, err))
			default:
				sh.warn(t.place, strings.ReplaceAll(err.Error(), "\n", "; "))
			}
		}
		for _, l := range t.Links {
			if t.dialect == prose.Authored {
				if done, err := s.promote(sh, l); done {
					fail(err)
					continue
				}
			}
			to, err := s.follow(sh, l.URL, t.dialect)
			if err != nil {
				fail(fmt.Errorf("the link to %q is broken: %w",
					strings.TrimSuffix(l.URL.Path+"#"+l.URL.Fragment, "#"), err))
			} else if to == "" && t.dialect == prose.Authored {
				sh.warn(t.place, "a link to something that is not published here keeps only its words")
			}
			if to == "" {
				l.Remove()
			} else {
				l.Point(to)
			}
		}
		for _, r := range t.References {
			fail(s.refer(sh, r))
		}
		for _, f := range t.Formulas {
			fail(s.referWithin(sh, f))
		}
	}
	slices.SortFunc(sh.Cited, byAuthor)
	sh.Lead = sh.lead()
}

// follow returns the address for a link in a sheet, or "" if the site has no
// place for it. It may return an address as well as an error.
func (s *site) follow(from *sheet, u *url.URL, d prose.Dialect) (string, error) {
	file := filepath.Join(from.dir, u.Path)
	name := path.Join(path.Dir(from.File), u.Path)
	to := s.byPath[file]
	switch {
	case u.Path == "":
		to = from
	case path.IsAbs(u.Path):
		return "", errors.New("it must be relative to the notebook")
	case to != nil:
	case s.Single():
		return "", nil
	case name == ledgerData:
		return address(from.File, name, ""), nil
	case s.byFile[name] != nil:
		to = s.byFile[name]
	case d != prose.Authored && d != prose.Foreign: // Data may not publish a file.
		return "", nil
	default:
		return s.followToFile(from, file, u.Fragment, d)
	}
	return from.link(to, u.Fragment)
}

func (sh *sheet) link(to *sheet, fragment string) (string, error) {
	anchor, found := to.find(fragment)
	if sh.form == alone && anchor == "" {
		return "", nil // A single file does not know its own name.
	}
	if !found {
		return address(sh.File, to.File, ""), errors.New("the page has no such heading or anchor")
	}
	return address(sh.File, to.File, anchor), nil
}

// followToFile brings one of the module's files into the site. Markdown and Go
// become pages. A notebook never comes this way, as its tags would not apply.
func (s *site) followToFile(from *sheet, file, fragment string, d prose.Dialect) (string, error) {
	name, err := filepath.Rel(s.Book.Root, file)
	if err != nil {
		return "", err
	}
	name = filepath.ToSlash(name)
	found, ok := s.Book.Locate(name)
	if !ok {
		if _, err := os.Stat(file); err == nil {
			return "", nil // It is hidden, or outside the module.
		}
		return "", errors.New("there is no such file")
	}
	info, err := os.Stat(found)
	switch kind := strings.ToLower(path.Ext(name)); {
	case err != nil || !info.Mode().IsRegular() || kind == ".ipynb":
		return "", err
	case info.Size() > maxFile:
		return "", fmt.Errorf("the file is larger than %d MB: publish it elsewhere, and link to that", maxFile>>20)
	case kind == ".md" || kind == ".go":
		to, err := s.source(name, found)
		if err != nil {
			return "", err
		}
		return from.link(to, fragment)
	case d != prose.Authored:
		return "", nil
	}
	data, err := os.ReadFile(found)
	from.files[path.Join(sourceFolder, name)] = data
	return address(from.File, path.Join(sourceFolder, name), fragment), err
}

// source returns the sheet for a Markdown or Go file, given its name in the
// module and where it was found. It adds the sheet if that is new.
func (s *site) source(name, found string) (*sheet, error) {
	file := filepath.Join(s.Book.Root, name)
	if sh := s.byPath[file]; sh != nil {
		return sh, nil
	}
	content, err := book.ReadText(found)
	if err != nil {
		return nil, err
	}
	sh := newSheet("source", path.Join(sourceFolder, name+".html"), name, name, filepath.Dir(file))
	if strings.EqualFold(path.Ext(name), ".go") {
		sh.Listing = template.HTML(gocode.Listing(content))
		for i := range strings.Count(strings.TrimSuffix(content, "\n"), "\n") + 1 {
			sh.anchors["L"+strconv.Itoa(i+1)] = true
		}
	} else {
		text, err := sh.read(content, prose.Foreign, "", nil)
		if err != nil {
			return nil, err
		}
		sh.Cells = []*cell{{Prose: text}}
		sh.finish(frontMatter{})
	}
	s.add(sh, file)
	return sh, nil
}
