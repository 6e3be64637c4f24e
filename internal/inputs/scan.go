package inputs

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rml-notebooks/robustml/internal/trail"
)

// Scan returns what the code at root, a node of file, takes from outside the program.
// It goes by the names that the code mentions, whether or not they are ever run. Info
// gives the values of constants, and may be incomplete.
func (g Graph) Scan(file *ast.File, root ast.Node, info *types.Info) (notes []trail.Note) {
	s := scanner{imports: map[string]string{}, info: info}
	for _, spec := range file.Imports {
		importPath := ImportPath(spec)
		name := g.name(importPath)
		if spec.Name != nil {
			name = spec.Name.Name
		}
		s.imports[name] = importPath
		if name == "." && g.kindOf(importPath, "") != pure { // Its uses cannot be told from other names.
			notes = append(notes, trail.Note{Kind: Ambient, Value: importPath})
		}
	}
	ast.PreorderStack(root, nil, func(n ast.Node, parents []ast.Node) bool {
		importPath, name := s.member(n)
		if name == "ParseFiles" || name == "ParseGlob" { // Functions and methods of templates.
			notes = append(notes, trail.Note{Kind: Unnamed, Value: name})
		}
		if importPath == "" {
			return true
		}
		kind := g.kindOf(importPath, name)
		call, _ := above(parents, 1).(*ast.CallExpr)
		if name == "OpenFile" && call != nil && strings.Contains(types.ExprString(call), "os.O_WRONLY") {
			kind = trail.Wrote
		}
		argument, named := s.firstArgument(n, parents)
		switch {
		case named && (kind == trail.Read || kind == trail.Wrote || kind == trail.Variable):
			notes = append(notes, trail.Note{Kind: kind, Value: argument})
		case !strings.HasPrefix(importPath, "gonum.org/v1/gonum/stat/") || !isRepeatable(n, parents):
			notes = append(notes, unnamed(kind, types.ExprString(n.(ast.Expr)))...)
		}
		return true
	})
	return notes
}

// ScanName returns what a function or type that is handed over as a value may take from
// outside the program.
func (g Graph) ScanName(importPath, name string) []trail.Note {
	return unnamed(g.kindOf(importPath, name), path.Base(importPath)+"."+name)
}

// unnamed returns the note, if any, for a use of a name whose arguments are not known.
func unnamed(kind trail.Kind, name string) []trail.Note {
	switch kind {
	case pure, trail.Wrote: // What is written does not change the result.
		return nil
	case zone, cores, here:
		return []trail.Note{{Kind: trail.Variable, Value: string(kind)}}
	case trail.Read:
		kind = Unnamed
	case trail.Variable:
		kind = Ambient
	}
	return []trail.Note{{Kind: kind, Value: name}}
}

// ImportPath returns the path that is imported.
func ImportPath(spec *ast.ImportSpec) string {
	importPath, _ := strconv.Unquote(spec.Path.Value) // The parser has checked it.
	return importPath
}

func (g Graph) name(importPath string) string {
	if g[importPath] == nil || g[importPath].Name == "" {
		return path.Base(importPath)
	}
	return g[importPath].Name
}

type scanner struct {
	imports map[string]string // Paths by name. A local name that hides one only adds doubt.
	info    *types.Info
}

// member returns the name that n selects, if any, and the package that it is from, if any.
func (s scanner) member(n ast.Node) (importPath, name string) {
	selector, ok := n.(*ast.SelectorExpr)
	if !ok {
		return "", ""
	}
	if id, ok := selector.X.(*ast.Ident); ok {
		importPath = s.imports[id.Name]
	}
	return importPath, selector.Sel.Name
}

// firstArgument returns the constant string with which a function is called, if it is.
func (s scanner) firstArgument(function ast.Node, parents []ast.Node) (string, bool) {
	call, ok := above(parents, 1).(*ast.CallExpr)
	if !ok || call.Fun != function || len(call.Args) == 0 {
		return "", false
	}
	return s.constant(call.Args[0])
}

