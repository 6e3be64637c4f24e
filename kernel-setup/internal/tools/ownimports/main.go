// Ownimports adds to a cell the imports that the standard library and the given
// modules provide, in that order of preference:
//
//	ownimports FILE GOROOT MODULE_FOLDER...
//
// The kernel runs it before goimports, which has two faults here. It searches
// every module, which takes a quarter of a cell's time. And between two packages
// of one name, such as your tree and ours, it chooses by where their folders
// happen to lie. What this program leaves, goimports still finds.
//
// It is built apart from the rest, so it imports only package resolve and the standard library.
package main

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/tools/ownimports/resolve"
)

func main() {
	if len(os.Args) < 3 {
		fmt.Fprintln(os.Stderr, "usage: ownimports FILE GOROOT MODULE_FOLDER...")
		os.Exit(2)
	}
	source, err := os.ReadFile(os.Args[1])
	if err == nil {
		err = os.WriteFile(os.Args[1], addImports(source, os.Args[2], os.Args[3:]), 0o644)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "ownimports:", err)
		os.Exit(1)
	}
}

// addImports puts the imports on the package's line, so that no line moves.
func addImports(source []byte, goroot string, modules []string) []byte {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", source, 0)
	if err != nil {
		return source // goimports will report it.
	}
	missing := unresolved(file)
	var imports []byte
	try := func(dir, importPath string) {
		name := path.Base(importPath)
		if symbols := missing[name]; symbols != nil && declares(dir, name, symbols) {
			imports = fmt.Appendf(imports, "; import %q", importPath)
			delete(missing, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(missing)) {
		try(filepath.Join(goroot, "src", name), name)
	}
	for _, root := range modules {
		if module := modulePath(root); module != "" && len(missing) > 0 {
			for _, dir := range resolve.Folders(root) {
				try(filepath.Join(root, dir), module+"/"+dir)
			}
		}
	}
	at := files.Position(file.Name.End()).Offset
	return slices.Concat(source[:at], imports, source[at:])
}

// unresolved returns, for each x.Y where nothing declares or imports x, the Ys.
func unresolved(file *ast.File) map[string][]string {
	missing := resolve.Qualified(file)
	for _, spec := range file.Imports {
		if spec.Name != nil {
			delete(missing, spec.Name.Name)
			continue
		}
		for _, name := range resolve.Names(strings.Trim(spec.Path.Value, "\"`")) {
			delete(missing, name)
		}
	}
	return missing
}

var moduleLine = regexp.MustCompile(`(?m)^module\s+"?([^\s"]+)`)

func modulePath(root string) string {
	mod, _ := os.ReadFile(filepath.Join(root, "go.mod")) // The compiler will report it.
	if match := moduleLine.FindSubmatch(mod); match != nil {
		return string(match[1])
	}
	return ""
}

// declares reports whether dir holds a package of the given name with all the symbols.
func declares(dir, name string, symbols []string) bool {
	symbols = slices.Clone(symbols)
	entries, _ := os.ReadDir(dir) // Most folders that are tried do not exist.
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ".go") || strings.HasSuffix(entry.Name(), "_test.go") {
			continue
		}
		source, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil || !slices.ContainsFunc(symbols, func(s string) bool { return bytes.Contains(source, []byte(s)) }) {
			continue
		}
		// A file with a slip in it still counts, so that the compiler can point to the slip.
		file, _ := parser.ParseFile(token.NewFileSet(), "", source, 0)
		if file.Name.Name != name {
			continue
		}
		symbols = slices.DeleteFunc(symbols, func(s string) bool { return file.Scope.Lookup(s) != nil })
		if len(symbols) == 0 {
			return true
		}
	}
	return false
}
