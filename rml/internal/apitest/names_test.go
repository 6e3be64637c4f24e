package apitest

import (
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rml-notebooks/robustml/rml/internal/fixture"
)

// public reads the documentation of each public package.
func public(t *testing.T) (packages []*doc.Package) {
	list := exec.CommandContext(t.Context(), "go", "list", "-f", `{{if ne .Name "main"}}{{.ImportPath}} {{.Dir}}{{end}}`, "../../...", "../../../data")
	for line := range strings.Lines(string(fixture.Must(list.Output()))) {
		path, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		if strings.Contains(path, "/internal/") {
			continue
		}
		var files []*ast.File
		set := token.NewFileSet()
		for _, name := range fixture.Must(filepath.Glob(filepath.Join(dir, "*.go"))) {
			files = append(files, fixture.Must(parser.ParseFile(set, name, nil, parser.ParseComments)))
		}
		packages = append(packages, fixture.Must(doc.NewFromFiles(set, files, path)))
	}
	if len(packages) == 0 {
		t.Fatal("found no packages")
	}
	return packages
}

// contents returns all the functions, and all the constants and variables, of a package.
func contents(p *doc.Package) (funcs []*doc.Func, values []*doc.Value) {
	funcs, values = slices.Clone(p.Funcs), slices.Concat(p.Consts, p.Vars)
	for _, t := range p.Types {
		funcs, values = slices.Concat(funcs, t.Funcs, t.Methods), slices.Concat(values, t.Consts, t.Vars)
	}
	return funcs, values
}

func TestEveryNameHasACommentAndEveryPackageAnExample(t *testing.T) {
	for _, p := range public(t) {
		funcs, values := contents(p)
		comments, examples := map[string]string{"": p.Doc}, p.Examples
		for _, typ := range p.Types {
			comments[typ.Name], examples = typ.Doc, append(examples, typ.Examples...)
		}
		for _, f := range funcs {
			comments[f.Recv+" "+f.Name], examples = f.Doc, append(examples, f.Examples...)
		}
		for _, v := range values {
			comments[v.Names[0]] = v.Doc
		}
		for name, comment := range comments {
			if comment == "" {
				t.Errorf("%s %s has no doc comment", p.Name, name)
			}
		}
		if !slices.ContainsFunc(examples, func(e *doc.Example) bool { return e.Output != "" }) {
			t.Errorf("%s has no example that runs", p.Name)
		}
	}
}

func TestTheListsAreWhole(t *testing.T) {
	listed := map[string]bool{}
	for _, zero := range zeros {
		listed[reflect.TypeOf(zero).Elem().String()] = true
	}
	for _, f := range functions {
		listed[nameOf(f)] = true
	}
	for _, p := range public(t) {
		for _, typ := range p.Types {
			if _, abstract := typ.Decl.Specs[0].(*ast.TypeSpec).Type.(*ast.InterfaceType); !abstract && !listed[p.Name+"."+typ.Name] {
				t.Errorf("add %s.%s to zeros", p.Name, typ.Name)
			}
		}
		funcs, _ := contents(p)
		for _, f := range funcs {
			if f.Recv == "" && f.Decl.Type.TypeParams == nil && p.Name != "nb" && !listed[p.Name+"."+f.Name] {
				t.Errorf("add %s.%s to functions", p.Name, f.Name)
			}
		}
	}
}
