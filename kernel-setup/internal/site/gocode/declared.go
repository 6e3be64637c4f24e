package gocode

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"
)

// A Place is a line of one of a package's files.
type Place struct {
	File string
	Line int
}

// Declared returns where the package in dir declares each name. A method or a
// field is named Type.Name. Tests are left out.
func Declared(dir string) (map[string]Place, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	places := map[string]Place{}
	files := token.NewFileSet()
	for _, e := range entries {
		if !strings.HasSuffix(e.Name(), ".go") || strings.HasSuffix(e.Name(), "_test.go") || e.Name()[0] == '.' {
			continue
		}
		file, err := parser.ParseFile(files, filepath.Join(dir, e.Name()), nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		declarations(file, func(prefix string, names ...*ast.Ident) {
			for _, name := range names {
				places[prefix+name.Name] = Place{e.Name(), files.PositionFor(name.Pos(), false).Line}
			}
		})
	}
	return places, nil
}

func declarations(file *ast.File, add func(prefix string, names ...*ast.Ident)) {
	owner := "" // The type whose fields are being read.
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			add(receiver(n), n.Name)
		case *ast.ValueSpec:
			add("", n.Names...)
		case *ast.Field:
			add(owner, n.Names...)
		case *ast.TypeSpec:
			add("", n.Name)
			owner = n.Name.Name + "."
			return true
		default:
			return true
		}
		return false
	})
}

// receiver returns "Type." for a method, and "" for a function.
func receiver(f *ast.FuncDecl) string {
	if f.Recv.NumFields() > 0 {
		for n := range ast.Preorder(f.Recv.List[0].Type) {
			if name, ok := n.(*ast.Ident); ok {
				return name.Name + "."
			}
		}
	}
	return ""
}
