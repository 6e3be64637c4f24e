// Package store keeps the results of nb.Keep in the cache, each with a checksum.
package store

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/rml-notebooks/robustml/rml/internal/cache"
)

// A file is this line, the SHA-256 of the key and the data, and the data. The
// version covers the encoding of the data too.
const header = "rml kept result 1\n"

const defaultLimit = 2 << 30

// A Store is a folder of results.
type Store struct {
	Dir   string
	Limit int64 // in bytes; past it, the results used longest ago are removed
}

// Default returns the store in the user's cache.
func Default() (Store, error) {
	dir, err := cache.Dir("kept")
	return Store{Dir: dir, Limit: defaultLimit}, err
}

func (s Store) files() cache.Folder { return cache.Folder{Dir: s.Dir, Extension: ".kept"} }

func checksum(key cache.Key, data []byte) []byte {
	h := sha256.New()
	h.Write(key[:])
	h.Write(data)
	return h.Sum(nil)
}

// Get returns the data stored under key. A file that is damaged, unreadable or
// of another version counts as absent.
func (s Store) Get(key cache.Key) (data []byte, ok bool) {
	file, _ := s.files().Read(key)
	rest, ok := bytes.CutPrefix(file, []byte(header))
	if !ok || len(rest) < sha256.Size {
		return nil, false
	}
	sum, data := rest[:sha256.Size], rest[sha256.Size:]
	if !bytes.Equal(sum, checksum(key, data)) {
		return nil, false
	}
	return data, true
}

// Put stores data under key, and makes room for it.
func (s Store) Put(key cache.Key, data []byte) error {
	file := slices.Concat([]byte(header), checksum(key, data), data)
	if int64(len(file)) > s.Limit {
		return fmt.Errorf("it takes %d MB, and the cache holds %d MB", len(file)>>20, s.Limit>>20)
	}
	s.files().Prune(s.Limit - max(int64(len(file)), cache.BlockSize))
	return s.files().Write(key, file)
}
