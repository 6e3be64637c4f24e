package render

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"slices"

	"github.com/rml-notebooks/robustml/internal/cache"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/watch"
)

// resultVersion covers a result's entry, and also how runs are recorded and watched.
const resultVersion = 2

// A result is one successful run. The cache holds the latest for each notebook and version
// of its code: these fields on a line of JSON, and then the executed notebook.
type result struct {
	Version int              `json:"version"`
	Inputs  watch.Inputs     `json:"inputs"`
	Origin  *notebook.Origin `json:"origin"`

	nb *notebook.Notebook
}

func keyOf(path string, nb *notebook.Notebook) cache.Key {
	return sha256.Sum256([]byte(nb.CodeHash() + path))
}

// getResult returns the result of nb's code at path, or nil. One of another version counts as absent.
func getResult(folder *cache.Folder, path string, nb *notebook.Notebook) *result {
	content, _ := folder.Get(keyOf(path, nb))
	head, body, _ := bytes.Cut(content, []byte("\n"))
	var r result
	err := json.Unmarshal(head, &r)
	if err != nil || r.Version != resultVersion || r.Origin == nil {
		return nil
	}
	r.nb, err = notebook.Parse(body)
	if err != nil {
		return nil
	}
	return &r
}

func putResult(folder *cache.Folder, path string, r *result) error {
	r.Version = resultVersion
	head, err := json.Marshal(r)
	if err != nil {
		return err
	}
	body, err := r.nb.Bytes()
	if err != nil {
		return err
	}
	return folder.Put(keyOf(path, r.nb), slices.Concat(head, []byte("\n"), body))
}
