package models

import (
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"slices"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/builtin"
	"github.com/rml-notebooks/robustml/rml/internal/calibrate"
	"github.com/rml-notebooks/robustml/rml/internal/codec"
	"github.com/rml-notebooks/robustml/rml/table"
)

var errEmpty = errors.New("models: the model is empty; fit one first")

// A Model is what [Fit] returns: a learner's model, with its calibration, an estimate of how well it
// predicts, and the style of its table.
type Model struct {
	inner  rml.Model
	record record
}

type record struct {
	Estimate    Estimate
	Calibration *calibrate.Map `json:",omitempty"`
	Style       *table.Style   `json:",omitempty"`
}

// Unwrap returns the learner's own model, without the calibration.
func (m *Model) Unwrap() rml.Model { return cmp.Or(m, new(Model)).inner }

// Estimate says how well the model predicts.
func (m *Model) Estimate() Estimate {
	e := cmp.Or(m, new(Model)).record.Estimate
	e.Scores = slices.Clone(e.Scores)
	return e
}

// Schema returns the schema of the training data.
func (m *Model) Schema() rml.Schema {
	if m.Unwrap() == nil {
		return rml.Schema{}
	}
	return m.inner.Schema()
}

// Complexity returns that of the learner's model, or 0 if it has none.
func (m *Model) Complexity() float64 {
	if measured, ok := m.Unwrap().(rml.Measured); ok {
		return measured.Complexity()
	}
	return 0
}

// Predict returns the learner's predictions, calibrated if they are probabilities.
func (m *Model) Predict(ctx context.Context, d *rml.Dataset) (*rml.Predictions, error) {
	if m.Unwrap() == nil {
		return nil, errEmpty
	}
	p, err := m.inner.Predict(ctx, d)
	if err == nil {
		err = p.Check(d)
	}
	if err != nil {
		return nil, err
	}
	if m.record.Calibration != nil {
		m.record.Calibration.Apply(p.Values)
	}
	return p, p.Check(d)
}

var format = codec.Format{Name: "models.Model", Version: 1}

func init() { gob.Register(new(Model)) }

// MarshalBinary encodes the model in a versioned format, if the learner's model is built in.
func (m *Model) MarshalBinary() ([]byte, error) {
	if m.Unwrap() == nil {
		return nil, errEmpty
	}
	if _, err := emptyTwin(m.inner); err != nil {
		return nil, err
	}
	inner, err := m.inner.(builtin.Model).MarshalBinary()
	if err != nil {
		return nil, err
	}
	return codec.MarshalParts(format, m.record, inner)
}

// UnmarshalBinary decodes what [Model.MarshalBinary] wrote.
func (m *Model) UnmarshalBinary(data []byte) error {
	r, parts, err := codec.UnmarshalParts[record](format, data)
	if err != nil {
		return err
	}
	if len(parts) != 1 {
		return format.Damaged()
	}
	inner, err := empty(codec.Name(parts[0]))
	if err == nil {
		err = inner.UnmarshalBinary(parts[0])
	}
	if err != nil {
		return err
	}
	if r.Calibration != nil && !r.Calibration.Suits(inner.Schema().Outputs()) {
		return format.Damaged()
	}
	*m = Model{inner, r}
	return nil
}
