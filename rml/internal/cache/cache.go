// Package cache keeps files that can be made again, each named by a hash.
//
// A file is written under another name and then renamed, so any number of processes
// may share a folder without locks. Nothing waits for the disk, which can take longer
// than the work that is saved: a file needs a checksum, in case of a power cut.
package cache

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"
)

// BlockSize is the least room that a file takes.
const BlockSize = 4096

// abandoned is the age of a draft whose writer has died.
const abandoned = time.Hour

// Dir returns the named folder under RML_CACHE, or else under the user's cache folder.
func Dir(name string) (string, error) {
	if root := os.Getenv("RML_CACHE"); root != "" {
		return filepath.Join(root, name), nil
	}
	user, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no cache folder; set RML_CACHE: %w", err)
	}
	return filepath.Join(user, "robustml", name), nil
}

// A Key is a hash of all that a file's content depends on.
type Key = [sha256.Size]byte

// A Folder holds a file for each key.
type Folder struct {
	Dir       string
	Extension string // of the files, with its dot
	Shared    bool   // whether the umask decides who may use them; otherwise only their owner may
}

// Path returns the file of a key.
func (f Folder) Path(key Key) string {
	return filepath.Join(f.Dir, fmt.Sprintf("%x%s", key, f.Extension))
}

func (f Folder) mode(shared fs.FileMode) fs.FileMode {
	if f.Shared {
		return shared
	}
	return shared & 0o700
}

// Make makes the folder, if need be.
func (f Folder) Make() error { return os.MkdirAll(f.Dir, f.mode(0o777)) }

// Read returns the file of a key, if it can be read, and marks it as used.
func (f Folder) Read(key Key) (data []byte, ok bool) {
	data, err := os.ReadFile(f.Path(key))
	if err != nil {
		return nil, false
	}
	_ = os.Chtimes(f.Path(key), time.Time{}, time.Now()) // a read-only folder is still of use
	return data, true
}

// Write replaces the file of a key in one step.
func (f Folder) Write(key Key, data []byte) error {
	if err := f.Make(); err != nil {
		return err
	}
	draft := filepath.Join(f.Dir, fmt.Sprintf(".%x%s%d", key, f.Extension, rand.Uint64()))
	err := os.WriteFile(draft, data, f.mode(0o666))
	if err == nil {
		err = os.Rename(draft, f.Path(key))
	}
	if err != nil {
		_ = os.Remove(draft) // it may never have been made
	}
	return err
}

// Prune removes the files used longest ago until the rest fit in room bytes. It leaves
// whatever Write did not make. It passes over errors: another process may be pruning too.
func (f Folder) Prune(room int64) {
	ours := regexp.MustCompile(`^(\.?)[0-9a-f]{64}` + regexp.QuoteMeta(f.Extension) + `\d*$`)
	entries, _ := os.ReadDir(f.Dir)
	var files []fs.FileInfo
	for _, entry := range entries {
		name := ours.FindStringSubmatch(entry.Name())
		info, err := entry.Info()
		switch {
		case name == nil || err != nil:
		case name[1] == "":
			files = append(files, info)
		case time.Since(info.ModTime()) > abandoned:
			_ = os.Remove(filepath.Join(f.Dir, info.Name()))
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range files {
		if room -= max(info.Size(), BlockSize); room < 0 {
			_ = os.Remove(filepath.Join(f.Dir, info.Name()))
		}
	}
}
