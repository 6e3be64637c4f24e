package inputs

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// A Graph holds some packages and all that they import, as they are on disk.
type Graph struct{ packages map[string]*listed }

// listed is what go list says of a package.
type listed struct {
	ImportPath, Dir string
	Standard        bool
	Module          *module
	Imports         []string
	Error           *struct{}

	GoFiles, CgoFiles, IgnoredGoFiles, SFiles, HFiles, IgnoredOtherFiles, SysoFiles, EmbedFiles []string

	sum func() string
}

const listedFields = "ImportPath,Dir,Standard,Module,Imports,Error," +
	"GoFiles,CgoFiles,IgnoredGoFiles,SFiles,HFiles,IgnoredOtherFiles,SysoFiles,EmbedFiles"

type module struct {
	Path, Version, GoVersion string
	Replace                  *module
}

// Load finds packages in the module. It fetches no module that go.mod does not pin.
func (t *Toolchain) Load(ctx context.Context, imports []string) (*Graph, error) {
	g := &Graph{packages: map[string]*listed{}}
	if len(imports) == 0 {
		return g, nil
	}
	imports = slices.Compact(slices.Sorted(slices.Values(imports)))
	out, err := t.list(ctx, append([]string{"-e", "-deps", "-mod=readonly", "-json=" + listedFields, "--"}, imports...)...)
	if err != nil {
		return nil, err
	}
	for d := json.NewDecoder(bytes.NewReader(out)); d.More(); {
		p := &listed{}
		if err := d.Decode(p); err != nil {
			return nil, fmt.Errorf("reading the output of go list: %w", err)
		}
		p.sum = sync.OnceValue(p.hash)
		g.packages[p.ImportPath] = p
	}
	return g, nil
}

// release returns the version of the package's module, or "" if it is a folder that can be edited.
func (p *listed) release() string {
	switch {
	case p.Module == nil:
		return ""
	case p.Module.Replace == nil:
		return p.Module.Version
	case p.Module.Replace.Version == "":
		return ""
	}
	return p.Module.Replace.Path + " " + p.Module.Replace.Version
}

// files lists the package's sources for every platform, so that its hash is the same on each.
func (p *listed) files() []string {
	names := slices.Concat(p.GoFiles, p.CgoFiles, p.IgnoredGoFiles, p.SFiles, p.HFiles, p.IgnoredOtherFiles, p.SysoFiles)
	names = slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, "_test.go") })
	return slices.Sorted(slices.Values(append(names, p.EmbedFiles...)))
}

func (p *listed) hash() string {
	if p.Error != nil || p.Module == nil {
		return unknown
	}
	parts := []string{p.ImportPath, p.Module.GoVersion, p.release()}
	if p.release() == "" {
		for _, name := range p.files() {
			parts = append(parts, name, hashFile(filepath.Join(p.Dir, name)))
		}
	}
	return sum(parts...)
}

// reach returns, in order, the given packages and what they import, less the
// standard library. It does not enter those for which skip is true.
func (g *Graph) reach(imports []string, skip func(*listed) bool) []*listed {
	found := map[string]*listed{}
	var visit func(paths []string)
	visit = func(paths []string) {
		for _, path := range paths {
			if p := g.packages[path]; p != nil && !p.Standard && found[path] == nil && (skip == nil || !skip(p)) {
				found[path] = p
				visit(p.Imports)
			}
		}
	}
	visit(imports)
	return slices.SortedFunc(maps.Values(found), func(p, q *listed) int { return strings.Compare(p.ImportPath, q.ImportPath) })
}

// Sum hashes the given packages and all that they import: the version of one
// that is released, and the sources and embedded files of any other. It does not
// depend on where they lie.
func (g *Graph) Sum(imports []string) string { return sumOf(g.reach(imports, nil)) }

func sumOf(packages []*listed) string {
	sums := make([]string, len(packages))
	for i, p := range packages {
		sums[i] = p.sum()
	}
	return sum(sums...)
}

// editedAfter reports whether the package may not be what was compiled after t.
func (p *listed) editedAfter(t time.Time) bool {
	if p.Module == nil || p.release() != "" {
		return false
	}
	return touched(p.Dir, t) || slices.ContainsFunc(p.files(), func(name string) bool { return touched(filepath.Join(p.Dir, name), t) })
}
