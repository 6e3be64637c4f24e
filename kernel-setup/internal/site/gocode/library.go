package gocode

import (
	"errors"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
)

// A Place is a line of one of a package's files.
type Place struct {
	Name string // That of the file, from the top of its module.
	Path string // Where the file lies.
	Line int
}

// A Library knows the packages of a module, and of the local copies of others that
// it uses. It reads each when it is first needed, and reads no other package, so it
// needs no go command. What depends on another's types stays unknown.
type Library struct {
	modules  []book.Module // The main one first.
	files    *token.FileSet
	names    map[string]string   // Of the files that were read, by path.
	packages map[string]loaded   // By folder on the disk.
	byName   map[string][]string // The import paths that a cell may leave out; nil until needed.
}

type loaded struct {
	*types.Package
	err error
}

// NewLibrary returns the library of the module in root.
func NewLibrary(root string) *Library {
	return &Library{
		modules: book.Modules(root), files: token.NewFileSet(),
		names: map[string]string{}, packages: map[string]loaded{},
	}
}

// Find returns where a package declares a name, or a method or field written as
// Type.Name. The package is in dir, which its module calls folder.
func (l *Library) Find(folder, dir, name string) (at Place, found bool, err error) {
	p, err := l.load(folder, dir)
	if err != nil {
		return at, false, err
	}
	names := strings.Split(name, ".")
	object := p.Scope().Lookup(names[0])
	for _, member := range names[1:] {
		if object != nil {
			object, _, _ = types.LookupFieldOrMethod(object.Type(), true, p, member)
		}
	}
	at, found = l.place(object)
	return at, found, nil
}

// place returns where an object is declared, if that is in one of the library's files.
func (l *Library) place(object types.Object) (at Place, found bool) {
	if object == nil {
		return at, false
	}
	position := l.files.PositionFor(object.Pos(), false)
	name, found := l.names[position.Filename]
	return Place{name, position.Filename, position.Line}, found
}

// Import returns one of the library's packages. It makes the library a [types.Importer].
func (l *Library) Import(importPath string) (*types.Package, error) {
	for _, m := range l.modules {
		if folder, ok := strings.CutPrefix(importPath+"/", m.Path+"/"); ok {
			if p, err := l.load(path.Clean(folder), filepath.Join(m.Dir, folder)); err == nil {
				return p, nil
			}
		}
	}
	return nil, errors.New("the package is not at hand")
}

func (l *Library) load(folder, dir string) (*types.Package, error) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, err
	}
	p, known := l.packages[dir]
	if !known {
		l.packages[dir] = loaded{err: errors.New("the package imports itself")}
		var files []*ast.File
		files, p.err = l.parse(folder, dir)
		if p.err == nil {
			p.Package = l.check(dir, files, nil)
		}
		l.packages[dir] = p
	}
	return p.Package, p.err
}

// platform decides between files that declare the same name, alike on any machine.
var platform = build.Context{GOOS: "linux", GOARCH: "amd64", Compiler: "gc", ReleaseTags: build.Default.ReleaseTags}

// parse reads a package without its tests. The platform's files come first.
func (l *Library) parse(folder, dir string) ([]*ast.File, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var preferred, others []*ast.File
	for _, e := range entries {
		name := e.Name()
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") || name[0] == '.' {
			continue
		}
		file, err := parser.ParseFile(l.files, filepath.Join(dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		l.names[filepath.Join(dir, name)] = path.Join(folder, name)
		if match, err := platform.MatchFile(dir, name); err == nil && match {
			preferred = append(preferred, file)
		} else {
			others = append(others, file)
		}
	}
	return slices.Concat(preferred, others), nil
}

// check works out the types in some files, as far as it can. Of two declarations of
// a name, the first counts. It looks into functions only if there is an info to fill.
func (l *Library) check(id string, files []*ast.File, info *types.Info) *types.Package {
	config := types.Config{Importer: l, IgnoreFuncBodies: info == nil, FakeImportC: true, Error: func(error) {}}
	p, _ := config.Check(id, l.files, files, info) // Every use of another library is an error here.
	return p
}
