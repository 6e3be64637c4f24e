package publish

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
)

const recordVersion = 3

// A record lists what has been written into a site's folder. Whatever else is
// there belongs to the user.
type record struct {
	Version int    `json:"version"`
	Pages   []Page `json:"pages"`
	// Files has the SHA-256 of each file. During an update it has those of the
	// old and the new content, so that an update that is cut short can be redone.
	Files map[string][]string `json:"files"`
}

// A Page is what a site remembers of a notebook, beside its download.
type Page struct {
	Name   string `json:"name"`
	Source string `json:"source,omitempty"` // The notebook's path in its module, if it lies there.
	Stale  bool   `json:"stale,omitempty"`
}

func readRecord(dir string) (record, error) {
	path := filepath.Join(dir, book.SiteRecord)
	data, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		return record{Files: map[string][]string{}}, nil
	} else if err != nil {
		return record{}, fmt.Errorf("%w: choose another folder with --out", err)
	}
	var r record
	valid := json.Unmarshal(data, &r) == nil && r.Version >= 1 && r.Files != nil
	if r.Version > recordVersion {
		return record{}, fmt.Errorf("%s is from a newer kernel-setup: use that, or choose another folder with --out", path)
	}
	for name := range r.Files {
		valid = valid && filepath.IsLocal(name)
	}
	for _, p := range r.Pages {
		valid = valid && filepath.IsLocal(p.Name) && (p.Source == "" || filepath.IsLocal(p.Source))
	}
	if !valid {
		return record{}, fmt.Errorf("%s is damaged: remove the site, or choose another folder with --out", path)
	}
	return r, nil
}

func (r record) bytes() ([]byte, error) {
	r.Version = recordVersion
	data, err := json.MarshalIndent(r, "", " ")
	return append(data, '\n'), err
}

func digest(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// wrote reports whether content is what was written to the named file.
func (r record) wrote(name string, content []byte) bool {
	return slices.Contains(r.Files[name], digest(content))
}
