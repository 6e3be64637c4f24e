package memo

import (
	"cmp"
	"context"
	"fmt"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rml-notebooks/robustml/internal/inputs"
)

// A Program is the running program, with its source if that is at hand.
type Program struct {
	info *debug.BuildInfo

	// executable is the hash of the program's file. It is "" when the source is known
	// to be just what was compiled, and then a key covers only the code in reach.
	executable string
	// compiled is a time since which a source file must not have changed.
	compiled time.Time

	mu       sync.Mutex
	fset     *token.FileSet
	graph    inputs.Graph // All that home imports, directly or not.
	importer types.Importer
	home     *unit  // Package main, or a test's package. It is nil without the source.
	homePath string // Its import path.
	units    map[*inputs.Package]*unit
	hashed   map[*inputs.Package]bool
}

var started = time.Now()

// Cell returns the program of a notebook's cell.
func Cell() (*Program, error) { return cell() }

var cell = sync.OnceValues(func() (*Program, error) {
	dir := os.Getenv("GONB_TMP_DIR")
	executable, err := os.Executable()
	info, ok := debug.ReadBuildInfo()
	if err != nil || !ok || !sameFile(filepath.Dir(executable), dir) {
		return nil, ErrNoCell
	}
	p := &Program{info: info, homePath: info.Main.Path}
	pkg, err := p.list(dir)
	if err != nil {
		return nil, err
	}
	if pkg.CgoFiles != nil {
		return nil, Doubt("the cell uses cgo")
	}
	// The kernel writes the source just before it compiles, which dates the build.
	names := slices.Concat(pkg.GoFiles, pkg.TestGoFiles)
	for _, name := range names {
		changed, _ := inputs.LastChange(filepath.Join(dir, name)) // Opening it will fail too.
		p.compiled = slices.MaxFunc([]time.Time{p.compiled, changed}, time.Time.Compare)
	}
	linked, err := inputs.LastChange(executable)
	if err != nil || p.compiled.After(linked) {
		return nil, errEdited
	}
	return p, p.open(dir, names)
})

// Running returns the running program, however it was started.
func Running() (*Program, error) { return running() }

var running = sync.OnceValues(func() (*Program, error) {
	p, err := Cell()
	if err == nil {
		return p, nil
	}
	path, err := os.Executable()
	info, ok := debug.ReadBuildInfo()
	p = &Program{info: info, executable: inputs.HashFile(path)}
	if err != nil || !ok || p.executable == inputs.Unknown || inputs.ChangedAfter(path, started) {
		return nil, Doubt("the program's file cannot be read, or was replaced after it started")
	}
	linked, _ := inputs.LastChange(path) // ChangedAfter has just read it.
	frame := homeFrame()
	isTest := strings.HasSuffix(frame.File, "_test.go")
	if !filepath.IsAbs(frame.File) || !isTest && inputs.Trusted(info.Path) {
		return p, nil
	}

	p.homePath, _ = splitName(frame.Function)
	dir := filepath.Dir(frame.File)
	for _, names := range p.candidates(frame.File) {
		p.compiled = time.Now()
		if p.open(dir, names) != nil {
			continue
		}
		if !isTest && p.isGoRunOf(dir, names, path) {
			p.executable = ""
			return p, nil
		}
		p.compiled = linked
		if p.unedited(dir, names) == nil {
			return p, nil
		}
	}
	return &Program{info: info, executable: p.executable}, nil
})

// homeFrame returns the outermost call from a test, or else from package main.
func homeFrame() (home runtime.Frame) {
	const deepest = 256
	callers := make([]uintptr, deepest)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		inMain := strings.HasPrefix(frame.Function, "main.") && !strings.HasSuffix(home.File, "_test.go")
		if inMain || strings.HasSuffix(frame.File, "_test.go") {
			home = frame
		}
	}
	return home
}

// looseFiles is the path of a main package whose files were named one by one.
const looseFiles = "command-line-arguments"

