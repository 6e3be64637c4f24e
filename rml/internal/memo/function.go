package memo

import (
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"net/url"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
)

// frameOf describes a function value by one of its own instructions. The first ones
// may belong to a call that was inlined.
func frameOf(f reflect.Value) runtime.Frame {
	entry := f.Pointer()
	for pc := entry; runtime.FuncForPC(pc) != nil && runtime.FuncForPC(pc).Entry() == entry; pc++ {
		frame, _ := runtime.CallersFrames([]uintptr{pc + 1}).Next() // It expects a return address.
		if frame.Func != nil {
			return frame
		}
	}
	return runtime.Frame{}
}

// splitName returns the import path in a function's name, and the rest.
func splitName(function string) (importPath, name string) {
	qualified, _, _ := strings.Cut(function, "[")
	folder := strings.LastIndex(qualified, "/") + 1
	last, name, _ := strings.Cut(function[folder:], ".")
	return unescape(function[:folder] + last), name
}

// unescape mends an import path from a symbol, which spells some dots %2e.
func unescape(importPath string) string {
	plain, err := url.PathUnescape(importPath)
	if err != nil {
		return importPath
	}
	return plain
}

// literalOf finds the source of a function value that is not a top-level function. It
// refuses one that carries more than code, which a value does not show.
func (p *Program) literalOf(f reflect.Value, frame runtime.Frame) (*unit, *ast.FuncLit, error) {
	if strings.HasSuffix(frame.Function, "-fm") || strings.Contains(frame.Function, "[") {
		return nil, nil, errors.New("is bound to a receiver or to type arguments")
	}
	u, err := p.unitHolding(frame.File)
	if err != nil {
		return nil, nil, err
	}
	var found []*ast.FuncLit
	for n := range u.nodes() {
		literal, ok := n.(*ast.FuncLit)
		if ok && p.hasCodeOn(literal, frame) && sameShape(u.info.TypeOf(literal).(*types.Signature), f.Type()) {
			found = append(found, literal)
		}
	}
	if len(found) != 1 || isNamedIn(frame, u.enclosing(found[0])) {
		return nil, nil, Doubt(fmt.Sprintf("the function at %s:%d cannot be told from those around it; "+
			"declare it at the top level", filepath.Base(frame.File), frame.Line))
	}
	if u.inGeneric(found[0]) {
		return nil, nil, errors.New("comes from a generic function")
	}
	for n := range ast.Preorder(found[0]) {
		id, _ := n.(*ast.Ident)
		v, ok := u.info.Uses[id].(*types.Var)
		if ok && !v.IsField() && qualified(v) == "" && !contains(found[0], v.Pos()) {
			return nil, nil, fmt.Errorf("captures the variable %s", v.Name())
		}
	}
	return u, found[0], nil
}

func (p *Program) unitHolding(file string) (*unit, error) {
	if p.isHomeFile(file) {
		return p.home, nil
	}
	for _, pkg := range p.graph {
		if !pkg.Standard && sameFile(filepath.Dir(file), pkg.Dir) {
			return p.unitOf(pkg)
		}
	}
	return nil, errUnseen
}

func (p *Program) isHomeFile(name string) bool {
	dir := filepath.Dir(name) // With -trimpath, it is an import path.
	return p.home != nil && (dir == p.homePath || sameFile(dir, p.home.dir)) &&
		slices.ContainsFunc(p.home.files, func(f *ast.File) bool { return p.line(f.Pos(), name) > 0 })
}

// hasCodeOn reports whether a literal spans the frame's line, and no literal inside it
// has that line to itself.
func (p *Program) hasCodeOn(literal *ast.FuncLit, frame runtime.Frame) bool {
	first := func(n ast.Node) int { return p.line(n.Pos(), frame.File) }
	last := func(n ast.Node) int { return p.line(n.End()-1, frame.File) }
	if frame.Line < first(literal) || frame.Line > last(literal) {
		return false
	}
	for n := range ast.Preorder(literal.Body) {
		if _, ok := n.(*ast.FuncLit); ok && first(n) < frame.Line && frame.Line < last(n) {
			return false
		}
	}
	return true
}

func sameShape(declared *types.Signature, t reflect.Type) bool {
	return declared.Params().Len() == t.NumIn() && declared.Results().Len() == t.NumOut()
}

// isNamedIn reports whether the frame is that of a method, and not of a literal inside it.
func isNamedIn(frame runtime.Frame, method *types.Func) bool {
	return method != nil && strings.HasSuffix(frame.Function, "."+method.Name())
}
