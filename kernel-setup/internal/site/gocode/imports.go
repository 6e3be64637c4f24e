package gocode

import (
	"go/ast"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/tools/ownimports/resolve"
)

// standard are the packages that the kernel prefers to any of a module's.
var standard = strings.Fields(`
	bufio bytes cmp context crypto embed encoding errors expvar flag fmt hash html image io iter log maps
	math mime net os path plugin reflect regexp runtime slices sort strconv strings structs sync syscall
	testing time unicode unique unsafe weak`)

// implied returns the import path that the kernel gives a package's name in code that
// uses these of its symbols, or "" if that is none of the library's. It follows ownimports.
func (l *Library) implied(name string, symbols []string) string {
	if slices.Contains(standard, name) {
		return ""
	}
	if l.byName == nil {
		l.byName = map[string][]string{}
		for _, m := range l.modules {
			for _, folder := range resolve.Folders(m.Dir) {
				l.byName[path.Base(folder)] = append(l.byName[path.Base(folder)], m.Path+"/"+folder)
			}
		}
	}
	for _, importPath := range l.byName[name] {
		p, err := l.Import(importPath)
		if err != nil {
			return "" // It may be the one, with a slip in it.
		}
		lacks := func(symbol string) bool { return p.Scope().Lookup(symbol) == nil }
		if p.Name() == name && !slices.ContainsFunc(symbols, lacks) {
			return importPath
		}
	}
	return ""
}

// importedAs returns the names that an import may declare.
func (l *Library) importedAs(spec *ast.ImportSpec) (names []string, atHand bool) {
	importPath, _ := strconv.Unquote(spec.Path.Value) // The parser has checked it.
	p, err := l.Import(importPath)
	switch {
	case spec.Name != nil && spec.Name.Name == ".":
		names = []string{"." + importPath}
	case spec.Name != nil:
		names = []string{spec.Name.Name}
	case err == nil:
		names = []string{p.Name()}
	default:
		names = resolve.Names(importPath)
	}
	return names, err == nil
}
