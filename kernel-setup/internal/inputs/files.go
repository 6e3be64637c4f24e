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
	"time"

	"golang.org/x/sys/unix"
)

// The states of a file, other than the hash of its content.
const (
	absent  = "absent"
	folder  = "folder" // Followed by a hash of its names, if it was opened.
	unknown = "unknown"
)

// A File is a path that a run asked about, and what was there.
type File struct {
	Path   string `json:"path"`   // Absolute, but not cleaned: ".." may follow a link.
	Opened bool   `json:"opened"` // Otherwise the run only asked whether it was there.
	State  string `json:"state"`  // For a plain file, its SHA-256.
}

// Name returns the file's name without its folder.
func (f File) Name() string { return filepath.Base(f.Path) }

// Read reports whether the run opened a plain file.
func (f File) Read() bool {
	return f.Opened && f.State != absent && f.State != unknown && !strings.HasPrefix(f.State, folder)
}

// Changed reports whether something else is at the path now.
func (f File) Changed() bool { return f.State == unknown || f.look() != f.State }

// look returns the present state of the file.
func (f File) look() string {
	info, err := os.Stat(f.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, unix.ENOTDIR), errors.Is(err, unix.ENAMETOOLONG):
		return absent
	case err != nil, within("/proc", f.Path), within("/sys", f.Path), within("/dev", f.Path) && !within("/dev/shm", f.Path):
		return unknown
	case info.IsDir() && !f.Opened:
		return folder
	case info.IsDir():
		entries, err := os.ReadDir(f.Path)
		if err != nil {
			return unknown
		}
		names := make([]string, len(entries))
		for i, entry := range entries {
			names[i] = entry.Type().String() + entry.Name()
		}
		return folder + " " + sum(names...)
	case info.Mode().IsRegular():
		return hashFile(f.Path)
	}
	return unknown // A pipe or a device.
}

func hashFile(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return unknown
	}
	defer func() { _ = file.Close() }()
	h := sha256.New()
	if _, err := io.Copy(h, file); err != nil {
		return unknown
	}
	return fmt.Sprintf("%x", h.Sum(nil))
}

// touched reports whether a file, or the link to it, may have changed after t.
// It goes by the time of the last change of status, which no copy can set back.
func touched(path string, t time.Time) bool {
	var file, link unix.Stat_t
	if unix.Stat(path, &file) != nil || unix.Lstat(path, &link) != nil {
		return true
	}
	return time.Unix(file.Ctim.Unix()).After(t) || time.Unix(link.Ctim.Unix()).After(t)
}

// within reports whether path is dir or lies inside it.
func within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}
