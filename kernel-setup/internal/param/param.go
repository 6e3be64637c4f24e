// Package param reads and sets a notebook's parameters: the constants of a cell
// tagged "parameters". Setting one rewrites its literal, so the notebook that
// runs is plain Go and repeats the run by itself.
package param

import (
	"fmt"
	"go/ast"
	"go/format"
	"go/token"
	"go/types"
	"slices"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
)

// Tag marks a cell that declares parameters.
const Tag = "parameters"

// fileType is the type of a parameter that holds a path.
const fileType = "nb.File"

// A Param is a constant whose value is one literal.
type Param struct {
	Name    string
	Type    string // A basic type, or nb.File.
	Literal string // As it stands in the cell.

	cell       *notebook.Cell
	start, end int // The literal's place in the cell's text.
}

// IsFile reports whether the parameter holds a path.
func (p Param) IsFile() bool { return p.Type == fileType }

// Read returns a notebook's parameters, in order.
func Read(nb *notebook.Notebook) ([]Param, error) {
	var params []Param
	for i, cell := range nb.Cells {
		tags, err := cell.Tags()
		if err != nil {
			return nil, fmt.Errorf("cell %d: %w", i+1, err)
		}
		if !cell.Executes() || !slices.Contains(tags, Tag) {
			continue
		}
		program, err := notebook.ParseGo(token.NewFileSet(), cell.Text())
		if err != nil {
			return nil, fmt.Errorf("cell %d is tagged %q, but is not valid Go: %w", i+1, Tag, err)
		}
		for _, decl := range program.Decls {
			if decl, ok := decl.(*ast.GenDecl); ok {
				params = append(params, declared(cell, program, decl)...)
			}
		}
	}
	return params, nil
}

// declared returns the parameters in one of a cell's declarations.
func declared(cell *notebook.Cell, program *notebook.Program, decl *ast.GenDecl) (params []Param) {
	for _, spec := range decl.Specs {
		spec, ok := spec.(*ast.ValueSpec)
		if !ok || len(spec.Names) != len(spec.Values) {
			continue
		}
		for i, value := range spec.Values {
			explicit := spec.Type
			call, ok := value.(*ast.CallExpr)
			if ok && len(call.Args) == 1 && explicit == nil { // As in nb.File("x").
				explicit, value = call.Fun, call.Args[0]
			}
			kind := literalType(value)
			if kind != "" && explicit != nil {
				kind = types.ExprString(explicit)
			}
			if _, ok := kinds[kind]; ok {
				start, end := program.Offset(value.Pos()), program.Offset(value.End())
				params = append(params, Param{spec.Names[i].Name, kind, cell.Text()[start:end], cell, start, end})
			}
		}
	}
	return params
}

// literalType returns the default type of a literal, or "" for any other expression.
func literalType(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.BasicLit:
		return map[token.Token]string{token.INT: "int", token.FLOAT: "float64", token.STRING: "string"}[e.Kind]
	case *ast.UnaryExpr:
		if e.Op == token.SUB || e.Op == token.ADD {
			return literalType(e.X)
		}
	case *ast.Ident:
		if e.Name == "true" || e.Name == "false" {
			return "bool"
		}
	}
	return ""
}

// Set gives values to those of a notebook's parameters that values names. The
// value of a file goes through path, unless it is empty.
func Set(nb *notebook.Notebook, values Values, path func(string) string) error {
	params, err := Read(nb)
	if err != nil {
		return err
	}
	changed := map[*notebook.Cell]bool{}
	for _, p := range slices.Backward(params) { // So that the earlier places stay right.
		value, ok := values[p.Name]
		if !ok {
			continue
		}
		if cell := redeclaration(nb, p); cell > 0 {
			return fmt.Errorf("cell %d declares %s again, which would undo --set: rename it there", cell, p.Name)
		}
		if p.IsFile() && value != "" {
			value = path(value)
		}
		literal, ok := kinds[p.Type].literal(value)
		if !ok {
			return fmt.Errorf("--set %s: %q is not %s (the default is %s)",
				p.Name, value, kinds[p.Type].wants, p.Literal)
		}
		text := p.cell.Text()
		p.cell.Source = text[:p.start] + literal + text[p.end:]
		changed[p.cell] = true
	}
	for cell := range changed {
		if tidy, err := format.Source([]byte(cell.Source)); err == nil { // To line up the comments again.
			cell.Source = string(tidy)
		}
	}
	return nil
}

// redeclaration returns the number of a later cell that replaces p, or 0.
func redeclaration(nb *notebook.Notebook, p Param) int {
	same := func(id *ast.Ident) bool { return id.Name == p.Name }
	for i := slices.Index(nb.Cells, p.cell) + 1; i < len(nb.Cells); i++ {
		program, err := notebook.ParseGo(token.NewFileSet(), nb.Cells[i].Text())
		if err == nil && nb.Cells[i].Executes() && slices.ContainsFunc(notebook.Declared(program.Decls), same) {
			return i + 1
		}
	}
	return 0
}
