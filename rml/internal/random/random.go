// Package random derives independent streams of random numbers from one seed.
package random

import (
	"encoding/binary"
	"math/rand/v2"
)

// New returns the stream that depends on these three arguments alone. Purpose,
// of at most 16 bytes, keeps apart the uses to which one seed is put: the rows
// that a split holds out are unrelated to those whose labels noise flips.
func New(seed uint64, purpose string, index int) *rand.Rand {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[0:], seed)
	binary.LittleEndian.PutUint64(key[8:], uint64(index))
	copy(key[16:], purpose)
	return rand.New(rand.NewChaCha8(key))
}
