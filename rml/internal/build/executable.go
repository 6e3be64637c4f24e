package build

import (
	"crypto/sha256"
	"io"
	"sync"
)

// Executable returns the hash of the running program's file.
func Executable() ([sha256.Size]byte, error) { return executable() }

var executable = sync.OnceValues(func() (sum [sha256.Size]byte, err error) {
	f, err := openExecutable()
	if err != nil {
		return sum, err
	}
	defer f.Close() //nolint:errcheck // it is only read
	h := sha256.New()
	_, err = io.Copy(h, f)
	h.Sum(sum[:0])
	return sum, err
})
