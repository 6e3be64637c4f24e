package basemodel

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/codec"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// discriminant is regularised discriminant analysis (Friedman, 1989) with heavy tails:
// each class follows a multivariate t. It sees what is peculiar to a class in how the
// features vary together, which distances and splits miss.
type discriminant struct{}

const (
	freedom    = 5    // of the t distribution
	sphericity = 0.01 // the share of a sphere in the pooled covariance
)

type classDensity struct {
	rows    float64
	centre  []float64
	shape   simd.Matrix // the scatter matrix, and in the end the precision matrix
	logPeak float64
}

func (discriminant) Fit(ctx context.Context, d *rml.Dataset) (rml.Model, error) {
	s := d.Schema()
	if s.Task() != rml.Classification {
		return nil, errors.New("discriminant analysis needs classes")
	}
	width := len(s.Features)
	members := make([][]int, len(s.Classes))
	for i := range d.Len() {
		members[int(d.Label(i))] = append(members[int(d.Label(i))], i)
	}
	x := simd.View(d.Len(), width, d.Matrix().RawMatrix().Data)
	weights := d.Weights()
	total := floats.Sum(weights)
	pooled := simd.New(width, width)
	classes := make([]classDensity, len(members))
	for k, rows := range members {
		classes[k] = scatter(x.Pick(rows), ints.Pick(weights, rows))
		for j := range width {
			simd.Axpy((1-sphericity)/total, classes[k].shape.Row(j), pooled.Row(j))
		}
	}
	trace := 1e-6
	for j := range width {
		trace += pooled.At(j, j)
	}
	for j := range width {
		pooled.Row(j)[j] += sphericity * trace / float64(width)
	}
	for k := range classes {
		if err := classes[k].finish(pooled, float64(width)/2+2); err != nil {
			return nil, err
		}
	}
	return &discriminantModel{s, classes}, ctx.Err()
}

type discriminantModel struct {
	schema  rml.Schema
	classes []classDensity
}

func (m *discriminantModel) Schema() rml.Schema { return m.schema.Clone() }

func (m *discriminantModel) Predict(ctx context.Context, d *rml.Dataset) (*rml.Predictions, error) {
	width := len(m.schema.Features)
	offset := make([]float64, width)
	return rml.NewModel(m.schema, func(out, x []float64) {
		for k, e := range m.classes {
			floats.SubTo(offset, x, e.centre)
			distance := 0.0
			for j, v := range offset {
				distance += v * simd.Dot(e.shape.Row(j), offset)
			}
			// The log density is halved, because such a model is always overconfident.
			out[k] = (e.logPeak - float64(width+freedom)/2*math.Log1p(distance/freedom)) / 2
		}
		simd.Softmax(out)
	}).Predict(ctx, d)
}

var discriminantFormat = codec.Format{Name: "basemodel.Discriminant", Version: 1}

func (m *discriminantModel) MarshalBinary() ([]byte, error) {
	var peaks, centres, shapes []float64
	for _, e := range m.classes {
		peaks = append(peaks, e.logPeak)
		centres = append(centres, e.centre...)
		shapes = append(shapes, e.shape.Clone().Data()...)
	}
	return codec.Marshal(discriminantFormat, m.schema, peaks, centres, shapes)
}

func (m *discriminantModel) UnmarshalBinary(data []byte) error {
	var peaks, centres, shapes []float64
	s, err := codec.Unmarshal[rml.Schema](discriminantFormat, data, &peaks, &centres, &shapes)
	if err != nil {
		return err
	}
	width := len(s.Features)
	if len(peaks) != s.Outputs() || len(centres) != len(peaks)*width || len(shapes) != len(centres)*width {
		return discriminantFormat.Damaged()
	}
	*m = discriminantModel{schema: s}
	for k, peak := range peaks {
		shape := simd.View(width, width, shapes[k*width*width:])
		m.classes = append(m.classes, classDensity{centre: centres[k*width:][:width], shape: shape, logPeak: peak})
	}
	return nil
}

// scatter returns the centre and the scatter of the rows of x, which it overwrites.
func scatter(x simd.Matrix, weights []float64) classDensity {
	_, width := x.Dims()
	e := classDensity{rows: floats.Sum(weights), centre: centre(x, weights), shape: simd.New(width, width)}
	for i, w := range weights {
		floats.Scale(math.Sqrt(w), x.Row(i))
	}
	simd.MulAdd(e.shape, x.T(), x)
	return e
}

// finish adds some imaginary rows with the pooled covariance, and inverts the result.
func (e *classDensity) finish(pooled simd.Matrix, rows float64) error {
	for j := range e.centre {
		simd.Axpy(rows, pooled.Row(j), e.shape.Row(j))
		floats.Scale(1/(e.rows+rows), e.shape.Row(j))
	}
	factor, ok := simd.Factorise(e.shape)
	if !ok {
		return errors.New("a covariance is not positive definite")
	}
	e.logPeak = math.Log(e.rows + 1e-6)
	for j := range e.centre {
		e.logPeak -= math.Log(e.shape.At(j, j)) // the factor's diagonal gives half the log determinant
	}
	e.shape = factor.Inverse()
	return nil
}

// centre subtracts the mean row from x, and returns it.
func centre(x simd.Matrix, weights []float64) []float64 {
	n, width := x.Dims()
	mean := make([]float64, width)
	total := floats.Sum(weights)
	for i, w := range weights {
		simd.Axpy(w/total, x.Row(i), mean)
	}
	for i := range n {
		floats.Sub(x.Row(i), mean)
	}
	return mean
}
