package source

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
)

const (
	rmlPath = "github.com/rml-notebooks/robustml/rml"
	nbPath  = rmlPath + "/nb"
)

// Call starts a [Reach] from the call of nb.Keep on the given line.
func (p *Program) Call(file string, line int) (*Reach, error) {
	var calls []*ast.CallExpr
	for n := range p.nodes() {
		if call, ok := n.(*ast.CallExpr); ok && p.at(call.Lparen, file, line) && p.isKeep(call.Fun) {
			calls = append(calls, call)
		}
	}
	if len(calls) != 1 {
		return nil, errors.New("call it by its name, and at most once on a line")
	}
	call := calls[0]
	if p.inGeneric(call) {
		return nil, errors.New("it cannot see the type arguments of a generic function; call it from an ordinary one")
	}
	r := p.newReach()
	r.found.Packages = append(r.found.Packages, p.imports["_"]...) // they may change what others do
	for _, input := range call.Args[1:] {
		fmt.Fprintf(r.hash, "input %q\n", p.tokens(input))
		if ref, ok := p.reference(p.unwrap(input)); ok {
			r.listed = append(r.listed, ref)
		}
	}
	r.add(call.Args[0])
	return r, nil
}

func (p *Program) isKeep(fun ast.Expr) bool {
	if instance, ok := fun.(*ast.IndexExpr); ok {
		fun = instance.X
	}
	if id, ok := fun.(*ast.Ident); ok {
		return id.Name == "Keep" && p.resolve(id) == nil && slices.Contains(p.imports["."], nbPath)
	}
	return p.imported(fun) == nbPath+".Keep"
}

// unwrap returns x from the inputs &x and nb.File(x), which cover all of x.
func (p *Program) unwrap(input ast.Expr) ast.Expr {
	switch e := input.(type) {
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return e.X
		}
	case *ast.CallExpr:
		if p.imported(e.Fun) == nbPath+".File" {
			return e.Args[0]
		}
	}
	return input
}

// A Closure is a function literal whose code is all there is to it.
type Closure struct {
	program *Program
	lit     *ast.FuncLit
}

// Closure finds the function literal that starts on the given line. It refuses
// one that captures a variable, because a function value hides what it captured.
func (p *Program) Closure(file string, line int) (Closure, error) {
	lits := p.literalsAt(file, line)
	if len(lits) != 1 {
		return Closure{}, errors.New("shares its line with another")
	}
	if p.inGeneric(lits[0]) {
		return Closure{}, errors.New("comes from a generic function")
	}
	for _, ref := range p.references(lits[0]) {
		if ref.obj != nil && ref.obj.Kind == ast.Var && p.top[ref.obj.Name] != ref.obj {
			return Closure{}, fmt.Errorf("captures the variable %s", ref.obj.Name)
		}
	}
	return Closure{p, lits[0]}, nil
}

// ID identifies the closure by its code and the declarations that it uses.
func (c Closure) ID() string {
	r := c.program.newReach()
	r.AddClosure(c)
	return string(r.Finish().Sum)
}
