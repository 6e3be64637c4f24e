package noise

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
)

// The residuals are drawn from the mixture itself, so gonum's densities give the posterior.
func TestOutliersRecoverTheMixture(t *testing.T) {
	const rows, rate, scale = 6000, 0.1, 0.1
	rng := rand.New(rand.NewPCG(1, 2))
	right := distuv.StudentsT{Sigma: scale, Nu: 6, Src: rng}
	logWrong := distuv.StudentsT{Mu: 1, Sigma: 0.5, Nu: 3, Src: rng}
	residuals := make([]float64, rows)
	widths := slices.Repeat([]float64{0.5, 1.5}, rows/2)
	for i, width := range widths {
		residuals[i] = width * right.Rand()
		if rng.Float64() < rate {
			residuals[i] = math.Copysign(math.Exp(logWrong.Rand()), residuals[i])
		}
	}
	o := FitOutliers(residuals, widths)
	var gap, logLikelihood float64
	for i, r := range residuals {
		ifRight := (1 - rate) * right.Prob(r/widths[i]) / widths[i]
		ifWrong := rate * logWrong.Prob(math.Log(math.Abs(r))) / (2 * math.Abs(r))
		gap += math.Abs(o.Wrong[i]-ifWrong/(ifWrong+ifRight)) / rows
		logLikelihood += math.Log(ifWrong + ifRight)
	}
	if gap > 0.003 || math.Abs(o.Scale/scale-1) > 0.05 || math.Abs(o.LogLikelihood-logLikelihood) > 30 {
		t.Errorf("mean gap %.4f, scale %.3f, log likelihood %.0f for %.0f", gap, o.Scale, o.LogLikelihood, logLikelihood)
	}
}

func TestAnExactFitAccusesNoRow(t *testing.T) {
	residuals := make([]float64, 200)
	residuals[0] = 0.005
	if wrong := FitOutliers(residuals, nil).Wrong; !(slices.Max(wrong) < 0.01) {
		t.Errorf("the greatest suspicion is %g", slices.Max(wrong))
	}
}

// The label is 0.5 + 0.9·a + 0.3·b − 0.4·c, but for the wild rows that have no trust.
func TestStackFindsTheWeights(t *testing.T) {
	const rows = 5000
	rng := rand.New(rand.NewPCG(1, 2))
	models := []*mat.Dense{mat.NewDense(rows, 1, nil), mat.NewDense(rows, 1, nil), mat.NewDense(rows, 1, nil)}
	truth := slices.Repeat([]float64{0.5}, rows)
	for m, weight := range []float64{0.9, 0.3, -0.4} {
		for i := range truth {
			models[m].Set(i, 0, rng.NormFloat64())
			truth[i] += weight * models[m].At(i, 0)
		}
	}
	labels := slices.Clone(truth[100:])
	trust := slices.Repeat([]float64{1}, rows-100)
	for i := range 50 {
		labels[i], trust[i] = 1000, 0
	}
	predictions, shares, _ := Stack(models, ints.UpTo(rows)[100:], labels, trust)
	fixture.Near(t, "shares", 0.01, shares, 0.75, 0.25, 0)
	if r2 := stat.RSquaredFrom(predictions, truth, nil); r2 < 0.999 {
		t.Errorf("R² is %.4f", r2)
	}
	// Three rows that the models predict badly are too few to leave the plain mean.
	_, shares, _ = Stack(models, []int{0, 1, 2}, []float64{10, -10, 10}, []float64{1, 1, 1})
	fixture.Near(t, "shares from three rows", 0.02, shares, 1.0/3, 1.0/3, 1.0/3)
}
