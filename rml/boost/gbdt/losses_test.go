package gbdt_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/boost/gbdt"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/loss"
	"github.com/rml-notebooks/robustml/rml/synth"
	"github.com/rml-notebooks/robustml/rml/weight"
)

// At each of two points the run should settle on the probability that the loss makes least.
func TestSettlesWhereTheLossIsLeast(t *testing.T) {
	d := line(twoClasses, []float64{0, 0, 1, 1}, []float64{0, 1, 0, 1})
	d = fixture.Must(d.WithWeights([]float64{70, 30, 20, 80}))
	noise := loss.Transition{{0.9, 0.1}, {0.1, 0.9}}
	squared := func(v float64) float64 { return v * v / (v*v + (1-v)*(1-v)) }
	same := func(v float64) float64 { return v }
	denoised := func(v float64) float64 { return (v - 0.1) / 0.8 }
	dropB := loss.ByRow(func(r loss.Row) loss.Objective {
		if r.Label == 1 {
			return nil
		}
		return loss.Soft{0.6, 0.4}
	})
	for i, c := range []struct {
		loss  loss.Objective
		least func(share float64) float64
	}{
		{loss.CrossEntropy{}, same}, {loss.Square, same}, {loss.Matusita, same}, {loss.Arctan, same}, {loss.Savage{}, same},
		{loss.Generalised{Q: 0.5}, squared},
		{loss.OfProbability{Loss: func(p float64) float64 { return 1 - math.Sqrt(p) }}, squared},
		{loss.MeanAbsolute{}, math.Round}, {loss.Unhinged{}, math.Round},
		{loss.Smoothed{Share: 0.2}, func(v float64) float64 { return 0.8*v + 0.1 }},
		{loss.Forward{Transition: noise}, denoised}, {loss.Backward{Transition: noise}, denoised},
		{dropB, func(float64) float64 { return 0.4 }},
	} {
		got := last(t, fit(t, gbdt.Learner{Loss: c.loss, Rounds: 200, Rate: 0.5}, d), d)
		fixture.Near(t, fmt.Sprintf("%d, %T", i, c.loss), 1e-3, got[1:3], c.least(0.3), c.least(0.8))
	}
}

func TestSoftLabelsReachAClassWithNoRows(t *testing.T) {
	d := line(rml.Schema{Classes: []string{"a", "b", "c"}}, []float64{0, 0, 1, 1}, []float64{0, 1, 0, 1})
	m := fit(t, gbdt.Learner{Loss: loss.Soft{0.1, 0.2, 0.7}, Rate: 0.3}, d)
	fixture.Near(t, "p(c)", 1e-3, last(t, m, d)[:1], 0.7)
}

func TestSettlesOnTheMedianAndAQuantile(t *testing.T) {
	y := []float64{0, 1, 2, 4, 8, 16, 32, 64, 100}
	d := line(rml.Schema{}, make([]float64, len(y)), y)
	for share, want := range map[float64]float64{0.5: 8, 0.72: 32} {
		pinball := loss.OfResidual{Loss: func(r float64) float64 { return max(-share*r, (1-share)*r) }}
		if got := last(t, fit(t, gbdt.Learner{Loss: pinball, Rounds: 300}, d), d)[0]; math.Abs(got-want) > 0.5 {
			t.Errorf("the quantile %g is %.2f, want %g", share, got, want)
		}
	}
}

// A loss of the user's takes the general path, and the built-in one a quicker.
func TestPlainLossesHaveTheirTrueHessian(t *testing.T) {
	entropy := loss.OfProbability{Loss: func(p float64) float64 { return -math.Log(p) }}
	squares := loss.OfResidual{Loss: func(r float64) float64 { return r * r / 2 }}
	for _, c := range []struct {
		loss loss.Objective
		rml.Generator
	}{
		{entropy, synth.Gaussians{Rows: 200}}, {entropy, synth.Gaussians{Rows: 200, Classes: 3}},
		{squares, synth.Friedman{Rows: 200}},
	} {
		d := fixture.Must(c.Sample(1))
		l := gbdt.Learner{Rounds: 3, Leaves: 2}
		want := last(t, fit(t, l, d), d)
		l.Loss = c.loss
		fixture.Near(t, "predictions", 1e-3, last(t, fit(t, l, d), d), want...)
	}
}

// A weighting that is the same in every round should end where weights in the data do.
func TestWeightingMultipliesTheWeights(t *testing.T) {
	d := line(twoClasses, []float64{0, 0, 0, 1, 1, 1}, []float64{0, 0, 1, 0, 1, 1})
	thrice := weight.Func(func(r weight.Row) float64 { return 1 + 2*r.Label })
	fixture.Near(t, "predictions", 1e-6, last(t, fit(t, gbdt.Learner{Weighting: thrice, Rate: 0.5}, d), d)[2:4], 3./5, 6./7)
}

func TestHuberIgnoresGrossOutliers(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var x, y []float64
	for range 2000 {
		x = append(x, rng.NormFloat64())
		y = append(y, 100+20*x[len(x)-1]+rng.NormFloat64())
	}
	wrong := slices.Clone(y)
	for i := 0; i < len(y); i += 50 {
		wrong[i] *= 100
	}
	m := fit(t, gbdt.Learner{Loss: loss.Huber{}}, line(rml.Schema{}, x, wrong))
	if r2 := fixture.Must(rml.Score(t.Context(), m, line(rml.Schema{}, x, y), rml.R2)); r2 < 0.98 {
		t.Errorf("R² is %.3f on the true labels", r2)
	}
}

// Nothing holds back the scores on rows that can be told apart.
func TestLongRunsStayFinite(t *testing.T) {
	for _, classes := range [][]string{{"a", "b"}, {"a", "b", "c"}} {
		y := []float64{0, 1, float64(len(classes) - 1)}
		d := line(rml.Schema{Classes: classes}, y, y)
		for _, o := range []loss.Objective{loss.CrossEntropy{}, loss.Unhinged{}, loss.Matusita, loss.Focal{Gamma: 2}} {
			m := fit(t, gbdt.Learner{Loss: o, Rounds: 1000, Rate: 1, Penalty: 1e-300}, d)
			fixture.Near(t, fmt.Sprintf("%T", o), 1e-3, last(t, m, d), 0, 3-float64(len(classes)), 1)
		}
	}
}
