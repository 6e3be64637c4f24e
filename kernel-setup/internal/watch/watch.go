// Package watch follows a run of a notebook, to learn what it depended on. It reads
// each program that the kernel compiles, and the notes that the library leaves.
package watch

import (
	"context"
	"debug/buildinfo"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rml-notebooks/robustml/internal/inputs"
	"github.com/rml-notebooks/robustml/internal/trail"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
)

// A Watch follows one run of one notebook.
type Watch struct {
	toolchain *Toolchain
	started   time.Time
	dir       string // Where the cells work.
	scratch   string // The kernel's temporary folder, whose files are no inputs.

	fset      *token.FileSet
	programs  []program
	modules   map[string]string // The version of each that was linked.
	untracked []string
}

// A program is what the kernel compiled for a cell: that cell, and the declarations before it.
type program struct {
	cell int
	file *ast.File
}

// command matches a line that GoNB obeys itself.
var command = regexp.MustCompile(`(?m)^(?://gonb:)?(!.|%[ \t]*\S+)`)

// harmless are the commands that only arrange the cell's own code.
var harmless = []string{"%%", "%main", "%args", "%exec", "%test", "%rm", "%remove", "%ls", "%list", "%reset", "%help"}

// untrackedCommand describes a cell's first command that cannot be watched, or returns "".
func untrackedCommand(cell *notebook.Cell) string {
	for _, m := range command.FindAllStringSubmatch(cell.Text(), -1) {
		switch {
		case m[1][0] == '!':
			return "runs a shell command"
		case !slices.Contains(harmless, m[1]):
			return fmt.Sprintf("uses the command %q", m[1])
		}
	}
	return ""
}

// Watch prepares to follow a run of nb, whose cells work in dir.
func (t *Toolchain) Watch(nb *notebook.Notebook, dir string) *Watch {
	w := &Watch{toolchain: t, started: time.Now(), dir: dir, fset: token.NewFileSet(), modules: map[string]string{}}
	for i, cell := range nb.Cells {
		what := untrackedCommand(cell)
		if what != "" && cell.Executes() {
			w.untracked = append(w.untracked, fmt.Sprintf("cell %d %s", i+1, what))
		}
	}
	return w
}

// Scratch returns the kernel's temporary folder.
func (w *Watch) Scratch() string { return w.scratch }

func (w *Watch) trailFile() string { return filepath.Join(w.scratch, "trail") }

// Prepare is given the kernel's temporary folder before the kernel starts, and
// returns what to add to the kernel's environment.
func (w *Watch) Prepare(scratch string) (env []string, err error) {
	w.scratch = scratch
	env = []string{trail.EnvFile + "=" + w.trailFile()}
	if w.toolchain.oldLibrary { // What it kept may be stale, too.
		env = append(env, "RML_CACHE="+filepath.Join(scratch, "cache"))
		w.untracked = append(w.untracked, "its library does not say which files it reads (run kernel-setup update)")
	}
	return env, os.WriteFile(w.trailFile(), nil, 0o600)
}

// Ran looks at the program of a cell that has just run. Cells count from 1.
func (w *Watch) Ran(cell int) {
	// GoNB builds the cells in a module. That, and the program, have the name of its folder.
	modules, _ := fs.Glob(os.DirFS(w.scratch), "gonb_*/go.mod")
	if len(modules) != 1 {
		w.untracked = append(w.untracked, fmt.Sprintf("the program of cell %d cannot be found", cell))
		return
	}
	dir := filepath.Join(w.scratch, filepath.Dir(modules[0]))
	for _, name := range []string{"main.go", "main_test.go"} {
		files, err := inputs.Parse(w.fset, dir, []string{name})
		if err == nil {
			w.programs = append(w.programs, program{cell, files[0]})
		} else if !errors.Is(err, fs.ErrNotExist) {
			w.untracked = append(w.untracked, fmt.Sprintf("cell %d uses code that cannot be read", cell))
		}
	}
	info, err := buildinfo.ReadFile(filepath.Join(dir, filepath.Base(dir)))
	if err == nil {
		for _, m := range info.Deps {
			w.modules[m.Path] = m.Version // The kernel's patched gota goes by the release that it is made from.
			if m.Replace != nil && m.Replace.Sum != "" {
				w.modules[m.Path] = m.Replace.Version
			}
		}
	}
}

