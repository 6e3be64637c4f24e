package site

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
)

// recordVersion is that of new records. Version 1 had no cards.
const recordVersion = 2

// A record lists what has been written into a site's folder. Whatever else is
// there belongs to the user.
type record struct {
	Version int               `json:"version"`
	Titles  map[string]string `json:"titles"` // By the name of the page.
	Cards   map[string][]card `json:"cards"`  // Likewise.
	// Files has the SHA-256 of each file. During an update it has those of the
	// old and the new content, so that an interrupted update can be resumed.
	Files map[string][]string `json:"files"`

	dir string
}

func readRecord(dir string) (*record, error) {
	path := filepath.Join(dir, book.SiteRecord)
	data, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		return &record{Version: recordVersion, Files: map[string][]string{}, dir: dir}, nil
	} else if err != nil {
		return nil, fmt.Errorf("%w: choose another folder with --out", err)
	}
	rec := &record{dir: dir}
	valid := json.Unmarshal(data, rec) == nil && rec.Version >= 1 && rec.Version <= recordVersion && rec.Files != nil
	for name := range rec.Titles {
		valid = valid && filepath.IsLocal(name)
	}
	if _, _, found := repeated(rec.pages()); found || !valid {
		return nil, fmt.Errorf("%s is damaged or from a newer kernel-setup: remove the site, or choose another folder with --out", path)
	}
	rec.Version = recordVersion
	return rec, nil
}

// pages returns the recorded pages, without their bodies and in no order.
func (r *record) pages() []*Sheet {
	var pages []*Sheet
	for name, title := range r.Titles {
		pages = append(pages, &Sheet{Name: name, Title: title, cards: r.Cards[name]})
	}
	return pages
}

// setPages replaces the recorded pages.
func (r *record) setPages(pages []*Sheet) {
	r.Titles, r.Cards = map[string]string{}, map[string][]card{}
	for _, p := range pages {
		r.Titles[p.Name] = p.Title
		if len(p.cards) > 0 {
			r.Cards[p.Name] = p.cards
		}
	}
}

func digest(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// wrote reports whether content is what was written to the named file.
func (r *record) wrote(name string, content []byte) bool {
	return slices.Contains(r.Files[name], digest(content))
}

// mayWrite returns an error if one of the files holds someone else's work.
func (r *record) mayWrite(names []string) error {
	for _, name := range names {
		path := filepath.Join(r.dir, name)
		if _, err := os.Lstat(path); errors.Is(err, os.ErrNotExist) {
			continue
		}
		if content, err := os.ReadFile(path); err != nil || !r.wrote(name, content) {
			return fmt.Errorf("%s was not written by render, or has been edited since: move it away, or choose another folder with --out", path)
		}
	}
	return nil
}

// commit writes files, and removes those of the obsolete ones that are ours.
func (r *record) commit(files map[string][]byte, obsolete []string) error {
	names := slices.Sorted(maps.Keys(files))
	if err := r.mayWrite(names); err != nil {
		return err
	}
	for _, name := range obsolete {
		if path := filepath.Join(r.dir, name); r.mayWrite([]string{name}) == nil {
			if err := os.Remove(path); err != nil && !errors.Is(err, os.ErrNotExist) {
				return err
			}
		}
		delete(r.Files, name)
	}
	for name, content := range files {
		r.Files[name] = append(r.Files[name], digest(content))
	}
	if err := r.save(); err != nil {
		return err
	}
	for _, name := range names {
		if err := r.write(name, files[name]); err != nil {
			return err
		}
		r.Files[name] = []string{digest(files[name])}
	}
	return r.save()
}

func (r *record) save() error {
	data, err := json.MarshalIndent(r, "", " ")
	if err != nil {
		return err
	}
	return r.write(book.SiteRecord, append(data, '\n'))
}

func (r *record) write(name string, content []byte) error {
	path := filepath.Join(r.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return renameio.WriteFile(path, content, 0o644, renameio.WithTempDir(filepath.Dir(path)))
}
