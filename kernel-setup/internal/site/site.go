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
	"github.com/rml-notebooks/robustml/kernel-setup/internal/disk"
)

// CanPublish says, before any work is done, whether the chapters could be
// published in dir.
func CanPublish(dir string, chapters []book.Chapter) error {
	files := []string{Index, ledgerPage, ledgerData}
	owners := map[string]book.Chapter{}
	for _, c := range chapters {
		name := strings.ToLower(c.Name) // Some file systems ignore case.
		if what, ok := reserved[name+".html"]; ok {
			return fmt.Errorf("%s would take the place of the site's %s: rename it", c, what)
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
	if err := rec.mayWrite(files); err != nil {
		return err
	}
	if err := disk.Writable(dir); err != nil {
		return fmt.Errorf("%w: choose another folder with --out", err)
	}
	return nil
}

// Publish puts pages into the site in dir, and brings the index, the ledger and
// the links between pages up to date. Pages from earlier runs stay, unless prune
// is set. It never changes a file that it did not write or that has been edited
// since. A page that repeats another's claim is left out, and the error says so.
func Publish(ctx context.Context, dir string, pages []*Sheet, prune bool) error {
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

	old := survivors(rec)
	fresh := map[string]*Sheet{}
	for _, p := range pages {
		fresh[p.Name] = p
	}
	if prune {
		maps.DeleteFunc(old, func(name string, _ *Sheet) bool { return fresh[name] == nil })
	}
	all, refusal := merge(old, fresh)
	files, err := filesOf(all)
	if err != nil {
		return err
	}
	var obsolete []string
	for name := range rec.Titles {
		if !slices.ContainsFunc(all, func(p *Sheet) bool { return p.Name == name }) {
			obsolete = append(obsolete, name+".html", name+".ipynb")
		}
	}
	rec.setPages(all)
	return errors.Join(refusal, rec.commit(files, obsolete))
}

// survivors returns, by name, the pages of earlier runs that are still in the
// site. One that has been edited has no body.
func survivors(rec *record) map[string]*Sheet {
	pages := map[string]*Sheet{}
	for _, p := range rec.pages() {
		file := p.Name + ".html"
		content, err := os.ReadFile(filepath.Join(rec.dir, file))
		if errors.Is(err, os.ErrNotExist) || reserved[file] != "" {
			continue
		}
		if rec.wrote(file, content) {
			p.body = bodyOf(content)
		}
		pages[p.Name] = p
	}
	return pages
}

// merge returns, in the book's order, the old pages replaced by or joined with
// the fresh ones. It removes from fresh each page that would repeat a claim, and
// returns the reasons. The old pages must repeat none among themselves.
func merge(old, fresh map[string]*Sheet) ([]*Sheet, error) {
	var refusals []error
	for {
		all := maps.Clone(old)
		maps.Copy(all, fresh)
		pages := slices.SortedFunc(maps.Values(all), func(a, b *Sheet) int { return book.Compare(a.Name, b.Name) })
		kept, refused, found := repeated(pages)
		if !found {
			return pages, errors.Join(refusals...)
		}
		if fresh[refused.page.Name] == nil {
			kept, refused = refused, kept
		}
		fix := "give each card its own ID"
		if fresh[kept.page.Name] == nil {
			fix += " or, if the claim has moved, render the whole book"
		}
		refusals = append(refusals, fmt.Errorf("%s: the claim %s is also in %s, so this page was not published: %s",
			refused.place(), refused.Report.ID, kept.place(), fix))
		delete(fresh, refused.page.Name)
	}
}

// filesOf returns, by name, the files to write for a site with these pages.
func filesOf(pages []*Sheet) (map[string][]byte, error) {
	ledger := newLedger(pages)
	files := map[string][]byte{}
	var failures [3]error
	files[Index], failures[0] = indexFile(pages, ledger)
	files[ledgerPage], failures[1] = ledger.pageFile()
	files[ledgerData], failures[2] = ledger.dataFile()
	err := errors.Join(failures[:]...)
	for i, p := range pages {
		if p.Notebook != nil { // It is fresh.
			files[p.Name+".ipynb"] = p.Notebook
		}
		if p.body != "" && err == nil {
			files[p.Name+".html"], err = pageFile(pages, i, ledger)
		}
	}
	return files, err
}

// bodyOf takes the body back out of a page's file, to be framed again with new
// neighbours.
func bodyOf(content []byte) string {
	_, rest, _ := bytes.Cut(content, []byte("<main>"))
	return string(rest[:max(0, bytes.LastIndex(rest, []byte("</main>")))])
}
