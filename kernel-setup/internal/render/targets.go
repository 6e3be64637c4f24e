package render

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/publish"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/site"
)

// Site publishes the notebooks at the given files and folders in dir, beside the
// pages that are there. With none given it publishes the whole book, and removes
// other pages. If a notebook fails or ctx ends, dir is left as it was, and the
// runs that finished are kept for next time.
func Site(ctx context.Context, paths []string, dir string, opt Options) error {
	b, chapters, err := find(opt.Kit.Root, paths)
	if err != nil {
		return err
	}
	names := []string{site.Index}
	for _, c := range chapters {
		names = append(names, c.Name+".html", c.Name+".ipynb")
	}
	if err := errors.Join(site.CheckNames(b, chapters), publish.Check(ctx, dir, names)); err != nil {
		return err
	}
	folder := func(c book.Chapter) string { return filepath.Join(dir, path.Dir(c.Name)) }
	all, err := pages(ctx, chapters, folder, opt)
	if err != nil {
		return err
	}

	s, err := publish.Open(ctx, dir)
	if err != nil {
		return err
	}
	defer s.Close()
	if len(paths) > 0 {
		all, err = withOthers(s, opt.Kit.Root, all)
		if err != nil {
			return err
		}
	}
	files, err := site.Build(b, all, opt.Log)
	if err != nil && len(all) > len(chapters) {
		return fmt.Errorf("%w\nThe site's other pages are from earlier runs. "+
			"If one of them is at fault, render the whole book", err)
	} else if err != nil {
		return err
	}
	return s.Commit(ctx, files, entries(opt.Kit.Root, all))
}

func find(root string, paths []string) (*book.Book, []book.Chapter, error) {
	chapters, err := book.Find(root, paths)
	if err != nil {
		return nil, nil, err
	}
	b, err := book.Load(root)
	return b, chapters, err
}

// withOthers adds the site's other pages, which it reads back from their downloads.
func withOthers(s *publish.Site, root string, fresh []site.Page) ([]site.Page, error) {
	all := slices.Clip(fresh)
	for _, p := range s.Pages() {
		if slices.ContainsFunc(fresh, func(f site.Page) bool { return strings.EqualFold(f.Chapter.Name, p.Name) }) {
			continue
		}
		c := book.Chapter{Name: p.Name, Path: s.Path(p.Name + ".ipynb")}
		content, err := s.Read(p.Name + ".ipynb")
		if errors.Is(err, os.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		nb, err := notebook.Parse(content)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c, err)
		}
		if p.Source != "" { // Its images lie there.
			c.Path = filepath.Join(root, p.Source)
		}
		all = append(all, site.Page{Chapter: c, Notebook: nb, Provenance: facts(nb.Origin()), Stale: p.Stale})
	}
	return all, nil
}

// entries returns what a site must remember of its pages.
func entries(root string, pages []site.Page) []publish.Page {
	list := make([]publish.Page, len(pages))
	for i, p := range pages {
		list[i] = publish.Page{Name: p.Chapter.Name, Stale: p.Stale}
		if rel, err := filepath.Rel(root, p.Chapter.Path); err == nil && filepath.IsLocal(rel) {
			list[i].Source = filepath.ToSlash(rel)
		}
	}
	slices.SortFunc(list, func(a, b publish.Page) int { return strings.Compare(a.Name, b.Name) })
	return list
}
