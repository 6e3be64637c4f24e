package book

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
)

// readModule learns what it can from go.mod. The go command reports its faults.
func (b *Book) readModule() {
	data, err := os.ReadFile(filepath.Join(b.Root, "go.mod"))
	if err != nil {
		return
	}
	file, err := modfile.Parse("go.mod", data, nil)
	if err != nil || file.Module == nil {
		return
	}
	b.module = path.Base(file.Module.Mod.Path)
	for _, r := range file.Replace {
		if r.New.Version == "" && !filepath.IsAbs(r.New.Path) {
			b.libraries = append(b.libraries, filepath.Join(b.Root, r.New.Path))
		}
	}
}

// Locate returns the path of a file or a folder that may be published, given its
// name from the top of the module. It also looks in the local copies of other
// modules, such as a workspace's library. It finds nothing that is hidden, or
// that lies outside, even by a symbolic link.
func (b *Book) Locate(name string) (file string, found bool) {
	if !fs.ValidPath(name) {
		return "", false
	}
	for _, top := range append([]string{b.Root}, b.libraries...) {
		top, err := filepath.EvalSymlinks(top)
		if err != nil {
			continue
		}
		file, err := filepath.EvalSymlinks(filepath.Join(top, name))
		rel, inside := within(top, file)
		if err == nil && inside && (rel == "." || !strings.Contains("/"+filepath.ToSlash(rel), "/.")) {
			return file, true
		}
	}
	return "", false
}
