package linear

import (
	"context"
	"encoding/gob"
	"math"
	"slices"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/batch"
	"github.com/rml-notebooks/robustml/rml/internal/codec"
	"github.com/rml-notebooks/robustml/rml/internal/encode"
)

// A Model is a fitted linear model.
type Model struct {
	schema       rml.Schema
	basis        basis
	coefficients *mat.Dense // by output and term
	link         link
	complexity   float64
}

// A link turns linear scores into a prediction.
type link string

const (
	identityLink link = "identity"
	simplexLink  link = "simplex"
	softmaxLink  link = "softmax"
)

// Schema returns the schema of the training data.
func (m *Model) Schema() rml.Schema { return m.schema.Clone() }

// Complexity returns, for [Ridge], the effective degrees of freedom: the trace of
// the hat matrix. For [Logistic] it returns ‖w‖, the norm that is penalised.
func (m *Model) Complexity() float64 { return m.complexity }

// Predict predicts each row of d.
func (m *Model) Predict(ctx context.Context, d *rml.Dataset) (*rml.Predictions, error) {
	terms, encoded := make([]float64, m.basis.size()), make([]float64, m.basis.encoder.Width())
	p, err := batch.Only(batch.Predict(ctx, m.schema, d, 1, func(out [][]float64, x []float64) {
		m.basis.expand(terms, encoded, x)
		scores := out[0]
		for k := range scores {
			scores[k] = floats.Dot(m.coefficients.RawRowView(k), terms)
		}
		switch m.link {
		case simplexLink:
			project(scores)
		case softmaxLink:
			softmax(scores)
		}
	}))
	if err != nil {
		return nil, err
	}
	return p, p.Check(d) // a polynomial can overflow far from the training rows
}

// Frame returns the coefficients: a line for each term, and a column for the label
// or for each class. They apply to standardised features, unless the learner was
// Unscaled. A logistic model gives −Inf as the intercept of a class that it never saw.
func (m *Model) Frame() dataframe.DataFrame {
	outputs := m.schema.Classes
	if len(outputs) == 0 {
		outputs = []string{m.schema.Label}
	}
	columns := []series.Series{series.New(m.basis.names(m.schema), series.String, "term")}
	for k, name := range outputs {
		columns = append(columns, series.New(m.coefficients.RawRowView(k), series.Float, name))
	}
	return dataframe.New(columns...)
}

// softmax turns scores into probabilities in place, and returns ln Σ exp(score).
func softmax(scores []float64) float64 {
	top, sum := floats.Max(scores), 0.0
	for k, s := range scores {
		scores[k] = math.Exp(s - top)
		sum += scores[k]
	}
	for k := range scores {
		scores[k] /= sum
	}
	return top + math.Log(sum)
}

// project replaces scores by the nearest probabilities. That lowers them all by
// one amount and cuts them off at zero, so it keeps their order.
func project(scores []float64) {
	floats.AddConst(-floats.Max(scores), scores) // so that huge scores do not absorb the 1
	sorted := slices.Sorted(slices.Values(scores))
	slices.Reverse(sorted)
	sum, shift := 0.0, 0.0
	for i, s := range sorted {
		sum += s
		if candidate := (sum - 1) / float64(i+1); s > candidate {
			shift = candidate
		}
	}
	for k, s := range scores {
		scores[k] = max(0, s-shift)
	}
}

var format = codec.Format{Name: "linear.Model", Version: 1}

func init() { gob.Register(new(Model)) }

type stored struct {
	Schema     rml.Schema
	Encoder    encode.Encoder
	Degree     int
	Link       link
	Complexity float64
}

// MarshalBinary encodes the model in a versioned format.
func (m *Model) MarshalBinary() ([]byte, error) {
	return codec.Marshal(format, stored{m.schema, m.basis.encoder, m.basis.degree, m.link, m.complexity}, m.coefficients.RawMatrix().Data)
}

// UnmarshalBinary decodes what [Model.MarshalBinary] wrote.
func (m *Model) UnmarshalBinary(data []byte) error {
	var coefficients []float64
	s, err := codec.Unmarshal[stored](format, data, &coefficients)
	if err != nil {
		return err
	}
	if !s.Encoder.Fits(s.Schema) || !slices.Contains([]link{identityLink, simplexLink, softmaxLink}, s.Link) {
		return format.Damaged()
	}
	b, err := newBasis(s.Encoder, s.Degree)
	if err != nil || len(coefficients) != s.Schema.Outputs()*b.size() {
		return format.Damaged()
	}
	*m = Model{s.Schema, b, mat.NewDense(s.Schema.Outputs(), b.size(), coefficients), s.Link, s.Complexity}
	return nil
}
