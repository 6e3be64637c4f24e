package gocode

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/tools/ownimports/resolve"
)

// A Use is a name in a cell's code that the library declares.
type Use struct {
	Start, End int // Its bytes in the code.
	Place
}

// Uses returns those of each of a notebook's cells, in order. Unsure has the code of
// cells that may or may not have declared their names, so nothing is made of those.
func (l *Library) Uses(cells, unsure []string) [][]Use {
	m := memory{Library: l, imports: map[string]*ast.ImportSpec{}}
	var masks []ast.Decl
	for _, code := range unsure {
		if c, err := notebook.ParseGo(l.files, code); err == nil {
			m.takeImports(c.File)
			for _, name := range notebook.Declared(c.Decls) {
				masks = append(masks, mask(name.Name))
			}
		}
	}
	all := make([][]Use, len(cells))
	for i, code := range cells {
		m.obey(code)
		if c, err := notebook.ParseGo(l.files, code); err == nil {
			m.takeImports(c.File)
			all[i] = m.uses(c, masks)
			m.takeDeclarations(c.File)
		}
	}
	return all
}

// mask declares a name with no type.
func mask(name string) ast.Decl {
	spec := &ast.ValueSpec{Names: []*ast.Ident{ast.NewIdent(name)}, Type: &ast.BadExpr{}}
	return &ast.GenDecl{Tok: token.VAR, Specs: []ast.Spec{spec}}
}

// A memory is what the kernel keeps from the cells so far.
type memory struct {
	*Library
	imports      map[string]*ast.ImportSpec // By name; nil for a package that is not at hand.
	declarations []ast.Decl                 // The latest first, as that is the one that counts.
	symbols      []map[string][]string      // What each cell's declarations ask of packages.
}

var (
	reset  = regexp.MustCompile(`(?m)^(//gonb:)?%reset[ \t]*$`)
	remove = regexp.MustCompile(`(?m)^(?://gonb:)?%(?:rm|remove)[ \t](.*)`)
)

// obey forgets what a cell's magics tell the kernel to forget.
func (m *memory) obey(code string) {
	if reset.MatchString(code) {
		*m = memory{Library: m.Library, imports: map[string]*ast.ImportSpec{}}
	}
	for _, command := range remove.FindAllStringSubmatch(code, -1) {
		gone := strings.Fields(command[1])
		maps.DeleteFunc(m.imports, func(name string, _ *ast.ImportSpec) bool { return slices.Contains(gone, name) })
		for _, name := range notebook.Declared(m.declarations) {
			if slices.Contains(gone, name.Name) {
				name.Name = "_"
			}
		}
	}
}

func (m *memory) takeImports(file *ast.File) {
	for _, spec := range file.Imports {
		names, atHand := m.importedAs(spec)
		for _, name := range names {
			m.imports[name] = nil
			if atHand {
				m.imports[name] = spec
			}
		}
	}
}

// takeDeclarations keeps a cell's declarations, without the bodies of its functions.
func (m *memory) takeDeclarations(file *ast.File) {
	kept := slices.DeleteFunc(withoutImports(file), func(d ast.Decl) bool {
		f, ok := d.(*ast.FuncDecl)
		return ok && f.Recv == nil && f.Name.Name == "main"
	})
	for _, d := range kept {
		m.symbols = append(m.symbols, resolve.Qualified(d))
		if f, ok := d.(*ast.FuncDecl); ok {
			f.Body = nil
		}
	}
	m.declarations = slices.Concat(kept, m.declarations)
}

func withoutImports(file *ast.File) []ast.Decl {
	return slices.DeleteFunc(slices.Clone(file.Decls), func(d ast.Decl) bool {
		g, ok := d.(*ast.GenDecl)
		return ok && g.Tok == token.IMPORT
	})
}

// uses checks a cell in the program that the kernel would build for it.
func (m *memory) uses(c *notebook.Program, masks []ast.Decl) (uses []Use) {
	program := *c.File
	declarations := slices.Concat(masks, withoutImports(c.File), m.declarations)
	program.Decls = slices.Insert(declarations, 0, m.importsFor(c, declarations))
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}, Selections: map[*ast.SelectorExpr]*types.Selection{}}
	m.check("main", []*ast.File{&program}, info)
	for selector, selection := range info.Selections {
		if len(selection.Index()) > 2 { // An embedded type that is not at hand may have the name less deep.
			delete(info.Uses, selector.Sel)
		}
	}
	for name, object := range info.Uses {
		if at, ok := m.place(object); ok && c.FileStart <= name.Pos() && name.End() <= c.FileEnd {
			start := c.Offset(name.Pos())
			uses = append(uses, Use{start, start + len(name.Name), at})
		}
	}
	slices.SortFunc(uses, func(a, b Use) int { return cmp.Compare(a.Start, b.Start) })
	return uses
}

// importsFor returns the imports from the library, written or implied, of a cell's program.
func (m *memory) importsFor(c *notebook.Program, declarations []ast.Decl) ast.Decl {
	own, all := resolve.Qualified(c.File), resolve.Qualified(c.File)
	for _, symbols := range m.symbols {
		for name := range symbols {
			all[name] = append(all[name], symbols[name]...)
		}
	}
	imports := maps.Clone(m.imports)
	for _, name := range notebook.Declared(declarations) {
		imports[name.Name] = nil
	}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if _, taken := imports[name]; taken {
			continue
		}
		// Some of the earlier code may have been replaced, so the choice must not hang on it.
		if path := m.implied(name, all[name]); path != "" && (own[name] == nil || path == m.implied(name, own[name])) {
			imports[name] = &ast.ImportSpec{Path: &ast.BasicLit{Kind: token.STRING, Value: strconv.Quote(path)}}
		}
	}
	d := &ast.GenDecl{Tok: token.IMPORT}
	for _, name := range slices.Sorted(maps.Keys(imports)) {
		if spec := imports[name]; spec != nil {
			d.Specs = append(d.Specs, spec)
		}
	}
	return d
}
