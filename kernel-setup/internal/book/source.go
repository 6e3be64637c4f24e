package book

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
)

// A Module is a Go module whose source is at hand.
type Module struct{ Path, Dir string }

// Modules returns the module in root, and then the local copies of others that its go.mod
// names. Without a sound go.mod, the first has no path: the go command reports the fault.
func Modules(root string) []Module {
	data, _ := os.ReadFile(filepath.Join(root, "go.mod"))
	file, err := modfile.Parse("go.mod", data, nil)
	if err != nil || file.Module == nil {
		return []Module{{Dir: root}}
	}
	modules := []Module{{file.Module.Mod.Path, root}}
	for _, r := range file.Replace {
		if r.New.Version == "" && !filepath.IsAbs(r.New.Path) {
			modules = append(modules, Module{r.Old.Path, filepath.Join(root, r.New.Path)})
		}
	}
	return modules
}

// Locate returns the path of a file or a folder that may be published, given its
// name from the top of the module. It also looks in the local copies of other
// modules, such as a workspace's library. It finds nothing that is hidden, or
// that lies outside, even by a symbolic link.
func (b *Book) Locate(name string) (file string, found bool) {
	if !fs.ValidPath(name) {
		return "", false
	}
	for _, m := range b.modules {
		top, err := filepath.EvalSymlinks(m.Dir)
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
