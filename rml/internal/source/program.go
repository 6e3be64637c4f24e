// Package source finds the code that a function in package main depends on.
//
// It works on syntax alone. A type checker would have to load every imported
// package, and would add to the linking of every cell. Where syntax leaves a
// doubt, the answer errs towards more code.
package source

import (
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"iter"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// An object is a declared name. The parser resolves all names except the keys of
// composite literals, which references deals with.
type object = ast.Object //nolint:staticcheck // the alternative is go/types; see the package comment

// A Program is the parsed files of one package.
type Program struct {
	fset     *token.FileSet
	files    []*ast.File
	content  map[*token.File][]byte
	top      map[string]*object
	twice    map[string]bool            // the names that are declared, or whose methods are, in more than one file
	methods  map[string][]*ast.FuncDecl // by the name of the receiver's type
	imports  map[string][]string        // paths, by the name that the code is likely to use
	blocks   map[*ast.ValueSpec]*ast.GenDecl
	assigned map[*object]bool  // variables that may change after their declaration
	settings map[string]string // other packages' variables that are assigned to: import path by expression
}

// Parse reads the files of a package.
func Parse(paths ...string) (*Program, error) {
	p := &Program{
		fset:     token.NewFileSet(),
		content:  map[*token.File][]byte{},
		top:      map[string]*object{},
		twice:    map[string]bool{},
		methods:  map[string][]*ast.FuncDecl{},
		imports:  map[string][]string{},
		blocks:   map[*ast.ValueSpec]*ast.GenDecl{},
		assigned: map[*object]bool{},
		settings: map[string]string{},
	}
	for _, name := range paths {
		content, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		file, err := parser.ParseFile(p.fset, name, content, 0)
		if err != nil {
			return nil, err
		}
		p.files = append(p.files, file)
		p.content[p.fset.File(file.Pos())] = content
		for name, obj := range file.Scope.Objects {
			p.twice[name], p.top[name] = p.top[name] != nil, obj
		}
		for _, spec := range file.Imports {
			name, importPath := importName(spec)
			p.imports[name] = append(p.imports[name], importPath)
		}
	}
	for n := range p.nodes() {
		p.index(n)
	}
	for _, methods := range p.methods {
		slices.SortFunc(methods, func(a, b *ast.FuncDecl) int { return strings.Compare(a.Name.Name, b.Name.Name) })
	}
	return p, nil
}

// Imports returns the paths that the files import, in order.
func (p *Program) Imports() []string {
	return slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(p.imports))...)))
}

func (p *Program) hasMethod(typeName, method string) bool {
	return slices.ContainsFunc(p.methods[typeName], func(m *ast.FuncDecl) bool { return m.Name.Name == method })
}

// literalsAt returns the function literals that start on the given line.
func (p *Program) literalsAt(file string, line int) (found []*ast.FuncLit) {
	for n := range p.nodes() {
		if lit, ok := n.(*ast.FuncLit); ok && p.at(lit.Pos(), file, line) {
			found = append(found, lit)
		}
	}
	return found
}

func (p *Program) nodes() iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) {
		for _, file := range p.files {
			for n := range ast.Preorder(file) {
				if !yield(n) {
					return
				}
			}
		}
	}
}

var versionSuffix = regexp.MustCompile(`[/.]v\d+$`)

func importName(spec *ast.ImportSpec) (name, importPath string) {
	importPath, _ = strconv.Unquote(spec.Path.Value) // the parser has checked it
	if spec.Name != nil {
		return spec.Name.Name, importPath
	}
	return path.Base(versionSuffix.ReplaceAllString(importPath, "")), importPath
}

