package biasvar_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/biasvar"
)

func curve(bias, variance []float64) biasvar.Curve {
	return biasvar.Curve{
		Axis: rml.Axis{Name: "k", Values: []float64{30, 20, 10}[:len(bias)]},
		Bias: bias, Variance: variance, Error: floats.AddTo(make([]float64, len(bias)), bias, variance),
	}
}

func TestBalanceAtEdgesAndNowhere(t *testing.T) {
	noisy := curve([]float64{4, 1, 0}, []float64{0, 2, 4})
	noisy.Noise = []float64{5, 5, 5}
	for want, c := range map[string]biasvar.Curve{
		"least error at k = 20; crossing at k = 22":                                                                       noisy,
		"least error at k = 20; no crossing":                                                                              noisy.NoiseInBias(),
		"least error at k = 10 (at the complex edge of the ladder); no crossing":                                          curve([]float64{9, 6, 3}, []float64{0, 1, 2}),
		"least error at k = 20; crossing at k = 10 (at the complex edge of the ladder)":                                   curve([]float64{9, 3, 2}, []float64{0, 1, 2}),
		"least error at k = 30 (at the simple edge of the ladder); crossing at k = 30 (at the simple edge of the ladder)": curve([]float64{1}, []float64{2}),
		"undefined; undefined": curve([]float64{1, math.NaN()}, []float64{1, 1}),
	} {
		if got := c.Balance().String(); got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
	if p := noisy.Balance().Crossing; p.Step != 1 || p.Position != 0.8 || math.Abs(p.Bias-1.6)+math.Abs(p.Variance-1.6) > 1e-12 {
		t.Errorf("the crossing is %+v, want 1.6 at position 0.8, before step 1", p)
	}
}
