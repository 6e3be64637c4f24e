package calibrate

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/random"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

func probabilities(rows int, seed uint64) *mat.Dense {
	rng, p := random.New(seed, "probabilities", 0), mat.NewDense(rows, 3, nil)
	p.Apply(func(_, _ int, _ float64) float64 { return 2 * rng.NormFloat64() }, p)
	simd.SoftmaxRows(p.RawMatrix().Data, 3, nil)
	return p
}

func TestGradient(t *testing.T) {
	logs, targets := probabilities(7, 1), probabilities(7, 2)
	logs.Apply(func(_, _ int, p float64) float64 { return math.Log(p) }, logs)
	targets.Apply(func(row, _ int, p float64) float64 { return float64(row) * p }, targets)
	x, got := []float64{0.3, -1, 0.5, 0.1}, make([]float64, 4)
	loss(got, x, logs, targets)
	value := func(x []float64) float64 { return loss(make([]float64, 4), x, logs, targets) }
	fixture.Near(t, "gradient", 1e-7, got, fd.Gradient(nil, value, x, &fd.Settings{Formula: fd.Central})...)
}

func TestFitFindsAKnownMap(t *testing.T) {
	p := probabilities(5000, 1)
	targets := mat.DenseCopyOf(p)
	Map{Floor: 0.01, Power: 0.5, Offsets: []float64{1, 0, -1}}.Apply(targets)
	got := Fit(p, targets)
	fixture.Near(t, "map", 0.01, append([]float64{10 * got.Floor, got.Power}, got.Offsets...), 0.1, 0.5, 1, 0, -1)
}

// A model that is always certain is right on 90% of its first class, and on 30% of its second.
func TestCertaintyBecomesTheShareThatIsRight(t *testing.T) {
	p := mat.NewDense(2, 2, []float64{1, 0, 0, 1})
	Fit(p, mat.NewDense(2, 2, []float64{9000, 1000, 700, 300})).Apply(p)
	fixture.Near(t, "probabilities", 0.02, p.RawMatrix().Data, 0.9, 0.1, 0.7, 0.3)
}
