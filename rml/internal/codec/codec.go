// Package codec is the envelope of every stored value. It has three parts:
//
//   - a line with the format's name, its version and a CRC-32 of the rest;
//   - a line of JSON;
//   - any number of arrays of float64, each a count and then the values, all as
//     little-endian 64-bit words. That is exact and quick, and keeps NaN.
//
// Equal values give equal bytes.
package codec

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
)

// A Format names a kind of stored value and the version that this build writes.
type Format struct {
	Name    string
	Version int
}

// Damaged returns the error for data that is not a sound value of this format.
func (f Format) Damaged() error {
	return fmt.Errorf("the stored %s is damaged or cut off; restore it or compute it again", f.Name)
}

// Marshal encodes v as JSON, followed by the arrays.
func Marshal[T any](f Format, v T, arrays ...[]float64) ([]byte, error) {
	body, err := json.Marshal(v)
	if err != nil {
		return nil, fmt.Errorf("storing a %s: %w", f.Name, err)
	}
	body = append(body, '\n')
	for _, array := range arrays {
		body = binary.LittleEndian.AppendUint64(slices.Grow(body, 8+8*len(array)), uint64(len(array)))
		for _, x := range array {
			body = binary.LittleEndian.AppendUint64(body, math.Float64bits(x))
		}
	}
	return append(fmt.Appendf(nil, "%s v%d %08x\n", f.Name, f.Version, crc32.ChecksumIEEE(body)), body...), nil
}

// Unmarshal decodes what Marshal wrote. An empty array is read back as nil.
func Unmarshal[T any](f Format, data []byte, arrays ...*[]float64) (v T, err error) {
	var (
		stored Format
		sum    uint32
	)
	header, body, _ := bytes.Cut(data, []byte("\n"))
	if _, err := fmt.Sscanf(string(header), "%s v%d %x", &stored.Name, &stored.Version, &sum); err != nil {
		return v, fmt.Errorf("this is not a stored %s; pass bytes that MarshalBinary wrote", f.Name)
	}
	text, words, _ := bytes.Cut(body, []byte("\n"))
	switch {
	case stored.Name != f.Name:
		return v, fmt.Errorf("this is a stored %.40q, not a %s; decode it into that type", stored.Name, f.Name)
	case stored.Version > f.Version:
		return v, fmt.Errorf("the stored %s has version %d, and this build reads up to %d; update rml",
			f.Name, stored.Version, f.Version)
	case stored.Version < 1 || sum != crc32.ChecksumIEEE(body) ||
		json.Unmarshal(text, &v) != nil || !readArrays(words, arrays):
		return v, f.Damaged()
	}
	return v, nil
}

// readArrays reports whether words held exactly these arrays.
func readArrays(words []byte, arrays []*[]float64) bool {
	for _, array := range arrays {
		if len(words) < 8 {
			return false
		}
		count := binary.LittleEndian.Uint64(words)
		words = words[8:]
		if count > uint64(len(words)/8) {
			return false
		}
		*array = slices.Grow([]float64(nil), int(count))
		for ; count > 0; count, words = count-1, words[8:] {
			*array = append(*array, math.Float64frombits(binary.LittleEndian.Uint64(words)))
		}
	}
	return len(words) == 0
}