// Finish returns what the run depended on. Call it before closing the kernel.
func (w *Watch) Finish(ctx context.Context) (*Run, error) {
	var imports []string
	for _, p := range w.programs {
		for _, spec := range p.file.Imports {
			imports = append(imports, inputs.ImportPath(spec))
		}
	}
	g, err := w.toolchain.Load(ctx, imports)
	if err != nil {
		return nil, err
	}
	imports = slices.DeleteFunc(imports, func(path string) bool { return g[path] != nil && g[path].Standard })
	imports = slices.Compact(slices.Sorted(slices.Values(imports)))
	packages := g.Reach(imports)
	r := &Run{Versions: w.versions(packages, imports)}
	r.Toolchain = w.toolchain.Sum
	r.Imports = imports
	r.Packages = inputs.HashPackages(packages)
	r.SameNames = w.toolchain.byName.of(packages)

	notes := w.scan(g, imports)
	if w.scratch != "" { // Otherwise there was no code to run.
		text, err := os.ReadFile(w.trailFile())
		if err != nil {
			return nil, err
		}
		notes = append(notes, trail.Parse(string(text))...)
	}
	r.addProvenance(notes)
	r.Inputs.Inputs = inputs.Observe(w.outside(notes), w.started)
	r.Untracked = append(w.untracked, r.Untracked...)

	edited := packages != nil && inputs.ChangedAfter(filepath.Join(w.toolchain.Root, "go.mod"), w.started)
	for _, p := range packages {
		if p.Editable() {
			r.Folders = append(r.Folders, p.Dir)
			edited = edited || p.EditedAfter(w.started)
		}
	}
	if edited {
		r.Packages = inputs.Unknown
		r.Untracked = append(r.Untracked, "a package was edited while it ran")
	}
	return r, nil
}

// scan returns what the cells and their packages name, and notes what cannot be tracked.
func (w *Watch) scan(g inputs.Graph, imports []string) []trail.Note {
	var notes []trail.Note
	for _, p := range w.programs {
		for _, note := range g.ScanFiles(w.fset, p.file) {
			if slices.Contains(notes, note) {
				continue
			}
			notes = append(notes, note)
			if inputs.Untracked(note) != "" {
				w.untracked = append(w.untracked, fmt.Sprintf("cell %d %s", p.cell, inputs.Untracked(note)))
			}
		}
	}
	more, untracked := g.ScanPackages(imports)
	w.untracked = append(w.untracked, untracked...)
	return append(notes, more...)
}

// runVariable matches the environment variables that are set for each run.
var runVariable = regexp.MustCompile(`^(TMPDIR|PWD|GONB_.*|RML_(HEADLESS|TRAIL))$`)

// outside returns the notes on what outlasts the run, with their paths made absolute.
func (w *Watch) outside(notes []trail.Note) (kept []trail.Note) {
	for _, note := range notes {
		isPath := note.Kind == trail.Read || note.Kind == trail.Wrote
		if isPath && note.Value != "" && !filepath.IsAbs(note.Value) {
			note.Value = w.dir + "/" + note.Value
		}
		switch {
		case isPath && (note.Value == "" || note.Value == os.DevNull || inputs.Within(w.scratch, note.Value)):
		case note.Kind == trail.Variable && runVariable.MatchString(note.Value):
		default:
			kept = append(kept, note)
		}
	}
	return kept
}

func (r *Run) addProvenance(notes []trail.Note) {
	for _, note := range notes {
		switch note.Kind {
		case trail.Seed:
			seed, _ := strconv.ParseUint(note.Value, 10, 64) // The library wrote it.
			r.Seeds = append(r.Seeds, seed)
		case trail.Table:
			name, sum, _ := strings.Cut(note.Value, " ")
			r.Tables = append(r.Tables, notebook.Data{Name: name, SHA256: sum})
		}
	}
	slices.Sort(r.Seeds)
}

// foundations are the modules that rml is built on, as a page names them.
var foundations = map[string]string{
	"gonum.org/v1/gonum": "gonum", "gonum.org/v1/plot": "gonum/plot", "github.com/go-gota/gota": "gota",
}

const gonb = "github.com/janpfeifer/gonb"

// versions names the library, what it is built on, and the modules that the
// cells import. A module that is a folder goes by a hash of the packages used.
func (w *Watch) versions(packages []*inputs.Package, imports []string) []string {
	editable := map[string][]*inputs.Package{}
	for _, p := range packages {
		if p.Editable() {
			editable[p.Module.Path] = append(editable[p.Module.Path], p)
		}
	}
	var versions []string
	for _, path := range slices.Sorted(maps.Keys(w.modules)) {
		version := w.modules[path]
		if editable[path] != nil {
			version = "sources " + inputs.HashPackages(editable[path])[:12]
		}
		imported := slices.ContainsFunc(imports, func(p string) bool { return inputs.Under(p, path) })
		switch {
		case path == inputs.Library:
			versions = slices.Insert(versions, 0, "rml "+version)
		case foundations[path] != "":
			versions = append(versions, foundations[path]+" "+version)
		case path != gonb && (imported || editable[path] != nil):
			versions = append(versions, path+" "+version)
		}
	}
	return versions
}
