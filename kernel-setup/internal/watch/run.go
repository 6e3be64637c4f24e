package watch

import (
	"slices"

	"github.com/rml-notebooks/robustml/internal/inputs"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
)

// Inputs is all that one run depended on, apart from the notebook's own code.
type Inputs struct {
	inputs.Inputs
	Toolchain string   `json:"toolchain"` // The Sum of the [Toolchain].
	Imports   []string `json:"imports"`   // Those of the cells, less the standard library.
	Packages  string   `json:"packages"`  // A hash of all that they reach.
	SameNames string   `json:"namesakes"` // A hash of the module's packages that are named like an import.
	Folders   []string `json:"folders"`   // Those of the packages that can be edited.
}

// Changed says why the run must be repeated, or returns "" if it need not be.
// The graph must hold the imports.
func (in *Inputs) Changed(t *Toolchain, g inputs.Graph) string {
	switch {
	case in.Untracked != nil:
	case in.Toolchain != t.Sum:
		return "Go, its settings or the kernel changed"
	case in.Packages != inputs.HashPackages(g.Reach(in.Imports)):
		return "a package that it uses changed"
	case in.SameNames != t.byName.of(g.Reach(in.Imports)):
		return "a package with the name of one that it uses changed"
	}
	return in.Inputs.Changed()
}

// Paths returns the files that were read and the packages that can be edited.
func (in *Inputs) Paths() []string {
	paths := slices.Clone(in.Folders)
	for _, f := range in.Files {
		if !f.Written {
			paths = append(paths, f.Path)
		}
	}
	return paths
}

// A Run is what a [Watch] saw.
type Run struct {
	Inputs
	Versions []string        // Of the library and the main modules, each as a name and a version.
	Seeds    []uint64        // Those that rml was given, in order.
	Tables   []notebook.Data // The shipped tables that were loaded.
}
