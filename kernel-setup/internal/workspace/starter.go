package workspace

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/mod/module"
)

const starterFolder = "starter"

// Starter is the notebook that a new workspace begins with.
const Starter = "notebooks/first-experiment.ipynb"

const settings = "notebooks/book.toml"

//go:embed starter
var starter embed.FS

// contents returns every file of a new workspace in a folder of the given name.
func contents(name string, src Source, opt Options) (tree, error) {
	modulePath := cmp.Or(opt.Module, moduleOf(name))
	if err := module.CheckImportPath(modulePath); err != nil || modulePath == Module {
		return nil, fmt.Errorf("%q cannot be the module's path: give one such as github.com/you/study", modulePath)
	}
	title := cmp.Or(strings.TrimSpace(opt.Title), titleOf(name))
	if !utf8.ValidString(title) || strings.ContainsFunc(title, unicode.IsControl) {
		return nil, errors.New("the title must be one line of text: give another with --title")
	}

	files, err := starterFiles()
	if err != nil {
		return nil, err
	}
	heading := markup.ReplaceAll([]byte(title), []byte(`\$0`))
	files["README.md"] = bytes.Replace(files["README.md"], []byte("TITLE"), heading, 1)
	if opt.Book {
		all, err := src.read()
		if err != nil {
			return nil, err
		}
		maps.DeleteFunc(all, func(name string, _ []byte) bool { return !inBook(name) })
		maps.Copy(files, all)
	}
	if !opt.Book || opt.Title != "" {
		files[settings] = retitle(files[settings], title)
	}

	library, _, err := src.pinned()
	if err != nil {
		return nil, err
	}
	for name, content := range library {
		files[Pinned+"/"+name] = content
	}
	goFiles, err := require([]byte("module "+modulePath+"\n"), nil, library, src.Release)
	maps.Copy(files, goFiles)
	return files, err
}

func starterFiles() (tree, error) {
	embedded, err := Source{Files: starter}.read()
	files := tree{}
	for name, content := range embedded {
		files[strings.TrimPrefix(name, starterFolder+"/")] = content
	}
	files[".gitignore"] = files["gitignore"] // A hidden file would not be embedded.
	delete(files, "gitignore")
	return files, err
}

// inBook reports whether a file of the library's module belongs to a copy of the
// book. The book's Go package does not: cells import it from the pinned copy.
func inBook(name string) bool {
	return strings.HasPrefix(name, "notebooks/") && !strings.HasSuffix(name, ".go")
}

var (
	markup    = regexp.MustCompile("[\\\\`*_<>\\[\\]&#$~]")
	titleLine = regexp.MustCompile(`(?m)^title *=.*$`)
	notInPath = regexp.MustCompile(`[^a-z0-9]+`)
)

// retitle sets the title in a book.toml, and keeps its comments.
func retitle(toml []byte, title string) []byte {
	quoted := `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(title) + `"`
	return titleLine.ReplaceAllLiteral(toml, []byte("title = "+quoted))
}

// titleOf turns "noisy-labels" into "Noisy labels".
func titleOf(name string) string {
	words := []rune(strings.Join(strings.Fields(strings.NewReplacer("-", " ", "_", " ").Replace(name)), " "))
	if len(words) == 0 {
		return "Notebooks"
	}
	words[0] = unicode.ToUpper(words[0])
	return string(words)
}

// Slug reduces a folder's name to small letters, digits and dashes.
func Slug(name string) string {
	return cmp.Or(strings.Trim(notInPath.ReplaceAllString(strings.ToLower(name), "-"), "-"), "workspace")
}

func moduleOf(name string) string {
	path := "example.com/" + Slug(name)
	// Go gives a meaning to some names, such as v2, aux and vendor.
	if module.Check(path, "v0.0.0") != nil || Slug(name) == "vendor" || Slug(name) == "internal" {
		path += "-workspace"
	}
	return path
}
