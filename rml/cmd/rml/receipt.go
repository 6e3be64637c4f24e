package main

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/rml-notebooks/robustml/internal/cache"
)

// Running a command again should replace its output, but not once the user has edited it.
// So each table that is written leaves a receipt in the cache: an empty entry, named by a
// hash of the table and its path. A receipt that is lost costs only an --overwrite.

// remember leaves a receipt for the file at path, if it can.
func remember(path string) {
	folder, key, err := receipt(path)
	if err == nil {
		_ = folder.Put(key, nil)
	}
}

// untouched reports whether the file at path is empty, or just as rml wrote it there.
func untouched(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	folder, key, err := receipt(path)
	if err != nil {
		return info.Size() == 0
	}
	_, found := folder.Get(key)
	// Earlier releases left theirs in a folder of their own.
	_, err = os.Stat(filepath.Join(filepath.Dir(folder.Dir), "written", fmt.Sprintf("%x", key)))
	return found || err == nil || info.Size() == 0
}

func receipt(path string) (folder *cache.Folder, key cache.Key, err error) {
	path, err = filepath.Abs(path)
	if err != nil {
		return nil, key, err
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, key, err
	}
	defer f.Close() //nolint:errcheck // it is only read
	h := sha256.New()
	fmt.Fprintf(h, "%q", path)
	if _, err := io.Copy(h, f); err != nil {
		return nil, key, err
	}
	folder, err = cache.Default()
	return folder, cache.Key(h.Sum(nil)), err
}
