package source

import (
	"go/ast"
	"strings"
)

// A reference is a name with the members selected from it, such as cfg.Tree.Depth.
type reference struct {
	obj   *object // nil for an import or a built-in name
	names []string
}

func (r reference) String() string { return strings.Join(r.names, ".") }

// reference returns e as a reference, if it is one.
func (p *Program) reference(e ast.Expr) (reference, bool) {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return reference{p.resolve(e), []string{e.Name}}, true
	case *ast.SelectorExpr:
		r, ok := p.reference(e.X)
		r.names = append(r.names, e.Sel.Name)
		return r, ok
	}
	return reference{}, false
}

// references returns, in order, the uses in root of names declared outside it.
func (p *Program) references(root ast.Node) []reference {
	var found []reference
	skip := map[ast.Node]bool{}
	elided := map[ast.Expr]ast.Expr{} // the types of composite literals that state none
	ast.Inspect(root, func(n ast.Node) bool {
		if skip[n] {
			return false
		}
		switch n := n.(type) {
		case *ast.FuncDecl:
			skip[n.Name] = true
		case *ast.CompositeLit:
			t := n.Type
			if t == nil {
				t = elided[n]
			}
			p.literal(n, p.underlying(t), skip, elided)
		case *ast.Ident, *ast.SelectorExpr:
			r, ok := p.reference(n.(ast.Expr))
			if !ok {
				skip[n.(*ast.SelectorExpr).Sel] = true
				return true
			}
			if r.obj == nil || !contains(root, r.obj.Pos()) {
				found = append(found, r)
			}
			return false
		}
		return true
	})
	return found
}

// literal marks the keys of lit that are known to be field names, and passes
// its element type to the literals inside it. Any other key counts as a use.
func (p *Program) literal(lit *ast.CompositeLit, t ast.Expr, skip map[ast.Node]bool, elided map[ast.Expr]ast.Expr) {
	for _, element := range lit.Elts {
		var key ast.Expr
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			key, element = pair.Key, pair.Value
		}
		switch t := t.(type) {
		case *ast.StructType:
			if key != nil {
				skip[key] = true
			}
		case *ast.ArrayType:
			elided[element] = t.Elt
		case *ast.MapType:
			elided[key], elided[element] = t.Key, t.Value
		}
	}
}

// underlying follows the type t, and pointers to it, through the program's own declarations.
func (p *Program) underlying(t ast.Expr) ast.Expr {
	for range 100 { // a bound, because type P *P is legal
		id, member := base(t)
		if id == nil || member != "" || p.resolve(id) == nil {
			break
		}
		spec, ok := p.resolve(id).Decl.(*ast.TypeSpec)
		if !ok {
			break
		}
		t = spec.Type
	}
	return t
}

// declared returns the type and the initial value in the declaration of a
// variable. Either may be nil. The first of several results gets their call.
func declared(obj *object) (typ, value ast.Expr) {
	var names []ast.Expr
	var values []ast.Expr
	switch d := obj.Decl.(type) {
	case *ast.Field:
		return d.Type, nil
	case *ast.ValueSpec:
		typ, values = d.Type, d.Values
		for _, name := range d.Names {
			names = append(names, name)
		}
	case *ast.AssignStmt:
		names, values = d.Lhs, d.Rhs
	}
	for i, name := range names {
		if name.Pos() == obj.Pos() && i < len(values) {
			return typ, values[i]
		}
	}
	return typ, nil
}

// isContext reports whether a variable is evidently a [context.Context].
func (p *Program) isContext(obj *object) bool {
	typ, value := declared(obj)
	if typ != nil {
		return p.imported(typ) == "context.Context"
	}
	call, ok := value.(*ast.CallExpr)
	if !ok {
		return false
	}
	switch name := p.imported(call.Fun); name {
	case nbPath + ".Context", rmlPath + ".WithProgress", "context.Background", "context.TODO", "os/signal.NotifyContext":
		return true
	default:
		return strings.HasPrefix(name, "context.With") && name != "context.WithValue"
	}
}

// fixedFunc returns the function literal that a variable holds all its life, or nil.
func (p *Program) fixedFunc(obj *object) *ast.FuncLit {
	typ, value := declared(obj)
	if lit, ok := value.(*ast.FuncLit); ok && typ == nil && !p.assigned[obj] {
		return lit
	}
	return nil
}
