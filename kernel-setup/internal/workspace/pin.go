package workspace

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
)

// Pinned is the folder of a workspace that holds its copy of the library's module.
const Pinned = "third_party/robustml"

const (
	pinFile    = "pin.json"
	pinVersion = 1
)

// A Pin records what was put in the [Pinned] folder.
type Pin struct {
	Version int               `json:"version"`
	Release string            `json:"release"`
	Files   map[string]string `json:"sha256"`
}

// String names the release and its contents, as in "v1.2.0 (sources 0123456789ab)".
func (p *Pin) String() string {
	return fmt.Sprintf("%s (sources %s)", cmp.Or(p.Release, "devel"), digest(p.Files))
}

// Same reports whether two pins hold the same files.
func (p *Pin) Same(q *Pin) bool { return maps.Equal(p.Files, q.Files) }

// Pin returns the record that a workspace made from the source would have.
func (s Source) Pin() (*Pin, error) {
	_, pin, err := s.pinned()
	return pin, err
}

// pinned returns the content of the [Pinned] folder. It is a whole module, so
// that the workspace can build kernel-setup, but the book has no outputs.
func (s Source) pinned() (tree, *Pin, error) {
	files, err := s.read()
	if err != nil {
		return nil, nil, err
	}
	for name, content := range files {
		if inBook(name) && path.Ext(name) == ".ipynb" {
			files[name], err = withoutOutputs(content)
			if err != nil {
				return nil, nil, fmt.Errorf("this program was built with a damaged %s: %w", name, err)
			}
		}
	}
	pin := &Pin{Version: pinVersion, Release: s.Release, Files: files.sums()}
	record, err := json.MarshalIndent(pin, "", " ")
	files[pinFile] = append(record, '\n')
	files[".gitignore"] = []byte("# A clone needs all of this, whatever is ignored elsewhere.\n!*\n.DS_Store\n.ipynb_checkpoints/\n")
	files[".gitattributes"] = []byte("* -text linguist-vendored\n")
	return files, pin, err
}

func withoutOutputs(content []byte) ([]byte, error) {
	nb, err := notebook.Parse(content)
	if err != nil {
		return nil, err
	}
	for _, cell := range nb.Cells {
		cell.Outputs, cell.Count = nil, 0
	}
	return nb.Bytes()
}

// ReadPin returns the record of the workspace in root.
func ReadPin(root string) (*Pin, error) {
	file := filepath.Join(root, Pinned, pinFile)
	content, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var pin Pin
	err = json.Unmarshal(content, &pin)
	switch {
	case pin.Version > pinVersion:
		return nil, fmt.Errorf("%s was written by a newer kernel-setup: use `go tool kernel-setup` there", file)
	case err != nil || pin.Version < 1:
		return nil, fmt.Errorf("%s is damaged: restore it from version control", file)
	}
	return &pin, nil
}

// Edits lists the files of the pinned copy in root that differ from the record:
// those that were changed or added, and those that have gone.
func (p *Pin) Edits(root string) (edited, lost []string, err error) {
	dir, unseen := os.DirFS(filepath.Join(root, Pinned)), maps.Clone(p.Files)
	err = fs.WalkDir(dir, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == "." || name == pinFile:
			return err
		case entry.Name() == ".ipynb_checkpoints":
			return fs.SkipDir
		case entry.IsDir() || slices.Contains([]string{".gitignore", ".gitattributes", ".DS_Store"}, entry.Name()):
			return nil
		}
		content, err := fs.ReadFile(dir, name)
		if sum(content) != p.Files[name] {
			edited = append(edited, name)
		}
		delete(unseen, name)
		return err
	})
	return edited, slices.Sorted(maps.Keys(unseen)), err
}

// Some lists the first few of some files, for a message.
func Some(names []string) string {
	const most = 3
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return !errors.Is(err, fs.ErrNotExist)
}
