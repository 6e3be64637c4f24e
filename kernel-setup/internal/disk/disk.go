// Package disk finds out whether results can be kept, and why they could not.
package disk

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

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

// Full reports whether an error comes of a full disk. It goes by the text, which
// may be that of another program.
func Full(err error) bool {
	text := strings.ToLower(err.Error())
	return strings.Contains(text, unix.ENOSPC.Error()) || strings.Contains(text, unix.EDQUOT.Error())
}
