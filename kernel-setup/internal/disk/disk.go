// Package disk finds out, before any work is done, whether its results can be kept.
package disk

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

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
