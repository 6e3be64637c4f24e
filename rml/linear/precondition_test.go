package linear_test

import (
	"context"
	"math/rand/v2"
	"strconv"
	"sync/atomic"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/linear"
)

// A countingContext counts the checks for cancellation, which the optimiser makes at every step.
type countingContext struct {
	context.Context
	checks atomic.Int64
}

func (c *countingContext) Err() error {
	c.checks.Add(1)
	return c.Context.Err()
}

// clouds draws a Gaussian cloud round a random centre for each class.
func clouds(rows, features, classes int) *rml.Dataset {
	rng := rand.New(rand.NewPCG(1, 2))
	var s rml.Schema
	centres := mat.NewDense(classes, features, nil)
	for k := range classes {
		s.Classes = append(s.Classes, strconv.Itoa(k))
		for j := range features {
			centres.Set(k, j, rng.NormFloat64())
		}
	}
	x, y := mat.NewDense(rows, features, nil), make([]float64, rows)
	for i := range rows {
		y[i] = float64(i % classes)
		for j := range features {
			x.Set(i, j, centres.At(i%classes, j)+rng.NormFloat64())
		}
	}
	return fixture.Must(rml.New(s, x, y))
}

func TestManyClassesTakeAboutAsManySteps(t *testing.T) {
	steps := func(classes int) int64 {
		ctx := &countingContext{Context: t.Context()}
		fixture.Must(linear.Logistic{}.Penalties(rml.LogSpace(1e4, 0.01, 13)...).Fit(ctx, clouds(1000, 10, classes)))
		return ctx.checks.Load()
	}
	few, many := steps(10), steps(100)
	if few < 100 || many > few*3/2 {
		t.Errorf("the optimiser took %d steps on 10 classes and %d on 100", few, many)
	}
}

// At the minimum the objective's gradient, Σ (p − y)·x + penalty·w, is zero.
func TestManyClassesReachTheMinimum(t *testing.T) {
	const rows, features, classes, penalty = 400, 5, 40, 0.1
	d := clouds(rows, features, classes)
	m := fixture.Must(linear.Logistic{Penalty: penalty, Unscaled: true}.Fit(t.Context(), d)).(*linear.Model)
	residuals := fixture.Must(m.Predict(t.Context(), d)).Values
	for i := range rows {
		residuals.RawRowView(i)[int(d.Label(i))]--
	}
	var slopes mat.Dense
	slopes.Mul(residuals.T(), d.Matrix())
	for k, name := range d.Schema().Classes {
		gradient := []float64{mat.Sum(residuals.ColView(k))}
		for j, w := range m.Frame().Col(name).Float()[1:] {
			gradient = append(gradient, slopes.At(k, j)+penalty*w)
		}
		fixture.Near(t, "the gradient of class "+name, 1e-4, gradient, make([]float64, 1+features)...)
	}
}
