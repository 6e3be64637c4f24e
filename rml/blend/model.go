package blend

import (
	"context"
	"encoding/gob"
	"errors"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/basemodel"
	"github.com/rml-notebooks/robustml/rml/internal/codec"
)

var errEmpty = errors.New("blend: the model is empty; fit one first")

// A Model is a stack of base models. It holds its training rows, as its kernels need them.
type Model struct {
	members *basemodel.Ensemble
	stack   stored
}

// stored is all but the base models. Just one of Classes and Number is set.
type stored struct {
	Names   []string
	Shares  []float64
	Classes *classStack  `json:",omitempty"`
	Number  *numberStack `json:",omitempty"`
}

func (s stored) apply(predictions []*mat.Dense) *mat.Dense {
	if s.Classes != nil {
		return s.Classes.apply(predictions)
	}
	return s.Number.apply(predictions)
}

func (m *Model) empty() bool { return m == nil || m.members == nil }

// Schema returns the schema of the training data.
func (m *Model) Schema() rml.Schema {
	if m.empty() {
		return rml.Schema{}
	}
	return m.members.Schema()
}

// Complexity returns the number of base models.
func (m *Model) Complexity() float64 {
	if m.empty() {
		return 0
	}
	return float64(m.members.Len())
}

// Predict gives each row the probability of each true class, or the mean of a right label. That
// stays within the range of the training labels.
func (m *Model) Predict(ctx context.Context, d *rml.Dataset) (*rml.Predictions, error) {
	if m.empty() {
		return nil, errEmpty
	}
	values, err := m.members.Predict(ctx, d, m.stack.apply)
	if err != nil {
		return nil, err
	}
	p := &rml.Predictions{Classes: m.Schema().Classes, Values: values}
	return p, p.Check(d)
}

// Frame returns a line for each base model, with its name and its share of the stack's weight.
func (m *Model) Frame() dataframe.DataFrame {
	if m.empty() {
		return dataframe.DataFrame{Err: errEmpty}
	}
	return dataframe.New(
		series.New(m.stack.Names, series.String, "model"), series.New(m.stack.Shares, series.Float, "share"))
}

var format = codec.Format{Name: "blend.Model", Version: 1}

func init() { gob.Register(new(Model)) }

// MarshalBinary encodes the model in a versioned format.
func (m *Model) MarshalBinary() ([]byte, error) {
	if m.empty() {
		return nil, errEmpty
	}
	members, err := m.members.MarshalBinary()
	if err != nil {
		return nil, err
	}
	return codec.MarshalParts(format, m.stack, members)
}

// UnmarshalBinary decodes what [Model.MarshalBinary] wrote.
func (m *Model) UnmarshalBinary(data []byte) error {
	s, parts, err := codec.UnmarshalParts[stored](format, data)
	if err != nil {
		return err
	}
	if len(parts) != 1 {
		return format.Damaged()
	}
	members := new(basemodel.Ensemble)
	if err := members.UnmarshalBinary(parts[0]); err != nil {
		return err
	}
	if !s.suits(members.Len(), len(members.Schema().Classes)) {
		return format.Damaged()
	}
	*m = Model{members, s}
	return nil
}

func (s stored) suits(models, classes int) bool {
	switch {
	case len(s.Names) != models || len(s.Shares) != models:
		return false
	case classes > 0:
		return s.Classes != nil && s.Classes.Stacker.Suits(models, classes) && s.Classes.Calibration.Suits(classes)
	}
	return s.Classes == nil && s.Number != nil && len(s.Number.Coefficients) == models+1
}
