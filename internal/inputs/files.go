package inputs

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// The states of a file, other than the hash of its content.
const (
	absent = "absent"
	folder = "folder " // Followed by a hash of the names in it.

	// Unknown takes the place of a hash that could not be made.
	Unknown = "unknown"
)

// A File is a path that some work used, and what was there when it ended.
type File struct {
	Path    string `json:"path"`              // Not cleaned, since ".." may follow a link.
	Written bool   `json:"written,omitempty"` // Otherwise it was read, listed or looked for.
	State   string `json:"state"`             // For a plain file, its SHA-256.
}

// Name returns the file's name without its folder.
func (f File) Name() string { return filepath.Base(f.Path) }

// IsData reports whether the work read a plain file.
func (f File) IsData() bool {
	return !f.Written && f.State != absent && !strings.HasPrefix(f.State, folder)
}

// Changed reports whether something else is at the path now.
func (f File) Changed() bool { return f.State == Unknown || state(f.Path) != f.State }

func missing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ENAMETOOLONG)
}

// state describes what is at a path.
func state(path string) string {
	info, err := os.Stat(path)
	switch {
	case missing(err):
		return absent
	case err != nil, isVirtual(path):
		return Unknown
	case info.IsDir():
		entries, err := os.ReadDir(path)
		if err != nil {
			return Unknown
		}
		var names []string
		for _, entry := range entries {
			names = append(names, entry.Type().String()+entry.Name())
		}
		return folder + Sum(names...)
	case info.Mode().IsRegular():
		return HashFile(path)
	}
	return Unknown // A pipe or a device.
}

// isVirtual reports whether the system makes up a file's content for each reader.
func isVirtual(path string) bool {
	return Within("/proc", path) || Within("/sys", path) || Within("/dev", path) && !Within("/dev/shm", path)
}

// HashFile returns a file's SHA-256, or [Unknown].
func HashFile(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return Unknown
	}
	defer file.Close() //nolint:errcheck // It is only read.
	h := sha256.New()
	if _, err := io.Copy(h, file); err != nil {
		return Unknown
	}
	return fmt.Sprintf("%x", h.Sum(nil))
}

// ChangedAfter reports whether what is at a path may have changed after t. Call it after
// reading the file, so that no edit falls between.
func ChangedAfter(path string, t time.Time) bool {
	changed, err := LastChange(path)
	if missing(err) && filepath.Dir(path) != path {
		return ChangedAfter(filepath.Dir(path), t) // It may have been removed.
	}
	return err != nil || changed.After(t)
}

// Within reports whether path is dir or lies inside it.
func Within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}
