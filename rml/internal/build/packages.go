package build

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A Graph holds some of a build's packages and all that they import.
type Graph struct {
	build    *Build
	packages map[string]listed // by import path
}

// listed is what go list says of a package.
type listed struct {
	ImportPath, Dir string
	Standard        bool
	Deps            []string
	Error           *struct{ Err string }
	Module          *module

	GoFiles, CgoFiles, CFiles, CXXFiles, HFiles, SFiles, SysoFiles, EmbedFiles []string
}

type module struct {
	Path, Version, GoVersion string
	Replace                  *module
}

const fields = "ImportPath,Dir,Standard,Deps,Error,Module,GoFiles,CgoFiles,CFiles,CXXFiles,HFiles,SFiles,SysoFiles,EmbedFiles"

// Load finds the packages with the given import paths or folders. It fetches nothing.
func (b *Build) Load(ctx context.Context, packages []string) (Graph, error) {
	g := Graph{b, map[string]listed{}}
	if len(packages) == 0 {
		return g, nil
	}
	args := []string{"list", "-e", "-deps", "-json=" + fields}
	for _, s := range b.Info.Settings {
		if s.Key == "-tags" || s.Key == "-race" {
			args = append(args, s.Key+"="+s.Value)
		}
	}
	cmd := exec.CommandContext(ctx, "go", slices.Concat(args, []string{"--"}, packages)...)
	cmd.Dir = b.Dir
	cmd.Env = append(cmd.Environ(), "GOPROXY=off")
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return g, fmt.Errorf("go list: %w: %s", err, bytes.TrimSpace(stderr.Bytes()))
	}
	for d := json.NewDecoder(bytes.NewReader(out)); d.More(); {
		var p listed
		if err := d.Decode(&p); err != nil {
			return g, fmt.Errorf("go list: %w", err)
		}
		g.packages[p.ImportPath] = p
	}
	return g, nil
}

// Paths returns the import path of every package, in order.
func (g Graph) Paths() []string { return slices.Sorted(maps.Keys(g.packages)) }

// Holding returns the import path of the package that a file is in, or "".
func (g Graph) Holding(file string) string {
	for path, p := range g.packages {
		if sameFile(p.Dir, filepath.Dir(file)) {
			return path
		}
	}
	return ""
}

// Sum hashes the version of Go, the build's settings, and the packages with the
// given import paths and all that they import.
func (g Graph) Sum(paths []string) (sum [sha256.Size]byte, err error) {
	h := sha256.New()
	fmt.Fprintln(h, g.build.Info.GoVersion)
	for _, s := range g.build.Info.Settings {
		// Of the linker's flags, only -X changes what a program computes.
		if !strings.HasPrefix(s.Key, "vcs") && (s.Key != "-ldflags" || strings.Contains(s.Value, "-X")) {
			fmt.Fprintf(h, "%q %q\n", s.Key, s.Value)
		}
	}
	all := slices.Clone(paths)
	for _, path := range paths {
		all = append(all, g.packages[path].Deps...)
	}
	slices.Sort(all)
	for _, path := range slices.Compact(all) {
		switch p, ok := g.packages[path]; {
		case !ok:
			return sum, fmt.Errorf("package %q is not among those imported", path)
		case p.Error != nil:
			return sum, fmt.Errorf("go list: %s", p.Error.Err)
		case !p.Standard:
			if err := g.build.hash(h, p); err != nil {
				return sum, err
			}
		}
	}
	h.Sum(sum[:0])
	return sum, nil
}

// hash writes a published package's checksum, or a local package's files.
func (b *Build) hash(h io.Writer, p listed) error {
	name := p.ImportPath
	if rest, ok := strings.CutPrefix(name, b.Info.Main.Path+"/"); ok {
		name = "./" + rest // a kernel's module has a random name
	}
	m := cmp.Or(p.Module, &module{})
	checksum, err := b.checksum(m)
	fmt.Fprintf(h, "package %q %s %s\n", name, m.GoVersion, checksum)
	if err != nil || checksum != "" {
		return err
	}
	for _, name := range slices.Concat(p.GoFiles, p.CgoFiles, p.CFiles, p.CXXFiles, p.HFiles, p.SFiles, p.SysoFiles, p.EmbedFiles) {
		path := filepath.Join(p.Dir, name)
		content, err := os.ReadFile(path)
		if err != nil || b.Unedited(path) != nil {
			return ErrEdited
		}
		fmt.Fprintf(h, "%q %x\n", name, sha256.Sum256(content))
	}
	return nil
}

// checksum returns that of a module as it was linked, or "" if it is a folder that can be edited.
func (b *Build) checksum(m *module) (string, error) {
	version := cmp.Or(m.Replace, m).Version
	for _, dep := range b.Info.Deps {
		if linked := cmp.Or(dep.Replace, dep); dep.Path == m.Path {
			if (version != "" || linked.Sum != "") && version != linked.Version {
				return "", ErrEdited
			}
			return linked.Sum, nil
		}
	}
	return "", nil
}
