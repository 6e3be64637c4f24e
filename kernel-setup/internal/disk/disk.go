// Package disk writes files, and finds out whether that can be done or why it could not.
package disk

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// Write is like [os.WriteFile], and makes the file's folders too.
func Write(path string, content []byte, perm os.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, content, perm)
}

// Writable returns an error unless a folder can be written to or, if it is not
// there, made. It changes nothing.
func Writable(dir string) error {
	for at := dir; ; at = filepath.Dir(at) {
		err := unix.Access(at+"/.", unix.W_OK)
		if err == nil {
			return nil
		}
		if !errors.Is(err, os.ErrNotExist) || at == filepath.Dir(at) {
			return fmt.Errorf("cannot write to %s (%w)", dir, err)
		}
	}
}

// Full reports whether an error comes of a full disk. It goes by the text, which
// may be that of another program.
func Full(err error) bool {
	text := strings.ToLower(err.Error())
	return strings.Contains(text, unix.ENOSPC.Error()) || strings.Contains(text, unix.EDQUOT.Error())
}