func (p *Program) index(n ast.Node) {
	switch n := n.(type) {
	case *ast.FuncDecl:
		if n.Recv != nil {
			name := p.receiver(n)
			p.twice[name] = p.twice[name] || p.hasMethod(name, n.Name.Name)
			p.methods[name] = append(p.methods[name], n)
		}
	case *ast.GenDecl:
		for _, spec := range n.Specs {
			if spec, ok := spec.(*ast.ValueSpec); ok {
				p.blocks[spec] = n
			}
		}
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			p.assign(n.X, n)
		}
	}
	for _, target := range targets(n) {
		p.assign(target, n)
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

// receiver returns the name of the type that a method belongs to, through any aliases.
func (p *Program) receiver(method *ast.FuncDecl) string {
	id, _ := base(method.Recv.List[0].Type)
	for id != nil && p.top[id.Name] != nil {
		spec, ok := p.top[id.Name].Decl.(*ast.TypeSpec)
		if !ok || !spec.Assign.IsValid() {
			return id.Name
		}
		id, _ = base(spec.Type)
	}
	return ""
}

func (p *Program) assign(target ast.Expr, by ast.Node) {
	id, member := base(target)
	if id == nil {
		return
	}
	if obj := p.resolve(id); obj != nil {
		p.assigned[obj] = p.assigned[obj] || obj.Decl != by
	} else if paths := p.imports[id.Name]; paths != nil && member != "" {
		p.settings[id.Name+"."+member] = paths[0]
	}
}

// base returns the name that an expression such as *a.b[i].c starts from, and
// the first member selected from it.
func base(e ast.Expr) (id *ast.Ident, member string) {
	for {
		switch x := e.(type) {
		case *ast.Ident:
			return x, member
		case *ast.SelectorExpr:
			e, member = x.X, x.Sel.Name
		case *ast.ParenExpr:
			e = x.X
		case *ast.StarExpr:
			e = x.X
		case *ast.IndexExpr:
			e = x.X
		case *ast.IndexListExpr:
			e = x.X
		default:
			return nil, ""
		}
	}
}

// resolve returns the declaration of id, or nil for an import or a built-in name.
func (p *Program) resolve(id *ast.Ident) *object {
	if id.Obj != nil {
		return id.Obj
	}
	return p.top[id.Name]
}

// imported returns e as "import/path.Name" if it names a member of a package.
func (p *Program) imported(e ast.Expr) string {
	if s, ok := ast.Unparen(e).(*ast.SelectorExpr); ok {
		if id, ok := s.X.(*ast.Ident); ok && p.resolve(id) == nil && p.imports[id.Name] != nil {
			return p.imports[id.Name][0] + "." + s.Sel.Name
		}
	}
	return ""
}

// tokens returns the text of n without its comments and layout.
func (p *Program) tokens(n ast.Node) string {
	file := p.fset.File(n.Pos())
	text := p.content[file][file.Offset(n.Pos()):file.Offset(n.End())]
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, 0)
	var words []string
	for {
		_, tok, word := s.Scan()
		closes := tok == token.RPAREN || tok == token.RBRACE || tok == token.RBRACK || tok == token.EOF
		if last := len(words) - 1; closes && last >= 0 && (words[last] == "," || words[last] == ";") {
			words = words[:last] // it is there because of a line break
		}
		if tok == token.EOF {
			return strings.Join(words, " ")
		}
		if !tok.IsLiteral() {
			word = tok.String()
		}
		words = append(words, word)
	}
}

// at reports whether pos is on the given line of the file with the given base name.
func (p *Program) at(pos token.Pos, file string, line int) bool {
	position := p.fset.PositionFor(pos, false)
	return position.Line == line && path.Base(position.Filename) == path.Base(file)
}

// inGeneric reports whether n is inside a function with type parameters.
func (p *Program) inGeneric(n ast.Node) bool {
	for outer := range p.nodes() {
		if f, ok := outer.(*ast.FuncDecl); ok && contains(f, n.Pos()) {
			return f.Type.TypeParams != nil || f.Recv != nil && strings.Contains(p.tokens(f.Recv), "[")
		}
	}
	return false
}

func contains(n ast.Node, pos token.Pos) bool { return n.Pos() <= pos && pos < n.End() }
