package memo

import (
	"context"
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/printer"
	"go/token"
	"go/types"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/internal/inputs"
)

// A unit is a package whose source has been read and type-checked.
type unit struct {
	dir   string
	files []*ast.File
	pkg   *types.Package
	info  *types.Info

	declarations map[types.Object]ast.Node     // Of functions, methods, types and variables.
	literals     map[types.Object]*ast.FuncLit // Those with which variables are declared.
	assigned     map[types.Object]bool         // The variables that are set, or have their address taken.
	changed      map[string]bool               // The qualified names of those that may change after any init function.
}

// list finds the Go files in a folder that the program's build tags select.
func (p *Program) list(dir string) (*build.Package, error) {
	selector := build.Default
	for _, flag := range p.flags("-tags") {
		selector.BuildTags = strings.Split(strings.TrimPrefix(flag, "-tags="), ",")
	}
	pkg, err := selector.ImportDir(dir, 0)
	return pkg, unreadable(err)
}

func unreadable(err error) error {
	if err == nil {
		return nil
	}
	return Doubt(fmt.Sprintf("the program's source cannot be read: %v", err))
}

// open reads the home package from the named files, and finds all that it imports.
func (p *Program) open(dir string, names []string) error {
	p.fset = token.NewFileSet()
	p.units = map[*inputs.Package]*unit{}
	p.hashed = map[*inputs.Package]bool{}
	files, err := inputs.Parse(p.fset, dir, names)
	if err != nil {
		return unreadable(err)
	}
	if err := p.unedited(dir, names); err != nil {
		return err
	}
	var imports []string
	for _, file := range files {
		for _, spec := range file.Imports {
			imports = append(imports, inputs.ImportPath(spec))
		}
	}
	p.graph, err = goIn(dir).Load(context.Background(), imports, append(p.flags("-tags", "-race"), "-export")...)
	if err != nil {
		return unreadable(err)
	}
	p.importer = importer.ForCompiler(p.fset, "gc", func(path string) (io.ReadCloser, error) {
		if p.graph[path] == nil {
			return nil, os.ErrNotExist
		}
		return os.Open(p.graph[path].Export)
	})
	p.home, err = p.check("main", dir, files)
	return err
}

func (p *Program) unedited(dir string, names []string) error {
	for _, name := range names {
		if inputs.ChangedAfter(filepath.Join(dir, name), p.compiled) {
			return errEdited
		}
	}
	return nil
}

// unitOf reads an imported package, once.
func (p *Program) unitOf(pkg *inputs.Package) (*unit, error) {
	if p.units[pkg] != nil {
		return p.units[pkg], nil
	}
	files, err := inputs.Parse(p.fset, pkg.Dir, slices.Concat(pkg.GoFiles, pkg.CgoFiles))
	if pkg.EditedAfter(p.compiled) {
		return nil, errEdited
	}
	if err != nil {
		return nil, unreadable(err)
	}
	p.units[pkg], err = p.check(pkg.ImportPath, pkg.Dir, files)
	return p.units[pkg], err
}

func (p *Program) check(importPath, dir string, files []*ast.File) (*unit, error) {
	u := &unit{
		dir: dir, files: files,
		info: &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{},
			Defs:  map[*ast.Ident]types.Object{},
			Uses:  map[*ast.Ident]types.Object{},
		},
		declarations: map[types.Object]ast.Node{},
		literals:     map[types.Object]*ast.FuncLit{},
		assigned:     map[types.Object]bool{},
		changed:      map[string]bool{},
	}
	config := types.Config{Importer: p.importer}
	var err error
	u.pkg, err = config.Check(importPath, p.fset, files, u.info)
	if err != nil {
		return nil, unreadable(err)
	}
	for n := range u.nodes() {
		u.index(n)
	}
	return u, nil
}

func (u *unit) nodes() iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) {
		for _, file := range u.files {
			for n := range ast.Preorder(file) {
				if !yield(n) {
					return
				}
			}
		}
	}
}

func (u *unit) index(n ast.Node) {
	assigned := targets(n)
	switch n := n.(type) {
	case *ast.FuncDecl:
		u.declarations[u.info.Defs[n.Name]] = n
	case *ast.TypeSpec:
		u.declarations[u.info.Defs[n.Name]] = n
	case *ast.ValueSpec:
		for i, name := range n.Names {
			u.declarations[u.info.Defs[name]] = n
			u.indexLiteral(name, n.Values, i)
		}
	case *ast.AssignStmt:
		for i, name := range n.Lhs {
			u.indexLiteral(name, n.Rhs, i)
		}
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			assigned = []ast.Expr{n.X}
		}
	case *ast.SelectorExpr:
		if mayChangeReceiver(u.info.Uses[n.Sel]) {
			u.indexChange(n.X)
		}
	}
	for _, target := range assigned {
		v := u.variableOf(target)
		if v != nil {
			u.assigned[v] = true
			u.indexChange(target)
		}
	}
}