// constant returns the value of a constant string, or of filepath.Join of such.
func (s scanner) constant(e ast.Expr) (string, bool) {
	value := s.info.Types[e].Value
	if value != nil && value.Kind() == constant.String {
		return constant.StringVal(value), true
	}
	call, ok := e.(*ast.CallExpr)
	if !ok {
		return "", false
	}
	importPath, name := s.member(call.Fun)
	known := importPath == "path/filepath" && name == "Join"
	var parts []string
	for _, argument := range call.Args {
		part, ok := s.constant(argument)
		known = known && ok
		parts = append(parts, part)
	}
	return filepath.Join(parts...), known
}

// above returns the node that many levels up, or nil.
func above(parents []ast.Node, levels int) ast.Node {
	if levels > len(parents) {
		return nil
	}
	return parents[len(parents)-levels]
}

// isRepeatable reports whether a distribution is given a source, as in
// distuv.Normal{Src: src} and distuv.NewCategorical(w, src), or is not drawn from, as in
// distuv.UnitNormal.CDF(x).
func isRepeatable(name ast.Node, parents []ast.Node) bool {
	user := above(parents, 1)
	if call, ok := user.(*ast.CallExpr); ok && call.Fun == name && call.Args != nil {
		return types.ExprString(call.Args[len(call.Args)-1]) != "nil"
	}
	if literal, ok := user.(*ast.CompositeLit); ok {
		if slices.ContainsFunc(literal.Elts, setsSource) {
			return true
		}
		user = above(parents, 2)
	}
	selector, ok := user.(*ast.SelectorExpr)
	return ok && selector.Sel.Name != "Rand" && selector.Sel.Name != "Sample"
}

func setsSource(element ast.Expr) bool {
	pair, ok := element.(*ast.KeyValueExpr)
	return ok && types.ExprString(pair.Key) == "Src" && types.ExprString(pair.Value) != "nil"
}

// ScanFiles scans the whole of a package's files. It needs no imported package compiled.
func (g Graph) ScanFiles(fset *token.FileSet, files ...*ast.File) (notes []trail.Note) {
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	config := types.Config{Importer: blankImporter(g), Error: func(error) {}}
	_, _ = config.Check("", fset, files, info) // A constant that it cannot work out only adds doubt.
	for _, file := range files {
		notes = append(notes, g.Scan(file, file, info)...)
	}
	return notes
}

// A blankImporter makes packages that declare only nb.File, the type of paths in parameters.
type blankImporter Graph

func (b blankImporter) Import(importPath string) (*types.Package, error) {
	p := types.NewPackage(importPath, Graph(b).name(importPath))
	if p.Name() == "nb" {
		p.Scope().Insert(types.NewTypeName(token.NoPos, p, "File", types.Typ[types.String]))
	}
	p.MarkComplete()
	return p, nil
}

// ScanPackages scans those of the given packages and their imports that are not
// trusted. It returns their notes, and why there may be more.
func (g Graph) ScanPackages(imports []string) (notes []trail.Note, untracked []string) {
	for _, p := range g.reach(imports, func(p *Package) bool { return p.Standard || Trusted(p.ImportPath) }) {
		if p.Error != nil || p.Module == nil {
			return nil, []string{fmt.Sprintf("it imports %s, which go.mod does not provide", p.ImportPath)}
		}
		fset := token.NewFileSet()
		files, err := Parse(fset, p.Dir, slices.Concat(p.GoFiles, p.CgoFiles))
		if err != nil {
			return nil, []string{fmt.Sprintf("package %s cannot be read", p.ImportPath)}
		}
		found := g.ScanFiles(fset, files...)
		first := slices.IndexFunc(found, func(n trail.Note) bool { return Untracked(n) != "" })
		if first >= 0 {
			untracked = append(untracked, fmt.Sprintf("package %s %s", p.ImportPath, Untracked(found[first])))
		}
		notes = append(notes, found...)
	}
	return notes, untracked
}

// Parse reads some Go files in a folder.
func Parse(fset *token.FileSet, dir string, names []string) (files []*ast.File, err error) {
	for _, name := range names {
		file, err := parser.ParseFile(fset, filepath.Join(dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}
