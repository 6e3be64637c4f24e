package watch

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/internal/inputs"
)

// localByName holds, by name, a hash of the packages of that name in a module. A cell
// needs no import line, so a new one can take the place of a package that it used.
type localByName map[string]string

// hashLocalPackages looks in the folders that the program ownimports tries.
func hashLocalPackages(root string) localByName {
	found := localByName{}
	_ = fs.WalkDir(os.DirFS(root), ".", func(file string, entry fs.DirEntry, err error) error {
		name := path.Base(file)
		switch {
		case err != nil || file == ".":
		case entry.IsDir():
			_, err := os.Stat(filepath.Join(root, file, "go.mod"))
			hidden := name[0] == '.' || name[0] == '_'
			if err == nil || hidden || slices.Contains([]string{"internal", "testdata", "vendor"}, name) {
				return fs.SkipDir
			}
		case path.Ext(name) == ".go" && !strings.HasSuffix(name, "_test.go"):
			pkg := path.Base(path.Dir(file))
			found[pkg] = inputs.Sum(found[pkg], file, inputs.HashFile(filepath.Join(root, file)))
		}
		return nil //nolint:nilerr // What cannot be read cannot be imported.
	})
	return found
}

// of hashes the packages that have the name of one of the imports.
func (n localByName) of(imports []string) string {
	sums := make([]string, len(imports))
	for i, importPath := range imports {
		sums[i] = n[path.Base(importPath)]
	}
	return inputs.Sum(sums...)
}
