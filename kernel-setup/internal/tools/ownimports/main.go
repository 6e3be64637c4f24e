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
// It is built from this one file, so it imports only the standard library.
package main

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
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
			for _, dir := range folders(root) {
				try(filepath.Join(root, dir), module+"/"+dir)
			}
		}
	}
	at := files.Position(file.Name.End()).Offset
	return slices.Concat(source[:at], imports, source[at:])
}

// unresolved returns, for each x.Y where nothing declares or imports x, the Ys.
func unresolved(file *ast.File) map[string][]string {
	missing := map[string][]string{}
	for node := range ast.Preorder(file) {
		if selector, ok := node.(*ast.SelectorExpr); ok && selector.Sel.IsExported() {
			if x, ok := selector.X.(*ast.Ident); ok && x.Obj == nil {
				missing[x.Name] = append(missing[x.Name], selector.Sel.Name)
			}
		}
	}
	for _, spec := range file.Imports {
		if spec.Name != nil {
			delete(missing, spec.Name.Name)
			continue
		}
		// Its name may be any word of a path such as "parquet-go" or "rand/v2".
		words := word.FindAllString(path.Base(majorVersion.ReplaceAllString(strings.Trim(spec.Path.Value, "\"`"), "")), -1)
		for _, name := range words {
			delete(missing, name)
		}
	}
	return missing
}

var (
	word         = regexp.MustCompile(`\w+`)
	majorVersion = regexp.MustCompile(`/v\d+$`)
	moduleLine   = regexp.MustCompile(`(?m)^module\s+"?([^\s"]+)`)
)

func modulePath(root string) string {
	mod, _ := os.ReadFile(filepath.Join(root, "go.mod")) // The compiler will report it.
	if match := moduleLine.FindSubmatch(mod); match != nil {
		return string(match[1])
	}
	return ""
}

// folders returns those of a module from which a cell may import, shallow ones first.
func folders(root string) []string {
	var dirs []string
	_ = fs.WalkDir(os.DirFS(root), ".", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || dir == "." {
			return nil //nolint:nilerr // A folder that cannot be read has no package to offer.
		}
		name := entry.Name()
		if name[0] == '.' || name[0] == '_' || slices.Contains([]string{"internal", "testdata", "vendor"}, name) ||
			modulePath(filepath.Join(root, dir)) != "" {
			return fs.SkipDir
		}
		dirs = append(dirs, dir)
		return nil
	})
	slices.SortStableFunc(dirs, func(a, b string) int { return cmp.Compare(strings.Count(a, "/"), strings.Count(b, "/")) })
	return dirs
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