func (u *unit) indexChange(target ast.Expr) {
	name := qualified(u.variableOf(target))
	if name == "" {
		return
	}
	f := u.enclosing(target)
	if f == nil || f.Name() != "init" || u.pkg.Path() == "main" { // Only its own init is part of a package.
		u.changed[name] = true
	}
}

// mayChangeReceiver reports whether object is a method of a pointer or an interface, and
// not of a package whose types only guard or match.
func mayChangeReceiver(object types.Object) bool {
	method, ok := object.(*types.Func)
	if !ok || method.Signature().Recv() == nil || method.Pkg() == nil {
		return false
	}
	receiver := method.Signature().Recv().Type()
	_, isPointer := receiver.(*types.Pointer)
	harmless := slices.Contains([]string{"sync", "regexp"}, method.Pkg().Path())
	return (isPointer || types.IsInterface(receiver)) && !harmless
}

func (u *unit) indexLiteral(name ast.Expr, values []ast.Expr, i int) {
	id, ok := name.(*ast.Ident)
	if ok && u.info.Defs[id] != nil && i < len(values) {
		u.literals[u.info.Defs[id]], _ = values[i].(*ast.FuncLit)
	}
}

// targets returns what a statement assigns to. Some may be nil.
func targets(n ast.Node) []ast.Expr {
	switch n := n.(type) {
	case *ast.AssignStmt:
		return n.Lhs
	case *ast.IncDecStmt:
		return []ast.Expr{n.X}
	case *ast.RangeStmt:
		return []ast.Expr{n.Key, n.Value}
	}
	return nil
}

// variableOf returns the variable that an expression such as *a.b[i].c starts from.
// It returns nil if there is none, or if the expression declares it.
func (u *unit) variableOf(e ast.Expr) types.Object {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if v, ok := u.info.Uses[e].(*types.Var); ok && !v.IsField() {
			return v
		}
	case *ast.SelectorExpr:
		if v := u.variableOf(e.Sel); v != nil { // It belongs to another package.
			return v
		}
		return u.variableOf(e.X)
	case *ast.StarExpr:
		return u.variableOf(e.X)
	case *ast.IndexExpr:
		return u.variableOf(e.X)
	}
	return nil
}

// A reference is a name with the members selected from it, such as cfg.Tree.Depth.
type reference struct {
	object  types.Object
	members []string
}

// reference returns e as a reference, if it is one.
func (u *unit) reference(e ast.Expr) (reference, bool) {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return reference{object: u.info.Uses[e]}, u.info.Uses[e] != nil
	case *ast.SelectorExpr:
		ref, ok := u.reference(e.X)
		if _, imported := ref.object.(*types.PkgName); imported {
			return u.reference(e.Sel)
		}
		ref.members = append(ref.members, e.Sel.Name)
		return ref, ok
	}
	return reference{}, false
}

// covers reports whether other is ref, or a member of it.
func (ref reference) covers(other reference) bool {
	same := ref.object == other.object || qualified(ref.object) != "" && qualified(ref.object) == qualified(other.object)
	return same && len(ref.members) <= len(other.members) && slices.Equal(ref.members, other.members[:len(ref.members)])
}

// qualified returns a top-level name with its import path, or "" for any other.
func qualified(object types.Object) string {
	if object == nil || object.Pkg() == nil || object.Pkg().Scope().Lookup(object.Name()) != object {
		return ""
	}
	return object.Pkg().Path() + "." + object.Name()
}

func (u *unit) fileOf(n ast.Node) *ast.File {
	return u.files[slices.IndexFunc(u.files, func(f *ast.File) bool { return contains(f, n.Pos()) })]
}

// enclosing returns the declared function that holds n, or nil.
func (u *unit) enclosing(n ast.Node) *types.Func {
	for _, declaration := range u.fileOf(n).Decls {
		if f, ok := declaration.(*ast.FuncDecl); ok && contains(f, n.Pos()) {
			return u.info.Defs[f.Name].(*types.Func)
		}
	}
	return nil
}

// inGeneric reports whether n is inside a function with type parameters.
func (u *unit) inGeneric(n ast.Node) bool {
	f := u.enclosing(n)
	return f != nil && f.Signature().TypeParams().Len()+f.Signature().RecvTypeParams().Len() > 0
}

// line returns the line of pos, or 0 if it is not in the file of the given name.
func (p *Program) line(pos token.Pos, file string) int {
	position := p.fset.PositionFor(pos, false)
	if filepath.Base(position.Filename) != filepath.Base(file) {
		return 0
	}
	return position.Line
}

func contains(n ast.Node, pos token.Pos) bool { return n.Pos() <= pos && pos < n.End() }

// text returns the code at n without its comments and layout.
func text(n ast.Node) string {
	var b strings.Builder
	_ = printer.Fprint(&b, token.NewFileSet(), n) // It prints every node that is passed here.
	return b.String()
}
