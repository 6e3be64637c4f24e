// Package userpath finds the file that a person means by a path typed in a notebook
// or given as a notebook's parameter.
package userpath

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/rml-notebooks/robustml/internal/trail"
)

// Find expands a leading ~/. It takes a relative path from the working folder, unless
// the file is only at that path from the root of the enclosing module. A file that is at
// neither goes by where its folder is.
func Find(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		trail.Add(trail.Variable, "HOME")
		if home, err := os.UserHomeDir(); err == nil {
			return home + "/" + rest
		}
	}
	if !filepath.IsLocal(path) || exists(path) {
		return path
	}
	root, ok := moduleRoot()
	fromRoot := filepath.Join(root, path)
	if ok && (exists(fromRoot) || exists(filepath.Dir(fromRoot)) && !exists(filepath.Dir(path))) {
		trail.Add(trail.Read, path) // The answer changes if a file appears there.
		return fromRoot
	}
	return path
}

// moduleRoot returns the nearest folder above the working one that has a go.mod.
func moduleRoot() (string, bool) {
	dir, err := os.Getwd()
	if err != nil || exists("go.mod") {
		return "", false
	}
	for dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
		if exists(filepath.Join(dir, "go.mod")) {
			return dir, true
		}
	}
	return "", false
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
