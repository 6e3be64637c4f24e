package memo

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"maps"
	"slices"

	"github.com/rml-notebooks/robustml/internal/inputs"
	"github.com/rml-notebooks/robustml/internal/trail"
)

// A reach gathers some code and every declaration that it uses, directly or not. GoNB
// compiles every earlier declaration into each cell, so a key cannot cover them all.
//
// The home package's declarations are hashed in the order of use, which their order in
// the file cannot change. Any other package is hashed whole. Unless it is trusted, its
// declarations are followed too, to see what they take from outside the program.
type reach struct {
	*Program
	listed     []reference // The variables whose contents are in the key.
	allMethods bool        // Whether unexported methods count as called.

	code     []string
	packages map[string]bool // By import path.
	notes    []trail.Note
	strings  []string // The constant ones in the home package's code.
	unlisted []string // Its variables that are used and not listed.
	assigned string   // One of its variables that is assigned to, if any.
	doubt    error    // The first.

	added    map[ast.Node]bool
	selected map[string]bool // Every name that follows a dot.
	methods  []declared      // Of the types in reach.
	globals  []declared      // The variables of other packages.
}

type declared struct {
	unit   *unit
	object types.Object
}

func (p *Program) newReach() *reach {
	return &reach{Program: p, packages: map[string]bool{}, added: map[ast.Node]bool{}, selected: map[string]bool{}}
}

func (r *reach) fail(doubt error) { r.doubt = cmp.Or(r.doubt, doubt) }

// add takes in the code at root.
func (r *reach) add(u *unit, root ast.Node) {
	if root == nil || r.added[root] {
		return
	}
	r.added[root] = true
	r.notes = append(r.notes, r.graph.Scan(u.fileOf(root), root, u.info)...)
	if u == r.home {
		r.inspectOwn(root)
	}
	ast.Inspect(root, func(n ast.Node) bool {
		e, _ := n.(ast.Expr)
		if selector, ok := e.(*ast.SelectorExpr); ok {
			r.selected[selector.Sel.Name] = true
		}
		ref, ok := u.reference(e)
		for _, member := range ref.members {
			r.selected[member] = true
		}
		if ok && (ref.object.Pkg() != u.pkg || !contains(root, ref.object.Pos())) {
			r.use(u, ref)
		}
		return !ok
	})
}

// inspectOwn notes what matters only in the home package's code.
func (r *reach) inspectOwn(root ast.Node) {
	r.code = append(r.code, text(root))
	for n := range ast.Preorder(root) {
		e, _ := n.(ast.Expr)
		value := r.home.info.Types[e].Value
		if value != nil && value.Kind() == constant.String {
			r.strings = append(r.strings, constant.StringVal(value))
		}
		for _, target := range targets(n) {
			v := r.home.variableOf(target)
			if v != nil && v.Pkg() == r.home.pkg && !contains(root, v.Pos()) {
				r.assigned = v.Name()
			}
		}
	}
}

// use follows a name that u's code mentions.
func (r *reach) use(u *unit, ref reference) {
	object := ref.object
	if object.Pkg() == nil { // It is built in.
		return
	}
	if object.Pkg() != u.pkg {
		if qualified(object) != "" { // Fields and methods come with their types.
			r.code = append(r.code, qualified(object))
			r.useName(object.Pkg().Path(), object.Name())
		}
		return
	}
	switch object := object.(type) {
	case *types.Const:
		r.code = append(r.code, object.Name(), object.Type().String(), object.Val().ExactString())
		if named, ok := types.Unalias(object.Type()).(*types.Named); ok {
			r.use(u, reference{object: named.Obj()})
		}
	case *types.Var:
		if !object.IsField() {
			r.useVariable(u, ref)
		}
	case *types.TypeName:
		if named, ok := object.Type().(*types.Named); ok && !r.added[u.declarations[object]] {
			for method := range named.Methods() {
				r.methods = append(r.methods, declared{u, method})
			}
		}
		r.add(u, u.declarations[object])
	case *types.Func:
		r.add(u, u.declarations[object.Origin()])
	}
}

func (r *reach) useVariable(u *unit, ref reference) {
	v := ref.object
	_, isFunc := v.Type().(*types.Signature)
	switch {
	case isFunc && u.literals[v] != nil && !u.assigned[v]: // It is as good as declared.
		r.add(u, u.literals[v])
	case r.isListed(ref), types.Unalias(v.Type()).String() == "context.Context":
	case u != r.home:
		r.globals = append(r.globals, declared{u, v})
		r.add(u, u.declarations[v])
	case !slices.Contains(r.unlisted, v.Name()):
		r.unlisted = append(r.unlisted, v.Name())
	}
}

func (r *reach) isListed(ref reference) bool {
	return slices.ContainsFunc(r.listed, func(listed reference) bool { return listed.covers(ref) })
}

// useName follows a top-level name of any package. The name of a local type leads nowhere.
func (r *reach) useName(importPath, name string) {
	u := r.home
	pkg := r.graph[importPath]
	switch {
	case pkg != nil:
		r.packages[importPath] = true
		if pkg.Standard || inputs.Trusted(importPath) {
			return
		}
		u = r.enter(pkg)
	case u == nil || importPath != "main" && importPath != r.homePath:
		if r.executable == "" || !inputs.Trusted(importPath) && !r.isStandard(importPath) {
			r.fail(errUnseen)
		}
		return
	}
	if u != nil && u.pkg.Scope().Lookup(name) != nil {
		r.use(u, reference{object: u.pkg.Scope().Lookup(name)})
	}
}

// enter reads another package, or returns nil. Its init functions have run, so they count.
func (r *reach) enter(pkg *inputs.Package) *unit {
	u, err := r.unitOf(pkg)
	if err != nil {
		r.fail(err)
		return nil
	}
	for _, file := range u.files {
		for _, declaration := range file.Decls {
			if f, ok := declaration.(*ast.FuncDecl); ok && f.Name.Name == "init" {
				r.add(u, f)
			}
		}
	}
	return u
}

// finish adds the methods that may be called. Any package may call an exported one.
// Only code in reach can call the others.
func (r *reach) finish() {
	for before := -1; before != len(r.added); {
		before = len(r.added)
		for _, m := range slices.SortedStableFunc(slices.Values(r.methods), byName) {
			if r.allMethods || m.object.Exported() || r.selected[m.object.Name()] {
				r.add(m.unit, m.unit.declarations[m.object])
			}
		}
	}
	for _, v := range r.globals {
		if v.unit.changed[qualified(v.object)] || r.home.changed[qualified(v.object)] {
			r.fail(Doubt(fmt.Sprintf("it uses %s, which can change as the program runs", qualified(v.object))))
		}
	}
}

func byName(a, b declared) int { return cmp.Compare(a.object.Name(), b.object.Name()) }

// linked returns the packages in reach, with all that they import.
func (r *reach) linked() []*inputs.Package {
	return r.graph.Reach(slices.Collect(maps.Keys(r.packages)))
}

// setting returns an unlisted variable of a package in reach that the home package
// assigns to, anywhere. It returns "" if there is none.
func (r *reach) setting() string {
	if r.home == nil {
		return ""
	}
	var names []string
	for v := range r.home.assigned {
		path := v.Pkg().Path()
		inReach := r.packages[path] || slices.Contains(r.linked(), r.graph[path])
		if v.Pkg() != r.home.pkg && inReach && !r.isListed(reference{object: v}) {
			names = append(names, v.Pkg().Name()+"."+v.Name())
		}
	}
	slices.Sort(names)
	return cmp.Or(names...)
}
