package basemodel

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distmv"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
)

// The classes differ in size, centre and spread, so every term of the density counts.
func TestDiscriminantIsBayesRuleOnGonumsDensities(t *testing.T) {
	const width, priorRows = 2, 3
	rng := rand.New(rand.NewPCG(1, 2))
	sizes := []float64{10, 30}
	var x, y []float64
	scatters := make([]mat.SymDense, 2)
	centres := make([][]float64, 2)
	pooled := mat.NewSymDense(width, nil)
	for k, size := range sizes {
		rows := mat.NewDense(int(size), width, nil)
		for i := range int(size) {
			z := rng.NormFloat64()
			rows.SetRow(i, []float64{float64(k) + z, float64(1+2*k) * (z + rng.NormFloat64())})
			y = append(y, float64(k))
		}
		x = append(x, rows.RawMatrix().Data...)
		centres[k] = []float64{stat.Mean(mat.Col(nil, 0, rows), nil), stat.Mean(mat.Col(nil, 1, rows), nil)}
		stat.CovarianceMatrix(&scatters[k], rows, nil)
		scatters[k].ScaleSym(size-1, &scatters[k])
		pooled.AddSym(pooled, &scatters[k])
	}
	pooled.ScaleSym(priorRows*0.99/floats.Sum(sizes), pooled)
	sphere := 0.01 * pooled.Trace() / width
	pooled.AddSym(pooled, mat.NewDiagDense(width, []float64{sphere, sphere}))

	d := fixture.Must(rml.New(rml.Schema{Classes: []string{"a", "b"}}, mat.NewDense(len(y), width, x), y))
	got := fixture.Must(fixture.Must(discriminant{}.Fit(t.Context(), d)).Predict(t.Context(), d)).Values
	for i := range d.Len() {
		want := make([]float64, 2)
		for k, size := range sizes {
			var covariance mat.SymDense
			covariance.AddSym(&scatters[k], pooled)
			covariance.ScaleSym(1/(size+priorRows), &covariance)
			density, _ := distmv.NewStudentsT(centres[k], &covariance, 5, nil)
			want[k] = math.Sqrt(size * density.Prob(d.Row(i)))
		}
		floats.Scale(1/floats.Sum(want), want)
		fixture.Near(t, "probabilities", 1e-6, got.RawRowView(i), want...)
	}
}
