package main

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// Running a command again should replace its output, but not once the user has edited it.
// So each table that is written leaves a receipt in the cache: an empty file, named by a
// hash of the table and its path. A receipt that is lost costs only an --overwrite.

// remember leaves a receipt for the file at path, if it can.
func remember(path string) {
	if name, err := receipt(path); err == nil && os.MkdirAll(filepath.Dir(name), 0o777) == nil {
		_ = os.WriteFile(name, nil, 0o666)
	}
}

// untouched reports whether the file at path is empty, or just as rml wrote it there.
func untouched(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	name, err := receipt(path)
	if err == nil {
		_, err = os.Stat(name)
	}
	return err == nil || info.Size() == 0
}

func receipt(path string) (string, error) {
	cache := os.Getenv("RML_CACHE")
	if cache == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return "", err
		}
		cache = filepath.Join(user, "robustml")
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close() //nolint:errcheck // it is only read
	h := sha256.New()
	fmt.Fprintf(h, "%q", path)
	_, err = io.Copy(h, f)
	return filepath.Join(cache, "written", fmt.Sprintf("%x", h.Sum(nil))), err
}
