package knn

import (
	"context"
	"encoding/gob"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/batch"
	"github.com/rml-notebooks/robustml/rml/internal/codec"
	"github.com/rml-notebooks/robustml/rml/internal/encode"
)

// A Model is the encoded training rows and a number of neighbours.
type Model struct {
	schema  rml.Schema
	encoder encode.Encoder
	x, y, w []float64
	k       float64
}

// Schema returns the schema of the training data.
func (m *Model) Schema() rml.Schema { return m.schema.Clone() }

// Complexity returns n/k, the effective number of parameters.
func (m *Model) Complexity() float64 { return floats.Sum(m.w) / m.k }

// Predict gives each row its neighbours' mean target, or their classes' shares.
func (m *Model) Predict(ctx context.Context, d *rml.Dataset) (*rml.Predictions, error) {
	return batch.Only(m.predict(ctx, d, []float64{m.k}))
}

// predict predicts with each of ks, which fall from m.k.
func (m *Model) predict(ctx context.Context, d *rml.Dataset, ks []float64) ([]*rml.Predictions, error) {
	query, sums := make([]float64, m.encoder.Width()), make([]float64, m.schema.Outputs())
	var near []neighbour
	return batch.Predict(ctx, m.schema, d, len(ks), func(out [][]float64, x []float64) {
		m.encoder.Row(query, x)
		near = m.nearest(near, query, m.k)
		clear(sums)
		taken, next := 0.0, 0
		for step, k := range slices.Backward(ks) {
			for ; next < len(near)-1 && taken+m.w[near[next].row()] < k; next++ {
				taken += m.vote(sums, near[next].row(), m.w[near[next].row()])
			}
			copy(out[step], sums)
			m.vote(out[step], near[next].row(), k-taken) // the last neighbour makes up the rest
			for j := range out[step] {
				out[step][j] /= k
			}
		}
	})
}

// vote adds a row's label to sums with a weight, which it returns.
func (m *Model) vote(sums []float64, row int, weight float64) float64 {
	output, value := batch.Target(m.schema.Task(), m.y[row])
	sums[output] += weight * value
	return weight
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
	*m = Model{s.Schema, s.Encoder, x, y, w, s.K}
	return nil
}
