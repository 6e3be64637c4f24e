package render

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rml-notebooks/robustml/internal/atomicfile"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/inputs"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
)

// resultVersion covers a result's file, and also how runs are recorded and watched.
const resultVersion = 1

// cacheLimit is how many bytes of results are kept.
const cacheLimit = 1 << 30

// A result is one successful run. Its file is these fields on a line of JSON,
// and then the executed notebook.
type result struct {
	Version int              `json:"version"`
	Inputs  inputs.Inputs    `json:"inputs"`
	Origin  *notebook.Origin `json:"origin"`

	nb *notebook.Notebook
}

// A cache holds the latest result for each notebook and version of its code.
// Files are replaced in one step, so renders can share it without locks.
type cache struct {
	root  string // Cells keep their own results beside ours.
	limit int64
}

func userCache() (cache, error) {
	root := os.Getenv("RML_CACHE")
	if root == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return cache{}, fmt.Errorf("%w: set RML_CACHE to a folder for results", err)
		}
		root = filepath.Join(user, "robustml")
	}
	root, err := filepath.Abs(root)
	return cache{root, cacheLimit}, err
}

func (c cache) dir() string { return filepath.Join(c.root, "rendered") }

const resultExtension = ".run"

func (c cache) file(path string, nb *notebook.Notebook) string {
	return filepath.Join(c.dir(), fmt.Sprintf("%x%s", sha256.Sum256([]byte(nb.CodeHash()+path)), resultExtension))
}

// get returns the result of nb's code at path, or nil. A file that is damaged
// or of another version counts as absent.
func (c cache) get(path string, nb *notebook.Notebook) *result {
	file := c.file(path, nb)
	content, err := os.ReadFile(file)
	head, body, _ := bytes.Cut(content, []byte("\n"))
	var r result
	if err != nil || json.Unmarshal(head, &r) != nil || r.Version != resultVersion || r.Origin == nil {
		return nil
	}
	if r.nb, err = notebook.Parse(body); err != nil || r.nb.CodeHash() != nb.CodeHash() {
		return nil
	}
	_ = os.Chtimes(file, time.Time{}, time.Now()) // A read-only cache is still of use.
	return &r
}

func (c cache) put(path string, r *result) error {
	r.Version = resultVersion
	head, err := json.Marshal(r)
	if err != nil {
		return err
	}
	body, err := r.nb.Bytes()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(c.dir(), 0o700); err != nil {
		return err
	}
	c.prune()
	return atomicfile.Write(c.file(path, r.nb), slices.Concat(head, []byte("\n"), body), 0o600)
}

// renew replaces what cells have kept by the files of the same name that a forced
// run has left in dir. Otherwise the next run would bring back the older results.
func (c cache) renew(dir string) error {
	names, err := fs.Glob(os.DirFS(dir), "*/*")
	for _, name := range names {
		file := filepath.Join(c.root, name)
		old, errOld := os.ReadFile(file)
		fresh, errFresh := os.ReadFile(filepath.Join(dir, name))
		if errOld == nil && errFresh == nil && !bytes.Equal(old, fresh) {
			err = cmp.Or(err, atomicfile.Write(file, fresh, 0o600))
		}
	}
	return err
}

// prune removes the results used longest ago until the rest fit. It passes over
// errors: another render may be removing the same files.
func (c cache) prune() {
	entries, _ := os.ReadDir(c.dir())
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.Contains(entry.Name(), resultExtension) {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	room := c.limit
	for _, info := range files {
		if room -= info.Size(); room < 0 {
			_ = os.Remove(filepath.Join(c.dir(), info.Name()))
		}
	}
}
