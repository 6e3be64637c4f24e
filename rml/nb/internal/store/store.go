// Package store keeps results in a folder of bounded size, one file for each key.
//
// Files are replaced atomically and carry a checksum, so any number of
// processes may share a folder without locks.
package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/google/renameio/v2"
)

// A file is this line, the SHA-256 of the key and the data, and the data. The
// version covers the encoding of the data too.
const header = "rml kept result 1\n"

const (
	defaultLimit = 2 << 30
	blockSize    = 4096      // the least that a file takes on disk
	abandoned    = time.Hour // the age of a temporary file whose writer has died
)

// ours matches the names of results and, with a leading dot, of their temporary files.
var ours = regexp.MustCompile(`^(\.?)[0-9a-f]{64}\.kept\d*$`)

// A Key names a result.
type Key = [sha256.Size]byte

// A Store is a folder of results.
type Store struct {
	Dir   string
	Limit int64 // in bytes; past it, the results used longest ago are removed
}

// Default returns the store under RML_CACHE, or else under the user's cache folder.
func Default() (Store, error) {
	root := os.Getenv("RML_CACHE")
	if root == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return Store{}, fmt.Errorf("no cache folder; set RML_CACHE: %w", err)
		}
		root = filepath.Join(cache, "robustml")
	}
	return Store{Dir: filepath.Join(root, "kept"), Limit: defaultLimit}, nil
}

func (s Store) path(key Key) string {
	return filepath.Join(s.Dir, hex.EncodeToString(key[:])+".kept")
}

func checksum(key Key, data []byte) []byte {
	h := sha256.New()
	h.Write(key[:])
	h.Write(data)
	return h.Sum(nil)
}

// Get returns the data stored under key. A file that is damaged, unreadable or
// of another version counts as absent.
func (s Store) Get(key Key) (data []byte, ok bool) {
	file, err := os.ReadFile(s.path(key))
	rest, ok := bytes.CutPrefix(file, []byte(header))
	if err != nil || !ok || len(rest) < sha256.Size {
		return nil, false
	}
	sum, data := rest[:sha256.Size], rest[sha256.Size:]
	if !bytes.Equal(sum, checksum(key, data)) {
		return nil, false
	}
	_ = os.Chtimes(s.path(key), time.Time{}, time.Now()) // a read-only store is still of use
	return data, true
}

// Put stores data under key, and makes room for it.
func (s Store) Put(key Key, data []byte) error {
	file := slices.Concat([]byte(header), checksum(key, data), data)
	if int64(len(file)) > s.Limit {
		return fmt.Errorf("it takes %d MB, and the cache holds %d MB", len(file)>>20, s.Limit>>20)
	}
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return err
	}
	s.prune(s.Limit - max(int64(len(file)), blockSize))
	return renameio.WriteFile(s.path(key), file, 0o600, renameio.WithTempDir(s.Dir))
}

// prune removes results until the rest fit in room. It passes over errors:
// another process may be removing the same files.
func (s Store) prune(room int64) {
	entries, _ := os.ReadDir(s.Dir)
	var results []fs.FileInfo
	for _, entry := range entries {
		name := ours.FindStringSubmatch(entry.Name())
		info, err := entry.Info()
		switch {
		case name == nil || err != nil:
		case name[1] == "":
			results = append(results, info)
		case time.Since(info.ModTime()) > abandoned:
			_ = os.Remove(filepath.Join(s.Dir, info.Name()))
		}
	}
	slices.SortFunc(results, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range results {
		if room -= max(info.Size(), blockSize); room < 0 {
			_ = os.Remove(filepath.Join(s.Dir, info.Name()))
		}
	}
}
