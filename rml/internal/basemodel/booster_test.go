package basemodel

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
)

// The label is 1 inside a box, and 0 outside.
func TestBoosterFindsABox(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	x := mat.NewDense(2000, 4, nil)
	y := make([]float64, 2000)
	for i := range y {
		x.SetRow(i, []float64{rng.Float64(), float64(rng.IntN(5)), rng.Float64(), 7})
		if x.At(i, 0) > 0.3 && x.At(i, 0) < 0.8 && x.At(i, 1) >= 2 {
			y[i] = 1
		}
	}
	for _, classes := range [][]string{nil, {"out", "in"}} {
		split := fixture.Must(rml.Holdout(fixture.Must(rml.New(rml.Schema{Classes: classes}, x, y)), 0.25, 0))
		m := fixture.Must(booster{rounds: 50, depth: 4}.Fit(t.Context(), split.Train))
		if loss := fixture.Must(rml.Score(t.Context(), m, split.Test, rml.SquaredError)); loss > 0.02 {
			t.Errorf("classes %q: a squared error of %.3f, where guessing gives 0.21 or more", classes, loss)
		}
	}
}

// From scores of 0, one stump gives each side a quarter of Σ residual/(Σ hessian + 10).
func TestBoosterTakesANewtonStep(t *testing.T) {
	x := mat.NewDense(6, 1, []float64{1, 2, 3, 4, 5, 6})
	y := []float64{0, 0, 1, 1, 1, 1}
	probe := fixture.Must(rml.New(rml.Schema{}, mat.NewDense(2, 1, []float64{2.49, 2.51}), nil))
	predict := func(classes ...string) []float64 {
		d := fixture.Must(rml.New(rml.Schema{Classes: classes}, x, y))
		p := fixture.Must(fixture.Must(booster{rounds: 1, depth: 1}.Fit(t.Context(), d)).Predict(t.Context(), probe))
		return mat.Col(nil, d.Schema().Outputs()-1, p.Values)
	}
	fixture.Near(t, "numbers", 1e-12, predict(), 0, 0.25*4/(4+10))
	// The two classes' scores move in opposite ways, so the log odds move by twice the step.
	sigmoid := func(step float64) float64 { return 1 / (1 + math.Exp(-2*step)) }
	fixture.Near(t, "classes", 1e-12, predict("a", "b"), sigmoid(0.25*-1/(0.5+10)), sigmoid(0.25*2/(1+10)))
}
