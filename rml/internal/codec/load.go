package codec

import (
	"encoding"
	"fmt"
	"os"

	"github.com/rml-notebooks/robustml/internal/trail"
)

// Load decodes the value that is stored in a file.
func Load[T any, P interface {
	*T
	encoding.BinaryUnmarshaler
}](path string) (*T, error) {
	trail.Add(trail.Read, path)
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	v := new(T)
	if err := P(v).UnmarshalBinary(data); err != nil {
		return nil, fmt.Errorf("%q: %w", path, err)
	}
	return v, nil
}
