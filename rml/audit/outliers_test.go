package audit_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/audit"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
)

func TestManyGrossOutliersLeaveTheSuggestionsSound(t *testing.T) {
	const n = 400
	rng := rand.New(rand.NewPCG(1, 2))
	x := mat.NewDense(n, 1, nil)
	y := make([]float64, n)
	for i := range y {
		x.Set(i, 0, 4*rng.Float64()-2)
		y[i] = 10 + 20*x.At(i, 0) + rng.NormFloat64()
		if i%12 == 0 {
			y[i] *= 1e6
		}
	}
	r := fixture.Must(audit.Run(t.Context(), fixture.Must(rml.New(rml.Schema{}, x, y)), audit.Options{}))
	for i := 0; i < n; i += 12 {
		if got, want := r.Rows[i].Suggested, 10+20*x.At(i, 0); math.Abs(got-want) > 10 {
			t.Errorf("row %d: suggested %g, where the line is at %g", i, got, want)
		}
	}
}
