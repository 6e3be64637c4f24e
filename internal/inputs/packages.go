package inputs

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// Go says how to run the go command.
type Go struct {
	Command, Dir string
	Env          []string // Added to the environment.
}

// Run returns what the go command prints.
func (g Go) Run(ctx context.Context, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, g.Command, args...)
	cmd.Dir = g.Dir
	cmd.Env = append(cmd.Environ(), g.Env...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w: %s", args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return out, nil
}

// A Graph holds some packages and all that they import, by import path.
type Graph map[string]*Package

// A Package is what go list says of one.
type Package struct {
	ImportPath, Name, Dir string
	Export                string // The file of its types, if the flag -export was given.
	Standard              bool
	Module                *Module
	Imports               []string
	Error                 *struct{}

	GoFiles, CgoFiles, CFiles, CXXFiles, SFiles, HFiles, SysoFiles []string
	IgnoredGoFiles, IgnoredOtherFiles, EmbedFiles                  []string

	sum func() string
}

const packageFields = "ImportPath,Name,Dir,Standard,Module,Imports,Error," +
	"GoFiles,CgoFiles,CFiles,CXXFiles,SFiles,HFiles,SysoFiles,IgnoredGoFiles,IgnoredOtherFiles,EmbedFiles"

// A Module is what go list says of one.
type Module struct {
	Path, Version, GoVersion string
	Replace                  *Module
}

// Load finds packages, with the given flags for go list.
func (g Go) Load(ctx context.Context, imports []string, flags ...string) (Graph, error) {
	graph := Graph{}
	if len(imports) == 0 {
		return graph, nil
	}
	fields := packageFields
	if slices.Contains(flags, "-export") {
		fields += ",Export"
	}
	imports = slices.Compact(slices.Sorted(slices.Values(imports)))
	args := slices.Concat([]string{"list", "-e", "-deps", "-json=" + fields}, flags, []string{"--"}, imports)
	out, err := g.Run(ctx, args...)
	if err != nil {
		return nil, err
	}
	for d := json.NewDecoder(bytes.NewReader(out)); d.More(); {
		p := &Package{}
		if err := d.Decode(p); err != nil {
			return nil, fmt.Errorf("reading the output of go list: %w", err)
		}
		p.sum = sync.OnceValue(p.hash)
		graph[p.ImportPath] = p
	}
	return graph, nil
}

// Reach returns, in order, the given packages and all that they import, less the
// standard library.
func (g Graph) Reach(imports []string) []*Package {
	return g.reach(imports, func(p *Package) bool { return p.Standard })
}

// reach does not enter the packages for which skip is true.
func (g Graph) reach(imports []string, skip func(*Package) bool) []*Package {
	found := map[string]*Package{}
	var visit func(paths []string)
	visit = func(paths []string) {
		for _, path := range paths {
			p := g[path]
			if p != nil && found[path] == nil && !skip(p) {
				found[path] = p
				visit(p.Imports)
			}
		}
	}
	visit(imports)
	return slices.SortedFunc(maps.Values(found), func(p, q *Package) int {
		return strings.Compare(p.ImportPath, q.ImportPath)
	})
}

// HashPackages covers the version of a package that is released, and the sources and
// embedded files of any other. It does not depend on where they lie, or on the platform.
func HashPackages(packages []*Package) string {
	var sums []string
	for _, p := range packages {
		sums = append(sums, p.sum())
	}
	return Sum(sums...)
}

// Editable reports whether the package's module is a folder, and not a release.
func (p *Package) Editable() bool { return p.Module != nil && p.release() == "" }

func (p *Package) release() string {
	switch {
	case p.Module.Replace == nil:
		return p.Module.Version
	case p.Module.Replace.Version == "":
		return ""
	}
	return p.Module.Replace.Path + " " + p.Module.Replace.Version
}

// files lists the package's sources for every platform.
func (p *Package) files() []string {
	names := slices.Concat(p.GoFiles, p.CgoFiles, p.CFiles, p.CXXFiles, p.SFiles, p.HFiles, p.SysoFiles,
		p.IgnoredGoFiles, p.IgnoredOtherFiles)
	names = slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, "_test.go") })
	return slices.Sorted(slices.Values(append(names, p.EmbedFiles...)))
}

func (p *Package) hash() string {
	if p.Error != nil || p.Module == nil {
		return Unknown
	}
	parts := []string{p.ImportPath, p.Module.GoVersion, p.release()}
	if p.Editable() {
		for _, name := range p.files() {
			parts = append(parts, name, HashFile(filepath.Join(p.Dir, name)))
		}
	}
	return Sum(parts...)
}

// EditedAfter reports whether one of the package's files may not be as it was at t.
func (p *Package) EditedAfter(t time.Time) bool {
	return p.Editable() && slices.ContainsFunc(p.files(), func(name string) bool {
		return ChangedAfter(filepath.Join(p.Dir, name), t)
	})
}
