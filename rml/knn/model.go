package knn

import (
	"cmp"
	"context"
	"encoding/gob"
	"errors"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/batch"
	"github.com/rml-notebooks/robustml/rml/internal/codec"
	"github.com/rml-notebooks/robustml/rml/internal/encode"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// A Model is the encoded training rows and a number of neighbours.
type Model struct {
	schema  rml.Schema
	encoder encode.Encoder
	x, y, w []float64
	total   float64 // of the weights
	k       float64
}

var errEmpty = errors.New("knn: the model is empty; fit one first")

func (m *Model) empty() bool { return m == nil || len(m.y) == 0 }

// Schema returns the schema of the training data.
func (m *Model) Schema() rml.Schema { return cmp.Or(m, new(Model)).schema.Clone() }

// Complexity returns n/k, the effective number of parameters.
func (m *Model) Complexity() float64 {
	if m.empty() {
		return 0
	}
	return m.total / m.k
}

// Predict gives each row its neighbours' mean target, or their classes' shares.
func (m *Model) Predict(ctx context.Context, d *rml.Dataset) (*rml.Predictions, error) {
	if m.empty() {
		return nil, errEmpty
	}
	return batch.Only(m.predict(ctx, d, []float64{m.k}))
}

// predict predicts with each of ks, which fall from m.k.
func (m *Model) predict(ctx context.Context, d *rml.Dataset, ks []float64) ([]*rml.Predictions, error) {
	d, err := m.schema.Align(d)
	if err != nil {
		return nil, err
	}
	s := m.newSearch(d.Len())
	votes := newVoters(m.schema.Task(), m.y, m.w).newPoll(m.schema, d, ks)
	err = batch.Encoded(ctx, m.encoder, d, func(first, _ int, x simd.Matrix) {
		s.each(x, func(query int, distances []float64) {
			votes.vote(first+query, s.nearest(distances, m.k))
		})
	})
	if err != nil {
		return nil, err
	}
	return votes.predictions, nil
}

var format = codec.Format{Name: "knn.Model", Version: 1}

func init() { gob.Register(new(Model)) }

type stored struct {
	Schema  rml.Schema
	Encoder encode.Encoder
	K       float64
}

// MarshalBinary encodes the model, training rows included, in a versioned format.
func (m *Model) MarshalBinary() ([]byte, error) {
	if m.empty() {
		return nil, errEmpty
	}
	return codec.Marshal(format, stored{m.schema, m.encoder, m.k}, m.x, m.y, m.w)
}

// UnmarshalBinary decodes what [Model.MarshalBinary] wrote.
func (m *Model) UnmarshalBinary(data []byte) error {
	var x, y, w []float64
	s, err := codec.Unmarshal[stored](format, data, &x, &y, &w)
	if err != nil {
		return err
	}
	n := len(y)
	sound := n > 0 && s.K > 0 && s.Encoder.Fits(s.Schema) && len(w) == n && len(x) == n*s.Encoder.Width()
	for _, label := range y {
		output, _ := batch.Target(s.Schema.Task(), label)
		sound = sound && output >= 0 && output < s.Schema.Outputs()
	}
	if !sound {
		return format.Damaged()
	}
	*m = Model{s.Schema, s.Encoder, x, y, w, floats.Sum(w), s.K}
	return nil
}
