package watch

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/rml-notebooks/robustml/internal/inputs"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/tools/ownimports/resolve"
)

// localByName holds, by name, a hash of the packages of that name in a module. A cell
// needs no import line, so a new one can take the place of a package that it used.
type localByName map[string]string

func hashLocalPackages(root string) localByName {
	found := localByName{}
	for _, folder := range resolve.Folders(root) {
		name := path.Base(folder)
		files, _ := fs.Glob(os.DirFS(filepath.Join(root, folder)), "*.go") // The pattern is well formed.
		for _, file := range files {
			if !strings.HasSuffix(file, "_test.go") {
				found[name] = inputs.Sum(found[name], folder, file, inputs.HashFile(filepath.Join(root, folder, file)))
			}
		}
	}
	return found
}

// of hashes the packages that have the name of one of those given. As the hashes are from
// before a run, this also catches a source file that is removed during it.
func (l localByName) of(packages []*inputs.Package) string {
	var sums []string
	for _, p := range packages {
		sums = append(sums, l[path.Base(p.ImportPath)])
	}
	return inputs.Sum(sums...)
}
