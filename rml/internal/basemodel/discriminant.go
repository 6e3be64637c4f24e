package basemodel

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// discriminant is regularised discriminant analysis (Friedman, 1989) with heavy tails:
// each class follows a multivariate t. It sees what is peculiar to a class in how the
// features vary together, which distances and splits miss. It ignores weights.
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
	pooled := simd.New(width, width)
	classes := make([]classDensity, len(members))
	for k, rows := range members {
		classes[k] = scatter(x.Pick(rows))
		for j := range width {
			simd.Axpy((1-sphericity)/float64(d.Len()), classes[k].shape.Row(j), pooled.Row(j))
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
	return rml.NewModel(s, func(out, x []float64) {
		offset := make([]float64, width)
		for k, e := range classes {
			floats.SubTo(offset, x, e.centre)
			distance := 0.0
			for j, v := range offset {
				distance += v * simd.Dot(e.shape.Row(j), offset)
			}
			// The log density is halved, because such a model is always overconfident.
			out[k] = (e.logPeak - float64(width+freedom)/2*math.Log1p(distance/freedom)) / 2
		}
		simd.Softmax(out)
	}), ctx.Err()
}

// scatter returns the centre and the scatter of the rows of x, which it centres.
func scatter(x simd.Matrix) classDensity {
	n, width := x.Dims()
	e := classDensity{rows: float64(n), centre: centre(x), shape: simd.New(width, width)}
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
func centre(x simd.Matrix) []float64 {
	n, width := x.Dims()
	mean := make([]float64, width)
	for i := range n {
		simd.Axpy(1/float64(n), x.Row(i), mean)
	}
	for i := range n {
		floats.Sub(x.Row(i), mean)
	}
	return mean
}
