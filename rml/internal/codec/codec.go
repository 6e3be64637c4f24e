// Package codec is the envelope of every stored value: one line with the
// format's name, its version and a CRC-32 of the rest, and then JSON. Equal
// values give equal bytes.
package codec

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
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

// Marshal encodes v.
func Marshal[T any](f Format, v T) ([]byte, error) {
	body, err := json.Marshal(v)
	if err != nil {
		return nil, fmt.Errorf("storing a %s: %w", f.Name, err)
	}
	body = append(body, '\n')
	return append(fmt.Appendf(nil, "%s v%d %08x\n", f.Name, f.Version, crc32.ChecksumIEEE(body)), body...), nil
}

// Unmarshal decodes what Marshal wrote.
func Unmarshal[T any](f Format, data []byte) (v T, err error) {
	var (
		stored Format
		sum    uint32
	)
	header, body, _ := bytes.Cut(data, []byte("\n"))
	if _, err := fmt.Sscanf(string(header), "%s v%d %x", &stored.Name, &stored.Version, &sum); err != nil {
		return v, fmt.Errorf("this is not a stored %s; pass bytes that MarshalBinary wrote", f.Name)
	}
	switch {
	case stored.Name != f.Name:
		return v, fmt.Errorf("this is a stored %.40q, not a %s; decode it into that type", stored.Name, f.Name)
	case stored.Version > f.Version:
		return v, fmt.Errorf("the stored %s has version %d, and this build reads up to %d; update rml", f.Name, stored.Version, f.Version)
	case stored.Version < 1 || sum != crc32.ChecksumIEEE(body) || json.Unmarshal(body, &v) != nil:
		return v, f.Damaged()
	}
	return v, nil
}

// Floats are stored as the base64 of their little-endian bits, which is exact
// and quick, and keeps NaN. An empty slice is read back as nil.
type Floats []float64

// MarshalText implements [encoding.TextMarshaler].
func (f Floats) MarshalText() ([]byte, error) {
	raw := make([]byte, 0, 8*len(f))
	for _, v := range f {
		raw = binary.LittleEndian.AppendUint64(raw, math.Float64bits(v))
	}
	return base64.StdEncoding.AppendEncode(nil, raw), nil
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (f *Floats) UnmarshalText(text []byte) error {
	raw, err := base64.StdEncoding.AppendDecode(nil, text)
	if err != nil || len(raw)%8 != 0 {
		return errors.New("not a list of floats")
	}
	if *f = nil; len(raw) > 0 {
		*f = make(Floats, len(raw)/8)
	}
	for i := range *f {
		(*f)[i] = math.Float64frombits(binary.LittleEndian.Uint64(raw[8*i:]))
	}
	return nil
}
