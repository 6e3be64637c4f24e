package publish

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rml-notebooks/robustml/internal/atomicfile"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/disk"
)

const sealVersion = 1

// sealPattern finds the version of a seal.
var sealPattern = regexp.MustCompile(`(?:<!--|%) robustml export (\d+) .*\n$`)

// seal is the comment that ends an exported file. The file has no record beside it,
// so it carries its own hash, by which a later export knows it to be untouched.
func seal(path string, content []byte) []byte {
	comment := "<!-- robustml export %d %s -->\n"
	if kind := strings.ToLower(filepath.Ext(path)); kind == ".pdf" || kind == ".tex" {
		comment = "%% robustml export %d %s\n"
	}
	return fmt.Appendf(nil, comment, sealVersion, digest(content))
}

// CheckSingle says whether [Single] could write to path. It changes nothing.
func CheckSingle(path string) error {
	info, err := os.Lstat(path)
	if errors.Is(err, os.ErrNotExist) {
		return disk.Writable(filepath.Dir(path))
	}
	if err == nil && info.Mode().IsRegular() {
		content, _ := os.ReadFile(path) // What cannot be read has no seal.
		// A page from an earlier release may have any name.
		for _, as := range []string{path, ".html"} {
			if end := len(content) - len(seal(as, nil)); end >= 0 && bytes.Equal(content[end:], seal(as, content[:end])) {
				return disk.Writable(filepath.Dir(path))
			}
		}
		if found := sealPattern.FindSubmatch(content); found != nil {
			if version, _ := strconv.Atoi(string(found[1])); version > sealVersion {
				return fmt.Errorf("%s is from a newer kernel-setup: use that, or choose another file with --out", path)
			}
		}
	}
	return notOurs(path)
}

func notOurs(path string) error {
	return fmt.Errorf("%s was not written by export, or has been edited since: "+
		"move it away, or choose another file with --out", path)
}

// Single writes an exported file to path, in one step. Before that it writes the pictures that
// the file needs, whose names are from its folder and end as [NameByContent] has them.
// Afterwards it removes those that only the file's last version needed.
func Single(path string, content []byte, pictures map[string][]byte) error {
	if err := CheckSingle(path); err != nil {
		return err
	}
	dir := filepath.Dir(path)
	for name, picture := range pictures {
		file := filepath.Join(dir, name)
		if old, err := os.ReadFile(file); err == nil && !bytes.Equal(old, picture) {
			return notOurs(file)
		}
		if err := writeFile(file, picture); err != nil {
			return err
		}
	}
	previous, _ := os.ReadFile(path) // There may be none.
	if err := writeFile(path, slices.Concat(content, seal(path, content))); err != nil {
		return err
	}
	return removeUnused(dir, previous, pictures)
}

func writeFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return atomicfile.Write(path, content, 0o644)
}

// NameByContent returns a name for a picture's file that shows whether it has been edited.
func NameByContent(stem, extension string, content []byte) string {
	return fmt.Sprintf("%s-%.8s.%s", stem, digest(content), extension)
}

// included matches the file of a picture in LaTeX.
var included = regexp.MustCompile(`\{([\w-]+/([\w-]+)-[0-9a-f]{8}\.([a-z]+))\}`)

// removeUnused removes the unedited pictures that an earlier source named, unless they are wanted.
func removeUnused(dir string, source []byte, wanted map[string][]byte) error {
	for _, m := range included.FindAllStringSubmatch(string(source), -1) {
		file := filepath.Join(dir, m[1])
		content, err := os.ReadFile(file)
		if err == nil && wanted[m[1]] == nil && path.Base(m[1]) == NameByContent(m[2], m[3], content) {
			if err := os.Remove(file); err != nil {
				return err
			}
		}
	}
	return nil
}
