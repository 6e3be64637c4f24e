// Ownimports adds to a cell the imports that the standard library and the given
// modules provide, in that order of preference:
//
//	ownimports exact|closest FILE GOROOT MODULE_FOLDER...
//
// The kernel runs the exact search before goimports, which has two faults here. It searches
// every module, which takes a quarter of a cell's time. And between two packages
// of one name, such as your tree and ours, it chooses by where their folders
// happen to lie. What this program leaves, goimports still finds.
//
// A name that neither has found is most likely misspelt, as in nb.Shwo. The closest
// search then imports the package that has most of the others, so that the compiler
// reports that name, and not every use of nb.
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
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/tools/ownimports/resolve"
)

func main() {
	if len(os.Args) < 4 {
		fmt.Fprintln(os.Stderr, "usage: ownimports exact|closest FILE GOROOT MODULE_FOLDER...")
		os.Exit(2)
	}
	file := os.Args[2]
	f := finder{closest: os.Args[1] == "closest", cell: filepath.Dir(file), goroot: os.Args[3], modules: os.Args[4:]}
	source, err := os.ReadFile(file)
	if err == nil {
		err = os.WriteFile(file, f.addImports(source), 0o644)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "ownimports:", err)
		os.Exit(1)
	}
}

// A finder chooses the packages that a cell means.
type finder struct {
	closest bool   // Whether a package may lack some of the symbols that the cell takes from it.
	cell    string // The folder of the cell's program.
	goroot  string
	modules []string
}

// A candidate is a folder that may hold a package.
type candidate struct{ dir, importPath string }

// addImports puts the imports on the package's line, so that no line moves.
func (f finder) addImports(source []byte) []byte {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", source, 0)
	if err != nil {
		return source // goimports will report it.
	}
	missing := unresolved(file)
	own := sync.OnceValue(f.ownPackages)
	others := sync.OnceValue(f.otherPackages)
	var imports []byte
	for _, name := range slices.Sorted(maps.Keys(missing)) {
		if f.closest && lacking(f.cell, "main", []string{name}) == 0 {
			continue // Another file of the program declares it.
		}
		standard := func() []candidate { return []candidate{{filepath.Join(f.goroot, "src", name), name}} }
		importPath := f.choose(name, missing[name], standard, own)
		if importPath == "" && f.closest {
			importPath = f.choose(name, missing[name], others)
		}
		if importPath != "" {
			imports = fmt.Appendf(imports, "; import %q", importPath)
		}
	}
	at := files.Position(file.Name.End()).Offset
	return slices.Concat(source[:at], imports, source[at:])
}

// choose returns the import path of the first package of that name that lacks fewest of the symbols, or "".
// It asks for a list only if those before it have no package with them all.
func (f finder) choose(name string, symbols []string, lists ...func() []candidate) (importPath string) {
	fewest := 1
	if f.closest {
		fewest = noPackage
	}
	for _, list := range lists {
		for _, c := range list() {
			if !slices.Contains(resolve.Names(c.importPath), name) {
				continue
			}
			lacks := lacking(c.dir, name, symbols)
			if lacks == 0 {
				return c.importPath
			}
			if lacks < fewest {
				fewest = lacks
				importPath = c.importPath
			}
		}
	}
	return importPath
}

func (f finder) ownPackages() (found []candidate) {
	for _, root := range f.modules {
		module := modulePath(root)
		if module == "" {
			continue
		}
		for _, dir := range resolve.Folders(root) {
			found = append(found, candidate{filepath.Join(root, dir), module + "/" + dir})
		}
	}
	return found
}

// otherPackages returns the rest of the standard library, and the packages of every module in use.
func (f finder) otherPackages() (found []candidate) {
	list := exec.Command("go", "list", "-e", "-f", "{{.ImportPath}} {{.Dir}}", "std", "all", "gonum.org/v1/...")
	list.Dir = f.cell
	listing, _ := list.Output() // Without them, the compiler still reports the name.
	for line := range strings.Lines(string(listing)) {
		importPath, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		if !slices.ContainsFunc(strings.Split(importPath, "/"), resolve.Private) {
			found = append(found, candidate{dir, importPath})
		}
	}
	return found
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

// noPackage is more than any package lacks.
const noPackage = math.MaxInt

// lacking counts the symbols that the package in dir does not declare. It returns
// noPackage unless there is a package of the given name.
func lacking(dir, name string, symbols []string) int {
	symbols = slices.Clone(symbols)
	lacks := noPackage
	entries, _ := os.ReadDir(dir) // Most folders that are tried do not exist.
	for _, entry := range entries {
		if lacks == 0 || !strings.HasSuffix(entry.Name(), ".go") || strings.HasSuffix(entry.Name(), "_test.go") {
			continue
		}
		source, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		mentioned := func(symbol string) bool { return bytes.Contains(source, []byte(symbol)) }
		if err != nil || (lacks != noPackage && !slices.ContainsFunc(symbols, mentioned)) {
			continue
		}
		// A file with a slip in it still counts, so that the compiler can point to the slip.
		file, _ := parser.ParseFile(token.NewFileSet(), "", source, 0)
		if file.Name.Name == name {
			symbols = slices.DeleteFunc(symbols, func(s string) bool { return file.Scope.Lookup(s) != nil })
			lacks = len(symbols)
		}
	}
	return lacks
}
