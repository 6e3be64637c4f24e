// Package inputs finds out what a run of a notebook depended on, and whether
// any of it has changed since.
//
// Nothing is guessed from the notebook. A [Watch] reads the imports of each
// program that the kernel compiles, and hears of each file and environment
// variable that the program asks for. What it cannot watch, such as a shell
// command or the network, it reports as untracked.
package inputs

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
)

// Inputs is all that one run depended on, apart from the notebook's own code.
type Inputs struct {
	Toolchain string            `json:"toolchain"` // The Sum of the [Toolchain].
	Imports   []string          `json:"imports"`   // Those of the cells, less the standard library.
	Packages  string            `json:"packages"`  // The [Graph.Sum] of the imports.
	Namesakes string            `json:"namesakes"` // A hash of the module's packages that are named like an import.
	Folders   []string          `json:"folders"`   // Those of the packages that can be edited.
	Files     []File            `json:"files"`
	Env       map[string]string `json:"env"`       // A hash of each variable that was read.
	Untracked []string          `json:"untracked"` // Why there may be more, if there may.
}

// Unknown begins the reason for repeating a run whose inputs were not all tracked.
const Unknown = "inputs unknown, because "

// Changed says why the run must be repeated, or returns "" if it need not be.
// The graph must hold the imports.
func (in *Inputs) Changed(t *Toolchain, g *Graph) string {
	switch {
	case len(in.Untracked) > 0:
		return Unknown + in.Untracked[0]
	case in.Toolchain != t.Sum:
		return "Go, its settings or the kernel changed"
	case in.Packages != g.Sum(in.Imports):
		return "a package that it uses changed"
	case in.Namesakes != t.namesakes.of(in.Imports):
		return "a package with the name of one that it uses changed"
	}
	for _, f := range in.Files {
		if f.Changed() {
			return fmt.Sprintf("%q changed", f.Name())
		}
	}
	for _, name := range slices.Sorted(maps.Keys(in.Env)) {
		if in.Env[name] != envSum(name) {
			return fmt.Sprintf("the environment variable %q changed", name)
		}
	}
	return ""
}

// Paths returns the files that were read and the packages that can be edited.
func (in *Inputs) Paths() []string {
	paths := slices.Clone(in.Folders)
	for _, f := range in.Files {
		if f.Opened {
			paths = append(paths, f.Path)
		}
	}
	return paths
}

func envSum(name string) string {
	value, set := os.LookupEnv(name)
	return sum(fmt.Sprint(set), value)
}

func sum(parts ...string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
}
