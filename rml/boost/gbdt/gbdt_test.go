package gbdt_test

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/boost/gbdt"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
)

// The label is 1 inside a box, and 0 outside.
func TestFindsABox(t *testing.T) {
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
		m := fixture.Must(gbdt.Learner{Rounds: 50}.Fit(t.Context(), split.Train))
		if loss := fixture.Must(rml.Score(t.Context(), m, split.Test, rml.SquaredError)); loss > 0.02 {
			t.Errorf("classes %q: a squared error of %.3f, where guessing gives 0.21 or more", classes, loss)
		}
	}
}
