package main

import (
	"context"
	"fmt"
	"go/constant"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"slices"
	"strings"
)

const module = "github.com/rml-notebooks/robustml/"

// libraryLines describes the public packages among those that match the patterns.
func libraryLines(ctx context.Context, patterns ...string) (lines []string, err error) {
	const format = `{{.ImportPath}}	{{.Export}}	{{or .DepOnly (eq .Name "main")}}`
	out, err := output(ctx, "go", append([]string{"list", "-deps", "-export", "-f", format}, patterns...)...)
	if err != nil {
		return nil, err
	}
	var public []string
	compiled := map[string]string{}
	for line := range strings.Lines(out) {
		fields := strings.Split(line, "\t")
		path := fields[0]
		compiled[path] = fields[1]
		if fields[2] == "false\n" && !slices.Contains(strings.Split(path, "/"), "internal") {
			public = append(public, path)
		}
	}
	from := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(compiled[path]) })
	for _, path := range public {
		pkg, err := from.Import(path)
		if err != nil {
			return nil, err
		}
		lines = append(lines, describe(pkg)...)
	}
	return lines, nil
}

// A description is the lines of one package. They leave out the names of parameters,
// which may change.
type description struct {
	pkg   *types.Package
	lines []string
}

func describe(pkg *types.Package) []string {
	d := description{pkg: pkg}
	d.add("package %s", pkg.Name())
	for _, name := range slices.DeleteFunc(pkg.Scope().Names(), func(name string) bool { return !token.IsExported(name) }) {
		switch o := pkg.Scope().Lookup(name).(type) {
		case *types.Const:
			d.add("const %s %s = %s", name, d.spell(o.Type()), value(o.Val()))
		case *types.Var:
			d.add("var %s %s", name, d.spell(o.Type()))
		case *types.Func:
			d.add("func %s%s", name, d.signature(o.Signature()))
		case *types.TypeName:
			d.addType(o)
		}
	}
	return d.lines
}

func (d *description) add(format string, args ...any) {
	d.lines = append(d.lines, strings.TrimPrefix(d.pkg.Path(), module)+": "+fmt.Sprintf(format, args...))
}

func value(v constant.Value) string {
	if v.Kind() == constant.Float {
		x, _ := constant.Float64Val(v)
		return fmt.Sprint(x)
	}
	return v.ExactString()
}

func (d *description) addType(o *types.TypeName) {
	named, ok := o.Type().(*types.Named)
	if !ok {
		d.add("type %s = %s", o.Name(), d.spell(types.Unalias(o.Type())))
		return
	}
	head := "type " + o.Name() + d.typeParameters(named.TypeParams())
	switch u := named.Underlying().(type) {
	case *types.Struct:
		d.add("%s struct", head)
		// Options, a learner's among them, must be free to gain a slice or a function.
		options := strings.HasSuffix(o.Name(), "Options") || types.NewMethodSet(named).Lookup(d.pkg, "Fit") != nil
		if types.Comparable(named) && !options {
			d.add("%s struct, comparable", head)
		}
		for f := range u.Fields() {
			if f.Exported() {
				d.add("%s struct, %s %s", head, f.Name(), d.spell(f.Type()))
			}
			if f.Exported() && f.Embedded() {
				d.add("%s struct, embeds %s", head, f.Name())
			}
		}
	case *types.Interface:
		// The methods share a line, since one more would break a user's own type. No user
		// can implement an interface that has a hidden method, so that may grow.
		if sealed(u) {
			d.add("%s interface, sealed", head)
		} else {
			d.add("%s %s", head, d.spell(u))
		}
	default:
		d.add("%s %s", head, d.spell(u))
	}
	d.addMethods(named)
	d.addSealed(named)
}

// addMethods gives each method its receiver: the value if that has it, or else the pointer.
func (d *description) addMethods(named *types.Named) {
	own := types.NewMethodSet(named)
	methods := slices.AppendSeq(slices.Collect(own.Methods()), types.NewMethodSet(types.NewPointer(named)).Methods())
	for _, m := range methods {
		name, receiver := m.Obj().Name(), "*"+d.spell(named)
		if own.Lookup(d.pkg, name) != nil {
			receiver = d.spell(named)
		}
		if m.Obj().Exported() && (!types.IsInterface(named) || sealed(named.Underlying().(*types.Interface))) {
			d.add("method (%s) %s%s", receiver, name, d.signature(m.Type().(*types.Signature)))
		}
	}
}

// addSealed notes the package's sealed interfaces that a type implements, which no other
// line shows.
func (d *description) addSealed(named *types.Named) {
	for _, name := range d.pkg.Scope().Names() {
		o, _ := d.pkg.Scope().Lookup(name).(*types.TypeName)
		if o == nil || !o.Exported() || types.IsInterface(named) || named.TypeParams() != nil {
			continue
		}
		if i, ok := o.Type().Underlying().(*types.Interface); ok && sealed(i) && types.Implements(named, i) {
			d.add("type %s implements %s", named.Obj().Name(), name)
		}
	}
}

func sealed(i *types.Interface) bool {
	return slices.ContainsFunc(slices.Collect(i.Methods()), func(m *types.Func) bool { return !m.Exported() })
}

func (d *description) spell(t types.Type) string {
	switch t := t.(type) {
	case *types.Signature:
		return "func" + d.signature(t)
	case *types.Interface:
		if t.IsMethodSet() && t.NumMethods() > 0 {
			var methods []string
			for m := range t.Methods() {
				methods = append(methods, m.Name()+d.signature(m.Signature()))
			}
			return "interface{" + strings.Join(methods, "; ") + "}"
		}
	}
	return types.TypeString(t, func(p *types.Package) string {
		if p == d.pkg {
			return ""
		}
		return strings.TrimPrefix(p.Path(), module)
	})
}

func (d *description) signature(s *types.Signature) string {
	spell := func(variables *types.Tuple) (spelled []string) {
		for v := range variables.Variables() {
			spelled = append(spelled, d.spell(v.Type()))
		}
		return spelled
	}
	in, out := spell(s.Params()), strings.Join(spell(s.Results()), ", ")
	if last := len(in) - 1; s.Variadic() {
		in[last] = "..." + strings.TrimPrefix(in[last], "[]")
	}
	if s.Results().Len() > 1 {
		out = "(" + out + ")"
	}
	return strings.TrimSpace(d.typeParameters(s.TypeParams()) + "(" + strings.Join(in, ", ") + ") " + out)
}

func (d *description) typeParameters(list *types.TypeParamList) string {
	if list.Len() == 0 {
		return ""
	}
	var spelled []string
	for p := range list.TypeParams() {
		spelled = append(spelled, p.Obj().Name()+" "+d.spell(p.Constraint()))
	}
	return "[" + strings.Join(spelled, ", ") + "]"
}
