// Package codec is the envelope of every stored value. It has three parts:
//
//   - a line with the format's name, its version and a CRC-32 of the rest;
//   - a line of JSON;
//   - any number of arrays of float64, each a count and then the values, all as
//     little-endian 64-bit words. That is exact and quick, and keeps NaN.
//
// A value that is made of other stored values has those in place of the arrays, each a length and
// then its bytes. Equal values give equal bytes.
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
	var words []byte
	for _, array := range arrays {
		words = binary.LittleEndian.AppendUint64(slices.Grow(words, 8+8*len(array)), uint64(len(array)))
		for _, x := range array {
			words = binary.LittleEndian.AppendUint64(words, math.Float64bits(x))
		}
	}
	return seal(f, v, words)
}

// MarshalParts encodes v as JSON, followed by other stored values.
func MarshalParts[T any](f Format, v T, parts ...[]byte) ([]byte, error) {
	var pieces [][]byte
	for _, part := range parts {
		pieces = append(pieces, binary.LittleEndian.AppendUint64(nil, uint64(len(part))), part)
	}
	return seal(f, v, pieces...)
}

// seal puts the first two lines before the pieces of binary data.
func seal[T any](f Format, v T, pieces ...[]byte) ([]byte, error) {
	text, err := json.Marshal(v)
	if err != nil {
		return nil, fmt.Errorf("storing a %s: %w", f.Name, err)
	}
	body := append([][]byte{text, {'\n'}}, pieces...)
	var sum uint32
	for _, piece := range body {
		sum = crc32.Update(sum, crc32.IEEETable, piece)
	}
	header := fmt.Appendf(nil, "%s v%d %08x\n", f.Name, f.Version, sum)
	return slices.Concat(slices.Insert(body, 0, header)...), nil
}

// Name returns the name of the format that some stored bytes claim to have.
func Name(data []byte) string {
	name, _, _ := bytes.Cut(data, []byte(" "))
	return string(name)
}

// Unmarshal decodes what Marshal wrote. An empty array is read back as nil.
func Unmarshal[T any](f Format, data []byte, arrays ...*[]float64) (T, error) {
	v, words, err := open[T](f, data)
	if err == nil && !readArrays(words, arrays) {
		err = f.Damaged()
	}
	return v, err
}

// UnmarshalParts decodes what MarshalParts wrote. The parts share the memory of data.
func UnmarshalParts[T any](f Format, data []byte) (v T, parts [][]byte, err error) {
	v, rest, err := open[T](f, data)
	for err == nil && len(rest) > 0 {
		if len(rest) < 8 || binary.LittleEndian.Uint64(rest) > uint64(len(rest)-8) {
			return v, nil, f.Damaged()
		}
		end := 8 + binary.LittleEndian.Uint64(rest)
		parts = append(parts, rest[8:end])
		rest = rest[end:]
	}
	return v, parts, err
}

// open checks what seal wrote, and returns the value and the binary data.
func open[T any](f Format, data []byte) (v T, rest []byte, err error) {
	var (
		stored Format
		sum    uint32
	)
	header, body, _ := bytes.Cut(data, []byte("\n"))
	if _, err := fmt.Sscanf(string(header), "%s v%d %x", &stored.Name, &stored.Version, &sum); err != nil {
		return v, nil, fmt.Errorf("this is not a stored %s; pass bytes that MarshalBinary wrote", f.Name)
	}
	text, rest, _ := bytes.Cut(body, []byte("\n"))
	switch {
	case stored.Name != f.Name:
		return v, nil, fmt.Errorf("this is a stored %.40q, not a %s; decode it into that type", stored.Name, f.Name)
	case stored.Version > f.Version:
		return v, nil, fmt.Errorf("the stored %s has version %d, and this build reads up to %d; update rml",
			f.Name, stored.Version, f.Version)
	case stored.Version < 1 || sum != crc32.ChecksumIEEE(body) || json.Unmarshal(text, &v) != nil:
		return v, nil, f.Damaged()
	}
	return v, rest, nil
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
