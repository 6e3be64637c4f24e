package svm

import (
	"encoding/gob"
	"slices"

	"github.com/rml-notebooks/robustml/rml/internal/codec"
)

var format = codec.Format{Name: "svm.Model", Version: 1}

func init() { gob.Register(new(Model)) }

type stored struct {
	Basis    basis
	Machines []machine
}

// MarshalBinary encodes the model, support vectors included, in a versioned format.
func (m *Model) MarshalBinary() ([]byte, error) {
	if m.empty() {
		return nil, errEmpty
	}
	return codec.Marshal(format, stored{m.basis, m.machines}, m.basis.x)
}

// UnmarshalBinary decodes what [Model.MarshalBinary] wrote.
func (m *Model) UnmarshalBinary(data []byte) error {
	var x []float64
	s, err := codec.Unmarshal[stored](format, data, &x)
	if err != nil {
		return err
	}
	b := s.Basis
	b.x = x
	sound := b.Encoder.Fits(b.Schema) && len(x) == len(b.IDs)*b.Encoder.Width() &&
		b.Kernel.Degree >= 0 && b.Kernel.Degree <= maxDegree && b.Kernel.Gamma >= 0 &&
		len(b.Classes) > 0 && below(len(b.Schema.Classes), b.Classes...)
	for _, c := range s.Machines {
		sound = sound && below(len(b.Schema.Classes), c.Negative, c.Positive) &&
			len(c.Beta) == len(c.Rows) && below(len(b.IDs), c.Rows...)
	}
	if !sound {
		return format.Damaged()
	}
	*m = Model{b, s.Machines}
	return nil
}

// below reports whether each index is one of n.
func below(n int, indices ...int) bool {
	return !slices.ContainsFunc(indices, func(i int) bool { return i < 0 || i >= n })
}
