// Package resolve has the rules by which a cell's x.Y finds a package that the cell does
// not import. The kernel adds imports by them, and the site links names by them.
//
// It is built into ownimports, so it imports only the standard library.
package resolve

import (
	"cmp"
	"go/ast"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	private      = regexp.MustCompile(`^([._]|(internal|testdata|vendor)$)`)
	majorVersion = regexp.MustCompile(`/v\d+$`)
	word         = regexp.MustCompile(`\w+`)
)

// Qualified returns, for each x.Y in which the code does not declare x, the Ys.
func Qualified(code ast.Node) map[string][]string {
	symbols := map[string][]string{}
	for n := range ast.Preorder(code) {
		if selector, ok := n.(*ast.SelectorExpr); ok && selector.Sel.IsExported() {
			if x, ok := selector.X.(*ast.Ident); ok && x.Obj == nil {
				symbols[x.Name] = append(symbols[x.Name], selector.Sel.Name)
			}
		}
	}
	return symbols
}

// Names returns those that the package at an import path may have: any word at the end of
// a path such as "parquet-go" or "rand/v2".
func Names(importPath string) []string {
	return word.FindAllString(path.Base(majorVersion.ReplaceAllString(importPath, "")), -1)
}

// Private reports whether a cell cannot import what lies under a folder of that name.
func Private(folder string) bool { return private.MatchString(folder) }

// Folders returns those of a module from which a cell may import, shallow ones first.
func Folders(root string) (folders []string) {
	_ = fs.WalkDir(os.DirFS(root), ".", func(folder string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || folder == "." {
			return nil //nolint:nilerr // A folder that cannot be read has no package to offer.
		}
		if _, err := os.Stat(filepath.Join(root, folder, "go.mod")); err == nil || Private(entry.Name()) {
			return fs.SkipDir
		}
		folders = append(folders, folder)
		return nil
	})
	slices.SortStableFunc(folders, func(a, b string) int {
		return cmp.Compare(strings.Count(a, "/"), strings.Count(b, "/"))
	})
	return folders
}
