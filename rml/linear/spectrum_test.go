package linear

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// The last term is the sum of two others, plus noise of some size.
func TestTheQuickSpectrumIsTakenOnlyWhereItIsAccurate(t *testing.T) {
	for _, c := range []struct {
		noise, penalty float64
		quick          bool
	}{{1, 0, true}, {0.01, 0, true}, {0, 0, true}, {0, 1, true}, {1e-7, 1, true}, {1e-7, 1e-9, false}, {1e-4, 0, false}} {
		const rows, terms = 200, 6
		rng, x, y := rand.New(rand.NewPCG(1, 2)), simd.New(rows, terms), simd.New(rows, 1)
		for i := range rows {
			row := x.Row(i)
			for j := 1; j < terms; j++ {
				row[j] = rng.NormFloat64()
			}
			row[terms-1], y.Row(i)[0] = row[1]+row[2]+c.noise*row[terms-1], row[1]+rng.NormFloat64()
		}
		solve := func(s spectrum) []float64 {
			beta := make([]float64, terms)
			for j, v := range s.singular {
				if v > 0 {
					floats.AddScaled(beta, s.projected.At(0, j)*v/(v*v+c.penalty), s.directions.T().Clone().Row(j))
				}
			}
			return beta
		}
		quick, ok := bySquaring(x, y, c.penalty)
		if ok != c.quick {
			t.Errorf("%+v: quick is %v", c, ok)
		} else if ok {
			fixture.Near(t, fmt.Sprintf("%+v", c), 1e-9, solve(quick), solve(fixture.Must(fromSVD(x, y)))...)
		}
	}
}
