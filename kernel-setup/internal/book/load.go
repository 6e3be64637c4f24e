package book

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/BurntSushi/toml"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book/bibtex"
)

// The files that describe a book. They lie in its [Folder], and all are optional.
const (
	SettingsFile   = "book.toml"
	FrontFile      = "index.md"
	ReferencesFile = "references.bib"
	MapFile        = "map.toml"
)

// version is that of the two TOML files.
const version = 1

// A Book is what a module says about its notebooks as a whole.
type Book struct {
	Settings
	Root       string    // The module's folder, as an absolute path.
	Chapters   []Chapter // In order.
	Front      string    // The Markdown of the front page.
	References map[string]bibtex.Entry
	Papers     []Paper // The map.

	modules []Module
}

// Settings are the content of book.toml.
type Settings struct {
	Version  int
	Title    string
	Subtitle string
	Authors  []Author
	Order    []string          // Chapters and folders. The rest follow by name.
	Parts    map[string]string // The headings of folders.
}

// An Author is one of a book's writers.
type Author struct{ Name, Affiliation, URL string }

// Load reads the book of the module in root. An error names the file at fault.
func Load(root string) (*Book, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	b := &Book{Root: root, modules: Modules(root)}
	err = errors.Join(
		b.read(SettingsFile, b.parseSettings),
		b.read(FrontFile, func(text string) error { b.Front = text; return nil }),
		b.read(ReferencesFile, func(text string) (err error) { b.References, err = bibtex.Parse(text); return err }),
		b.read(MapFile, b.parseMap))
	if err != nil {
		return nil, err
	}
	home := filepath.Join(root, Folder)
	b.Chapters, err = walk(home, home)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	slices.SortFunc(b.Chapters, func(x, y Chapter) int { return b.Compare(x.Name, y.Name) })
	return b, nil
}

// read passes the text of one of the book's files to parse, if the file is there.
func (b *Book) read(name string, parse func(text string) error) error {
	text, err := ReadText(filepath.Join(b.Root, Folder, name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err == nil {
		err = parse(text)
	}
	if err != nil {
		return fmt.Errorf("%s/%s: %w", Folder, name, err)
	}
	return nil
}

// ReadText returns the content of a text file with Unix line endings and no byte order mark.
func ReadText(file string) (string, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	if !utf8.Valid(data) || slices.Contains(data, 0) {
		return "", errors.New("the file is not UTF-8 text: save it as UTF-8")
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(string(data), "\ufeff")), nil
}

// decode reads TOML, and refuses a newer version or a key that it does not know.
func decode[T any](text string, into *T) error {
	var head struct{ Version int }
	if _, err := toml.Decode(text, &head); err != nil {
		return err
	}
	if head.Version > version {
		return fmt.Errorf("it has version %d, and this kernel-setup reads up to %d: update kernel-setup",
			head.Version, version)
	}
	found, err := toml.Decode(text, into)
	if err != nil {
		return err
	}
	if unknown := found.Undecoded(); len(unknown) > 0 {
		return fmt.Errorf("the key %q is unknown: check its spelling, and the [heading] that it stands under",
			unknown[0].String())
	}
	return nil
}

func (b *Book) parseSettings(text string) error {
	if err := decode(text, &b.Settings); err != nil {
		return err
	}
	for i, a := range b.Authors {
		if strings.TrimSpace(a.Name) == "" {
			return fmt.Errorf("author %d has no name", i+1)
		}
		u, err := url.Parse(a.URL)
		if a.URL != "" && (err != nil || !slices.Contains([]string{"https", "http", "mailto"}, u.Scheme)) {
			return fmt.Errorf("the url of %q must start with https://, http:// or mailto", a.Name)
		}
	}
	for i, name := range b.Order {
		b.Order[i] = chapterName(name)
	}
	return nil
}

// chapterName forgives an extension, or a slash after a folder.
func chapterName(written string) string { return strings.TrimSuffix(path.Clean(written), extension) }

// CheckSettings returns an error if book.toml names a notebook or a folder that is not there.
func (b *Book) CheckSettings() error {
	names := slices.AppendSeq(slices.Clone(b.Order), maps.Keys(b.Parts))
	slices.Sort(names)
	var faults []error
	for _, name := range slices.Compact(names) {
		if !slices.ContainsFunc(b.Chapters, func(c Chapter) bool { return strings.HasPrefix(c.Name+"/", name+"/") }) {
			faults = append(faults, fmt.Errorf(
				"%s/%s: %q is neither a notebook nor a folder of them: correct or remove it",
				Folder, SettingsFile, name))
		}
	}
	return errors.Join(faults...)
}

// Name returns the title of the book or, failing that, the name of its module.
func (b *Book) Name() string {
	_, module := path.Split(b.modules[0].Path)
	return cmp.Or(b.Title, Heading(module), "Notebooks")
}

// Compare orders the names of chapters as the book does.
func (b *Book) Compare(x, y string) int {
	rank := func(name string) int {
		for ; name != "." && name != "/"; name = path.Dir(name) {
			if i := slices.Index(b.Order, name); i >= 0 {
				return i
			}
		}
		return len(b.Order)
	}
	return cmp.Or(cmp.Compare(rank(x), rank(y)), byName(x, y))
}

// Part returns the heading of a folder of chapters. The top folder, ".", has none.
func (b *Book) Part(folder string) string {
	if title, ok := b.Parts[folder]; ok || folder == "." || folder == "/" {
		return title
	}
	if outer := b.Part(path.Dir(folder)); outer != "" {
		return outer + " / " + Heading(path.Base(folder))
	}
	return Heading(path.Base(folder))
}

// numbering matches the digits that put a file or a folder in its place.
var numbering = regexp.MustCompile(`^[0-9]{1,2}[-_]`)

// Heading makes a title of a name, such as "Label noise" of 02-label-noise.
func Heading(name string) string {
	words := strings.NewReplacer("-", " ", "_", " ").Replace(numbering.ReplaceAllString(name, ""))
	_, first := utf8.DecodeRuneInString(words)
	return cmp.Or(strings.ToUpper(words[:first])+words[first:], name)
}