// candidates returns the sets of files that may make up the package of the given one.
func (p *Program) candidates(file string) [][]string {
	pkg, err := p.list(filepath.Dir(file))
	switch name := filepath.Base(file); {
	case err != nil:
		return nil
	case slices.Contains(pkg.XTestGoFiles, name):
		return [][]string{pkg.XTestGoFiles}
	case slices.Contains(pkg.TestGoFiles, name):
		return [][]string{slices.Concat(pkg.GoFiles, pkg.TestGoFiles)}
	case p.info.Path == looseFiles:
		return [][]string{{name}, pkg.GoFiles}
	}
	return [][]string{pkg.GoFiles}
}

// isGoRunOf reports whether go run makes the given executable from the files as they are.
func (p *Program) isGoRunOf(dir string, names []string, executable string) bool {
	if p.info.Path != looseFiles {
		names = []string{"."}
	}
	run := slices.Concat([]string{"run", "-exec=go tool buildid"}, p.flags("-tags", "-race", "-ldflags", "-gcflags"))
	ours, errOurs := goIn(dir).Run(context.Background(), "tool", "buildid", executable)
	theirs, err := goIn(dir).Run(context.Background(), append(run, names...)...)
	return cmp.Or(errOurs, err) == nil && strings.TrimSpace(string(ours)) != "" && slices.Equal(ours, theirs)
}

// goIn returns a go command that fetches nothing.
func goIn(dir string) inputs.Go {
	return inputs.Go{Command: "go", Dir: dir, Env: []string{"GOPROXY=off"}}
}

// flags returns those of the named flags with which the program was built.
func (p *Program) flags(names ...string) (flags []string) {
	for _, s := range p.info.Settings {
		if slices.Contains(names, s.Key) {
			flags = append(flags, s.Key+"="+s.Value)
		}
	}
	return flags
}

// toolchain describes the version of Go, and the settings that change what code computes.
func (p *Program) toolchain() string {
	parts := []string{p.info.GoVersion}
	for _, s := range p.info.Settings {
		if !strings.HasPrefix(s.Key, "vcs") && (s.Key != "-ldflags" || strings.Contains(s.Value, "-X")) {
			parts = append(parts, s.Key, s.Value)
		}
	}
	return inputs.Sum(parts...)
}

// hashPackages hashes packages, if they are still those that were compiled.
func (p *Program) hashPackages(packages []*inputs.Package) (string, error) {
	sum := inputs.HashPackages(packages)
	for _, pkg := range packages {
		switch {
		case p.hashed[pkg]: // Its hash is not made again, so a later edit does no harm.
		case pkg.Error != nil || pkg.Module == nil:
			return "", Doubt(fmt.Sprintf("go list cannot read package %s", pkg.ImportPath))
		case pkg.EditedAfter(p.compiled) || !p.wasLinked(pkg.Module):
			return "", errEdited
		}
		p.hashed[pkg] = true
	}
	return sum, nil
}

// wasLinked reports whether go.mod still asks for the version of a module that was linked.
func (p *Program) wasLinked(m *inputs.Module) bool {
	version := cmp.Or(m.Replace, m).Version
	for _, dep := range p.info.Deps {
		linked := cmp.Or(dep.Replace, dep)
		if dep.Path == m.Path && (version != "" || linked.Sum != "") {
			return version == linked.Version
		}
	}
	return true
}

// isStandard reports whether an import path is in none of the program's modules.
func (p *Program) isStandard(importPath string) bool {
	modules := append([]*debug.Module{&p.info.Main, {Path: "main"}, {Path: looseFiles}}, p.info.Deps...)
	return !slices.ContainsFunc(modules, func(m *debug.Module) bool {
		return inputs.Under(strings.TrimSuffix(importPath, "_test"), m.Path)
	})
}

func sameFile(a, b string) bool {
	x, errA := os.Stat(a)
	y, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(x, y)
}
