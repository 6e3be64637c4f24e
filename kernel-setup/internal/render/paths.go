package render

import (
	"os"
	"path/filepath"

	"github.com/rml-notebooks/robustml/internal/userpath"
)

// meant returns the file that the user means by a parameter's value. It expands ~/,
// which not every shell does after an equals sign.
func meant(path string) string { return absolute(userpath.Find(path)) }

// absolute returns the whole of a path, with no link among its folders.
func absolute(path string) string {
	if wd, err := os.Getwd(); err == nil && !filepath.IsAbs(path) {
		path = wd + "/" + path // Join would drop a link that ".." follows.
	}
	dir, name := filepath.Split(path)
	return filepath.Join(resolve(dir), name)
}

// resolve follows the links in as much of a folder's path as exists.
func resolve(dir string) string {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved
	}
	dir = filepath.Clean(dir)
	if dir == filepath.Dir(dir) {
		return dir
	}
	return filepath.Join(resolve(filepath.Dir(dir)), filepath.Base(dir))
}

// relative returns the way from a folder to a path that [absolute] gave.
func relative(dir, path string) string {
	if rel, err := filepath.Rel(absolute(dir+"/"), path); err == nil {
		return rel
	}
	return path
}
