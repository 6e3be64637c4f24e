// Package random derives independent streams of random numbers from one seed.
package random

import (
	"encoding/binary"
	"math/rand/v2"
	"strconv"

	"github.com/rml-notebooks/robustml/internal/trail"
)

// derived is the least seed that is taken to be drawn from another. People
// choose smaller ones, and only one draw of 64 bits in 16 million falls below.
const derived = 1 << 40

// New returns the stream that depends on these three arguments alone. Purpose,
// of at most 16 bytes, keeps apart the uses to which one seed is put: the rows
// that a split holds out are unrelated to those whose labels noise flips.
func New(seed uint64, purpose string, index int) *rand.Rand {
	if seed < derived && purpose != "claim" && purpose != "reruns" { // those two fix their own seeds
		trail.Add(trail.Seed, strconv.FormatUint(seed, 10))
	}
	var key [32]byte
	binary.LittleEndian.PutUint64(key[0:], seed)
	binary.LittleEndian.PutUint64(key[8:], uint64(index))
	copy(key[16:], purpose)
	return rand.New(rand.NewChaCha8(key))
}
