package train

import (
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/batch"
	"github.com/rml-notebooks/robustml/rml/internal/codec"
	"github.com/rml-notebooks/robustml/rml/internal/encode"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// A Stop says why a run ended.
type Stop string

// The reasons for stopping.
const (
	// Finished means that every epoch was run.
	Finished Stop = "ran every epoch"
	// Stalled means that the held-out loss did not fall for Patience epochs.
	Stalled Stop = "no held-out progress"
	// NoWeight means that the weighting came to give every row the weight zero.
	NoWeight Stop = "every weight fell to zero"
	// OneAnswer means that all the labels are the same, so there was nothing to learn.
	OneAnswer Stop = "all labels are the same"
)

var errEmpty = errors.New("train: the model is empty; fit one first")

// A Model is a fitted linear model or multilayer perceptron.
type Model struct {
	coding coding
	net    network
	epochs int
	stop   Stop
}

func (m *Model) empty() bool { return m == nil || m.net.layers == nil }

// Schema returns the schema of the training data.
func (m *Model) Schema() rml.Schema { return cmp.Or(m, new(Model)).coding.Schema.Clone() }

// Complexity returns ‖W‖, the norm of the weights of all layers, without the intercepts.
func (m *Model) Complexity() float64 { return cmp.Or(m, new(Model)).net.norm() }

// Epochs returns how many epochs made this model. After early stopping it is the best.
func (m *Model) Epochs() int { return cmp.Or(m, new(Model)).epochs }

// Stop returns why the run ended.
func (m *Model) Stop() Stop { return cmp.Or(m, new(Model)).stop }

// Predict predicts each row of d.
func (m *Model) Predict(ctx context.Context, d *rml.Dataset) (*rml.Predictions, error) {
	return m.predict(ctx, d, (*pass).forward)
}

// predict calls forward for each block of encoded rows of d, in order.
func (m *Model) predict(
	ctx context.Context, d *rml.Dataset, forward func(p *pass, x simd.Matrix),
) (*rml.Predictions, error) {
	if m.empty() {
		return nil, errEmpty
	}
	p := newPass(m.net, m.coding.scores(), passRows)
	block := func(out []simd.Matrix, x simd.Matrix) {
		forward(p, x)
		for i := range p.rows {
			m.coding.decode(out[0].Row(i), p.scores(i))
		}
	}
	predictions, err := batch.Only(batch.Blocks(ctx, m.coding.Schema, m.coding.Encoder, d, 1, block))
	if err != nil {
		return nil, err
	}
	return predictions, predictions.Check(d)
}

// Frame returns a line for each parameter: "layer", from 1; "from", which is an encoded
// feature, a unit of the layer before or "intercept"; "to", which is a unit, a class or
// the label; and "weight". Weights apply to standardised features and labels.
func (m *Model) Frame() dataframe.DataFrame {
	m = cmp.Or(m, new(Model))
	var layers []int
	var from, to []string
	var weights []float64
	inputs := encode.Names(m.coding.Schema)
	for k, l := range m.net.layers {
		outputs := m.coding.outputNames()
		if k+1 < len(m.net.layers) {
			outputs = make([]string, len(l.intercepts))
			for j := range outputs {
				outputs[j] = fmt.Sprint("unit ", j+1)
			}
		}
		for j, output := range outputs {
			from, weights = append(append(from, "intercept"), inputs...), append(append(weights, l.intercepts[j]), l.unit(j)...)
			for len(to) < len(from) {
				layers, to = append(layers, k+1), append(to, output)
			}
		}
		inputs = outputs
	}
	return dataframe.New(series.New(layers, series.Int, "layer"), series.New(from, series.String, "from"),
		series.New(to, series.String, "to"), series.New(weights, series.Float, "weight"))
}

var format = codec.Format{Name: "train.Model", Version: 1}

func init() { gob.Register(new(Model)) }

type stored struct {
	Coding coding
	Hidden []int
	Epochs int
	Stop   Stop
}

// MarshalBinary encodes the model in a versioned format.
func (m *Model) MarshalBinary() ([]byte, error) {
	if m.empty() {
		return nil, errEmpty
	}
	return codec.Marshal(format, stored{m.coding, m.hidden(), m.epochs, m.stop}, m.net.parameters)
}

// UnmarshalBinary decodes what [Model.MarshalBinary] wrote.
func (m *Model) UnmarshalBinary(data []byte) error {
	var parameters []float64
	s, err := codec.Unmarshal[stored](format, data, &parameters)
	if err != nil {
		return err
	}
	sizes := s.Coding.sizes(s.Hidden)
	if !s.Coding.sound() || slices.Min(sizes) < 1 ||
		slices.Max(sizes) > maxParameters || countUnits(s.Hidden) > maxUnits ||
		len(parameters) > maxParameters || len(parameters) != countParameters(sizes) || !finite(floats.Sum(parameters)) {
		return format.Damaged()
	}
	*m = Model{s.Coding, newNetwork(sizes, parameters), s.Epochs, s.Stop}
	return nil
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }
