// Package book finds a module's notebooks, and reads what makes them a book: its
// title, order, front page, bibliography and map.
package book

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Folder is where a module keeps its notebooks.
const Folder = "notebooks"

// SiteRecord is the file that marks a folder as a rendered site. The notebooks
// in such a folder are copies, not chapters.
const SiteRecord = ".robustml-site.json"

const extension = ".ipynb"

// A Chapter is one notebook.
type Chapter struct {
	Path string // The absolute path of its file.
	Name string // Its place in the site, with slashes and no extension.
}

// String returns the chapter's path, from the working folder if it lies inside.
func (c Chapter) String() string {
	if wd, err := os.Getwd(); err == nil {
		if rel, ok := within(wd, c.Path); ok {
			return rel
		}
	}
	return c.Path
}

// Find returns, in order of name, the notebooks at the given files and folders, or all
// those of the module in root if none is given.
func Find(root string, paths []string) ([]Chapter, error) {
	home := filepath.Join(root, Folder)
	if len(paths) == 0 {
		paths = []string{home}
	}
	var chapters []Chapter
	for _, path := range paths {
		found, err := search(home, path)
		if err != nil {
			return nil, err
		}
		chapters = append(chapters, found...)
	}
	slices.SortFunc(chapters, func(a, b Chapter) int {
		return cmp.Or(byName(a.Name, b.Name), cmp.Compare(a.Path, b.Path))
	})
	return slices.Compact(chapters), nil
}

func search(home, path string) ([]Chapter, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no notebook or folder %s%s", path, suggestion(home, path))
	} else if err != nil {
		return nil, err
	}
	abs, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		if filepath.Ext(path) != extension || !info.Mode().IsRegular() {
			return nil, fmt.Errorf("%s is not a notebook: give a file whose name ends in %s", path, extension)
		}
		return []Chapter{newChapter(home, filepath.Dir(abs), abs)}, nil
	}
	chapters, err := walk(home, abs)
	if err == nil && len(chapters) == 0 {
		err = fmt.Errorf("there are no notebooks in %s", path)
	}
	return chapters, err
}

// Files returns those in and below a folder, but for hidden ones and rendered sites. It
// goes on past a folder that cannot be read, and the error names that.
func Files(dir string) (files []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		switch {
		case strings.HasPrefix(entry.Name(), "."):
		case !entry.IsDir():
			files = append(files, path)
		case !isSite(path):
			below, unread := Files(path)
			files = append(files, below...)
			err = errors.Join(err, unread)
		}
	}
	return files, err
}

func isSite(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, SiteRecord))
	return err == nil
}

// walk returns the notebooks in and below a folder.
func walk(home, dir string) (chapters []Chapter, err error) {
	files, err := Files(dir)
	for _, file := range files {
		if filepath.Ext(file) == extension {
			chapters = append(chapters, newChapter(home, dir, file))
		}
	}
	return chapters, err
}

// suggestion offers the book's notebook with the same name as a path that leads nowhere.
func suggestion(home, path string) string {
	chapters, _ := walk(home, home) // A book that cannot be read has nothing to offer.
	name := strings.TrimSuffix(filepath.Base(path), extension) + extension
	if i := slices.IndexFunc(chapters, func(c Chapter) bool { return filepath.Base(c.Path) == name }); i >= 0 {
		return fmt.Sprintf(": did you mean %s?", chapters[i])
	}
	return ""
}

// newChapter names a file by its place in home or, if it lies elsewhere, in dir.
func newChapter(home, dir, file string) Chapter {
	name, ok := within(home, file)
	if !ok {
		name, _ = within(dir, file)
	}
	return Chapter{Path: file, Name: strings.TrimSuffix(filepath.ToSlash(name), extension)}
}

func within(dir, file string) (rel string, ok bool) {
	rel, err := filepath.Rel(dir, file)
	return rel, err == nil && filepath.IsLocal(rel)
}

// byName orders chapters so that those of a folder stay together.
func byName(a, b string) int { return slices.Compare(strings.Split(a, "/"), strings.Split(b, "/")) }
