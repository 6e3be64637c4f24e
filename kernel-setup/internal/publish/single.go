package publish

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/google/renameio/v2"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/disk"
)

const sealVersion = 1

// sealPattern finds the version of a seal.
var sealPattern = regexp.MustCompile(`<!-- robustml export (\d+) .*-->\n$`)

// seal is the comment that ends a single page. A page has no record beside it,
// so it carries its own hash, by which a later export knows it to be untouched.
func seal(page []byte) []byte {
	return fmt.Appendf(nil, "<!-- robustml export %d %s -->\n", sealVersion, digest(page))
}

// CheckSingle says whether [Single] could write to path. It changes nothing.
func CheckSingle(path string) error {
	info, err := os.Lstat(path)
	if errors.Is(err, os.ErrNotExist) {
		return disk.Writable(filepath.Dir(path))
	}
	if err == nil && info.Mode().IsRegular() {
		content, _ := os.ReadFile(path) // What cannot be read has no seal.
		if end := len(content) - len(seal(nil)); end >= 0 && bytes.Equal(content[end:], seal(content[:end])) {
			return disk.Writable(filepath.Dir(path))
		}
		if found := sealPattern.FindSubmatch(content); found != nil {
			if version, _ := strconv.Atoi(string(found[1])); version > sealVersion {
				return fmt.Errorf("%s is from a newer kernel-setup: use that, or choose another file with --out", path)
			}
		}
	}
	return fmt.Errorf("%s was not written by export, or has been edited since: move it away, or choose another file with --out", path)
}

// Single writes one HTML page to path, in one step.
func Single(path string, page []byte) error {
	if err := CheckSingle(path); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return renameio.WriteFile(path, slices.Concat(page, seal(page)), 0o644, renameio.WithTempDir(filepath.Dir(path)))
}
