package fingerprint

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// mainPackage is the parsed files of package main.
type mainPackage struct {
	fset    *token.FileSet
	files   map[*token.File]mainFile
	top     map[string][]ast.Node // declarations by name, with methods as Type.method
	methods map[string][]string   // Type.method, by type
}

type mainFile struct {
	*ast.File
	content []byte
}

func parseMain(dir string, began time.Time) (*mainPackage, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	m := &mainPackage{token.NewFileSet(), map[*token.File]mainFile{}, map[string][]ast.Node{}, map[string][]string{}}
	for _, entry := range entries {
		name := filepath.Join(dir, entry.Name())
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			continue
		}
		content, err := readCompiled(name, began)
		if err != nil {
			return nil, err
		}
		file, err := parser.ParseFile(m.fset, name, content, 0)
		if err != nil {
			return nil, err
		}
		m.files[m.fset.File(file.Pos())] = mainFile{file, content}
		for _, decl := range file.Decls {
			m.index(decl)
		}
	}
	return m, nil
}

func (m *mainPackage) index(decl ast.Decl) {
	add := func(name string, n ast.Node) { m.top[name] = append(m.top[name], n) }
	switch d := decl.(type) {
	case *ast.FuncDecl:
		name := d.Name.Name
		if d.Recv != nil {
			receiver := firstName(d.Recv.List[0].Type)
			name = receiver + "." + name
			m.methods[receiver] = append(m.methods[receiver], name)
		}
		add(name, d)
	case *ast.GenDecl:
		for _, spec := range d.Specs {
			switch s := spec.(type) {
			case *ast.TypeSpec:
				add(s.Name.Name, s)
				if s.Assign.IsValid() { // an alias may declare methods for its target
					target := firstName(s.Type)
					m.methods[target] = append(m.methods[target], s.Name.Name)
				}
			case *ast.ValueSpec:
				for _, id := range s.Names {
					add(id.Name, d)
				}
			}
		}
	}
	delete(m.top, "_")
}

// firstName returns T from *T or T[K].
func firstName(e ast.Expr) string {
	for n := range ast.Preorder(e) {
		if id, ok := n.(*ast.Ident); ok {
			return id.Name
		}
	}
	return ""
}

func (m *mainPackage) allImports() (paths []string) {
	for _, file := range m.files {
		for _, spec := range file.Imports {
			paths = append(paths, importPath(spec))
		}
	}
	return paths
}

func importPath(spec *ast.ImportSpec) string {
	p, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
	return p
}

// A reach hashes declarations, and those that they use in turn. It goes by syntax
// alone, and where that leaves a doubt it takes more code.
type reach struct {
	*mainPackage
	h        io.Writer
	added    map[ast.Node]bool
	packages map[string]bool // import paths
	err      error
}

func (m *mainPackage) reach(h io.Writer, packages map[string]bool) *reach {
	return &reach{mainPackage: m, h: h, added: map[ast.Node]bool{}, packages: packages}
}

func (r *reach) fail(err error) { r.err = cmp.Or(r.err, err) }

// declared adds a top-level name and, for a type, all its methods.
func (r *reach) declared(name string) {
	nodes := r.top[name]
	if len(nodes) > 1 { // not every file here was compiled
		r.fail(errDoubt)
	}
	if len(nodes) != 1 || r.added[nodes[0]] {
		return
	}
	if d, ok := nodes[0].(*ast.GenDecl); ok && d.Tok == token.VAR {
		r.variable(name)
		return
	}
	r.add(nodes[0])
	for _, method := range slices.Sorted(slices.Values(r.methods[name])) {
		r.declared(method)
	}
}

func (r *reach) variable(name string) {
	r.fail(fmt.Errorf("its code uses the variable %s, whose value cannot be seen; make that a constant, or a field", name))
}

// function adds a declared function, or the literals that start on its line.
func (r *reach) function(f function) {
	name := strings.NewReplacer("(*", "", ")", "").Replace(strings.TrimPrefix(f.name, "main."))
	if r.top[name] != nil {
		fmt.Fprintf(r.h, "%q\n", name)
		r.declared(name)
		return
	}
	var literals []ast.Node
	for lines, file := range r.files {
		for n := range ast.Preorder(file.File) {
			if _, ok := n.(*ast.FuncLit); ok && filepath.Base(lines.Name()) == filepath.Base(f.file) && lines.Line(n.Pos()) == f.line {
				literals = append(literals, n)
			}
		}
	}
	switch {
	case literals == nil:
		r.fail(errDoubt)
	case len(literals) > 1: // the number in its name tells them apart
		fmt.Fprintf(r.h, "%q\n", name)
	}
	for _, literal := range literals {
		r.text(literal) // even if it was added, to say which this function is
		r.add(literal)
	}
}

func (r *reach) add(root ast.Node) {
	if r.added[root] {
		return
	}
	r.added[root] = true
	r.text(root)
	file := r.files[r.fset.File(root.Pos())]
	r.imports(file, ".")
	notUses := map[*ast.Ident]bool{}
	for n := range ast.Preorder(root) {
		switch n := n.(type) {
		case *ast.FuncDecl:
			notUses[n.Name] = true
		case *ast.SelectorExpr:
			notUses[n.Sel] = true
			if id, ok := n.X.(*ast.Ident); ok && id.Obj == nil && r.top[id.Name] == nil {
				r.imports(file, id.Name)
			}
		case *ast.Ident:
			if !notUses[n] {
				r.use(n, root, file)
			}
		}
	}
}

// use adds what a name in root refers to.
func (r *reach) use(id *ast.Ident, root ast.Node, file mainFile) {
	switch obj := id.Obj; {
	case obj == nil || file.Scope.Lookup(id.Name) == obj:
		r.declared(id.Name)
	case root.Pos() <= obj.Pos() && obj.Pos() < root.End():
	case obj.Kind == ast.Var:
		r.variable(id.Name)
	default: // a constant or type of the function around a literal
		for n := range ast.Preorder(file.File) {
			if d, ok := n.(*ast.GenDecl); ok && d.Pos() <= obj.Pos() && obj.Pos() < d.End() {
				r.add(d)
			}
		}
	}
}

// imports adds the packages that a file knows by this name. If it can tell of
// none, as when a package's name is not the end of its path, it adds them all.
func (r *reach) imports(file mainFile, name string) {
	specs := slices.DeleteFunc(slices.Clone(file.Imports), func(spec *ast.ImportSpec) bool {
		if spec.Name != nil {
			return spec.Name.Name != name
		}
		p := importPath(spec)
		return path.Base(p) != name && !strings.Contains("/"+p, "/"+name+"/v")
	})
	if len(specs) == 0 && name != "." {
		specs = file.Imports
	}
	for _, spec := range specs {
		fmt.Fprintf(r.h, "import %s %s\n", name, spec.Path.Value)
		r.packages[importPath(spec)] = true
	}
}

// text hashes the tokens of n, which leaves out comments and spacing.
func (r *reach) text(n ast.Node) {
	lines := r.fset.File(n.Pos())
	text := r.files[lines].content[lines.Offset(n.Pos()):lines.Offset(n.End())]
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, 0)
	for tok, word := token.ILLEGAL, ""; tok != token.EOF; {
		_, tok, word = s.Scan()
		fmt.Fprintf(r.h, "%d %q\n", tok, word)
	}
}
