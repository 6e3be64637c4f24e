// Package site turns executed notebooks into static pages that need no network.
package site

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
)

// Index is the file name of a site's first page.
const Index = "index.html"

// CanPublish says, before any work is done, whether the chapters could be
// published in dir.
func CanPublish(dir string, chapters []book.Chapter) error {
	files := []string{Index}
	owners := map[string]book.Chapter{}
	for _, c := range chapters {
		name := strings.ToLower(c.Name) // Some file systems ignore case.
		if name+".html" == Index {
			return fmt.Errorf("%s would take the place of the site's index: rename it", c)
		}
		if other, ok := owners[name]; ok {
			return fmt.Errorf("%s and %s would share the page %s.html: rename one", other, c, c.Name)
		}
		owners[name] = c
		files = append(files, c.Name+".html", c.Name+".ipynb")
	}
	rec, err := readRecord(dir)
	if err != nil {
		return err
	}
	return rec.mayWrite(files)
}

// Publish puts pages into the site in dir, and brings the index and the links
// between pages up to date. Pages from earlier runs stay, unless prune is set.
// It never changes a file that it did not write or that has been edited since.
func Publish(ctx context.Context, dir string, pages []*Page, prune bool) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	defer func() { _ = lock.Close() }()
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return fmt.Errorf("locking %s: %w", dir, err)
	}
	rec, err := readRecord(dir)
	if err != nil {
		return err
	}

	files := map[string][]byte{}
	all := map[string]*Page{}
	for _, p := range pages {
		all[p.Name], files[p.Name+".ipynb"] = p, p.Notebook
	}
	var obsolete []string
	for name, title := range rec.Titles {
		if all[name] != nil {
			continue
		}
		content, err := os.ReadFile(filepath.Join(dir, name+".html"))
		if prune || errors.Is(err, os.ErrNotExist) {
			obsolete = append(obsolete, name+".html", name+".ipynb")
			continue
		}
		all[name] = &Page{Name: name, Title: title}
		if rec.wrote(name+".html", content) {
			all[name].body = bodyOf(content)
		}
	}

	ordered := slices.SortedFunc(maps.Values(all), func(a, b *Page) int { return book.Compare(a.Name, b.Name) })
	if files[Index], err = indexFile(ordered); err != nil {
		return err
	}
	rec.Titles = map[string]string{}
	for i, p := range ordered {
		rec.Titles[p.Name] = p.Title
		if p.body == "" {
			continue // Someone has edited it.
		}
		if files[p.Name+".html"], err = pageFile(ordered, i); err != nil {
			return err
		}
	}
	return rec.commit(files, obsolete)
}

// bodyOf takes the body back out of a page's file, to be framed again with new
// neighbours.
func bodyOf(content []byte) string {
	_, rest, _ := bytes.Cut(content, []byte("<main>"))
	return string(rest[:max(0, bytes.LastIndex(rest, []byte("</main>")))])
}
