// Package cache keeps results that can be made again, each in a file named by a hash.
//
// A file is replaced in one step, so any number of processes may share a folder
// without locks. Nothing waits for the disk, which can take longer than the work that
// is saved. A checksum catches what a power cut has damaged.
package cache

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rml-notebooks/robustml/internal/atomicfile"
)

// A file is this line, the SHA-256 of the key and the data, and the data.
const header = "rml kept result 1\n"

const (
	defaultLimit = 3 << 30
	blockSize    = 4096      // The least room that a file takes.
	abandoned    = time.Hour // The age of a draft whose writer has died.
)

// A Key is a hash that names a result.
type Key = [sha256.Size]byte

// A Folder holds a file for each key.
type Folder struct {
	Dir string

	limit  int64       // In bytes, or 0 for none.
	perm   fs.FileMode // Of the folder. The umask applies.
	pruned sync.Once
}

// Root returns RML_CACHE, or else the project's folder in the user's cache.
func Root() (string, error) {
	root := os.Getenv("RML_CACHE")
	if root == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("no cache folder; set RML_CACHE: %w", err)
		}
		root = filepath.Join(user, "robustml")
	}
	return filepath.Abs(root)
}

// Default returns the user's private folder of results. Its first [Folder.Put] cuts it
// down to 3 GB, by removing those used longest ago.
func Default() (*Folder, error) {
	root, err := Root()
	if err != nil {
		return nil, err
	}
	return &Folder{Dir: filepath.Join(root, "results"), limit: defaultLimit, perm: 0o700}, nil
}

// At returns the folder at dir. Unless that is the default one, others may share it,
// and nothing is ever removed from it.
func At(dir string) *Folder {
	usual, err := Default()
	if err == nil && usual.Dir == dir {
		return usual
	}
	return &Folder{Dir: dir, perm: 0o777}
}

func (f *Folder) path(key Key) string { return filepath.Join(f.Dir, fmt.Sprintf("%x.kept", key)) }

// Make makes the folder, if need be.
func (f *Folder) Make() error { return os.MkdirAll(f.Dir, f.perm) }

func heading(key Key, data []byte) []byte {
	h := sha256.New()
	h.Write(key[:])
	h.Write(data)
	return h.Sum([]byte(header))
}

// Get returns the data stored under key. A file that is damaged, unreadable or of
// another version counts as absent.
func (f *Folder) Get(key Key) (data []byte, ok bool) {
	const start = len(header) + sha256.Size
	content, err := os.ReadFile(f.path(key))
	if err != nil || len(content) < start || !bytes.Equal(content[:start], heading(key, content[start:])) {
		return nil, false
	}
	_ = os.Chtimes(f.path(key), time.Time{}, time.Now()) // A read-only folder is still of use.
	return content[start:], true
}

// Put stores data under key.
func (f *Folder) Put(key Key, data []byte) error {
	content := append(heading(key, data), data...)
	if f.limit > 0 {
		size := max(int64(len(content)), blockSize)
		if size > f.limit {
			return fmt.Errorf("it takes %d MB, and the cache holds %d MB", size>>20, f.limit>>20)
		}
		f.pruned.Do(func() { f.prune(f.limit - size) })
	}
	if err := f.Make(); err != nil {
		return err
	}
	draft, err := atomicfile.Create(f.path(key), f.perm&0o666)
	if err != nil {
		return err
	}
	defer draft.Discard()
	if _, err := draft.Write(content); err != nil {
		return err
	}
	return draft.Rename()
}

// prune removes the files used longest ago until the rest fit in room bytes. It leaves
// whatever Put did not make. It passes over errors: another process may be pruning too.
func (f *Folder) prune(room int64) {
	ours := regexp.MustCompile(`^[0-9a-f]{64}\.kept$`)
	entries, _ := os.ReadDir(f.Dir)
	var files []fs.FileInfo
	for _, entry := range entries {
		info, err := entry.Info()
		switch {
		case err != nil:
		case ours.MatchString(info.Name()):
			files = append(files, info)
		case strings.HasPrefix(info.Name(), atomicfile.DraftPrefix) && time.Since(info.ModTime()) > abandoned:
			_ = os.Remove(filepath.Join(f.Dir, info.Name()))
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range files {
		room -= max(info.Size(), blockSize)
		if room < 0 {
			_ = os.Remove(filepath.Join(f.Dir, info.Name()))
		}
	}
}
