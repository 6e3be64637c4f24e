package paper_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/notebooks/paper"
	"github.com/rml-notebooks/robustml/rml"
)

// With four positives and one negative at x = 1, the minima are known to many digits.
func TestOwnLossFindsKnownMinima(t *testing.T) {
	d, err := rml.New(rml.Schema{Classes: []string{"no", "yes"}}, mat.NewVecDense(5, []float64{1, 1, 1, 1, 1}), []float64{1, 1, 1, 1, 0})
	if err != nil {
		t.Fatal(err)
	}
	for lambda, want := range map[float64]float64{0: math.Log(4), 0.2: 1.77432462765547} {
		bootstrap := func(p float64) float64 { return -(1-lambda+lambda*p)*math.Log(p) - lambda*(1-p)*math.Log(1-p) }
		m, err := paper.OwnLoss{Loss: bootstrap, Penalty: 1e-9}.Fit(t.Context(), d)
		if err != nil {
			t.Fatal(err)
		}
		if got := m.(rml.Measured).Complexity(); math.Abs(got-want) > 1e-5 {
			t.Errorf("λ = %g: w = %g, want %g", lambda, got, want)
		}
	}
	for _, bad := range []paper.OwnLoss{{Penalty: 1}, {Loss: func(float64) float64 { return math.NaN() }, Penalty: 1}} {
		if _, err := bad.Fit(t.Context(), d); err == nil {
			t.Error("a missing or broken loss was accepted")
		}
	}
}
