//go:build !unix

package inputs

import (
	"os"
	"time"
)

// LastChange returns when a file was last modified.
func LastChange(path string) (time.Time, error) {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}, err
	}
	return info.ModTime(), nil
}
