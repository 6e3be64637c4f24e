// Package workspace makes and updates a researcher's own module of notebooks,
// which carries a pinned copy of the library.
package workspace

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/disk"
)

// Module is the path of the library's module.
const Module = "github.com/rml-notebooks/robustml"

// A Source is the library's module, as a program carries it.
type Source struct {
	Files   fs.FS
	Release string // Its version, such as v1.2.0. Empty if the build recorded none.
}

// A tree holds the contents of files, by their paths with slashes.
type tree map[string][]byte

// read returns the files that it takes to run the module. Tests, and what
// running them leaves behind, stay out.
func (s Source) read() (tree, error) {
	files := tree{}
	err := fs.WalkDir(s.Files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == "testdata":
			return fs.SkipDir
		case !entry.IsDir() && !spare(name):
			files[name], err = fs.ReadFile(s.Files, name)
		}
		return err
	})
	return files, err
}

func spare(name string) bool {
	if strings.Contains("/"+name, "/"+starterFolder+"/") { // Its test is the user's first.
		return false
	}
	return strings.HasSuffix(name, "_test.go") || strings.HasPrefix(path.Base(name), ".") ||
		slices.Contains([]string{".test", ".prof", ".orig"}, path.Ext(name))
}

// Digest identifies all of the source, the book's stored outputs included.
func (s Source) Digest() (string, error) {
	files, err := s.read()
	return digest(files.sums()), err
}

// Unpack writes the source into dir. The files are read-only, since dir is
// meant to be in a cache, where an edit would be lost.
func (s Source) Unpack(ctx context.Context, dir string) error {
	files, err := s.read()
	if err != nil {
		return err
	}
	return files.write(ctx, dir, 0o444)
}

func (t tree) write(ctx context.Context, dir string, perm fs.FileMode) error {
	for name, content := range t {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := disk.Write(filepath.Join(dir, name), content, perm); err != nil {
			return err
		}
	}
	return nil
}

func (t tree) sums() map[string]string {
	sums := make(map[string]string, len(t))
	for name, content := range t {
		sums[name] = sum(content)
	}
	return sums
}

func sum(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// digest shortens the sums of many files to twelve digits.
func digest(sums map[string]string) string {
	var list []byte
	for _, name := range slices.Sorted(maps.Keys(sums)) {
		list = fmt.Appendf(list, "%s %q\n", sums[name], name)
	}
	return sum(list)[:12]
}
