package main

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/rml-notebooks/robustml/rml/internal/cache"
)

// Running a command again should replace its output, but not once the user has edited it.
// So each table that is written leaves a receipt in the cache: an empty file, named by a
// hash of the table and its path. A receipt that is lost costs only an --overwrite.

// mostReceipts is how many are kept. The oldest go first.
const mostReceipts = 10_000

// remember leaves a receipt for the file at path, if it can.
func remember(path string) {
	if receipts, key, err := receipt(path); err == nil && receipts.Write(key, nil) == nil {
		receipts.Prune(mostReceipts * cache.BlockSize)
	}
}

// untouched reports whether the file at path is empty, or just as rml wrote it there.
func untouched(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	receipts, key, err := receipt(path)
	if err == nil {
		_, err = os.Stat(receipts.Path(key))
	}
	return err == nil || info.Size() == 0
}

func receipt(path string) (receipts cache.Folder, key cache.Key, err error) {
	if receipts.Dir, err = cache.Dir("written"); err != nil {
		return receipts, key, err
	}
	if path, err = filepath.Abs(path); err != nil {
		return receipts, key, err
	}
	f, err := os.Open(path)
	if err != nil {
		return receipts, key, err
	}
	defer f.Close() //nolint:errcheck // it is only read
	h := sha256.New()
	fmt.Fprintf(h, "%q", path)
	_, err = io.Copy(h, f)
	return receipts, cache.Key(h.Sum(nil)), err
}
