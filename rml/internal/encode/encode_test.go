package encode_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/encode"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
)

// The columns lie far from zero, are constant, are missing in the heaviest row, and are
// missing everywhere. The first row is far out, and weighs next to nothing.
func TestStandardisingIsAccurate(t *testing.T) {
	nan := math.NaN()
	x := mat.NewDense(4, 4, []float64{
		0, 0.1, 1e9, nan,
		1e15 + 2, 0.1, nan, nan,
		1e15, 0.1, 5, nan,
		1e15, 0.1, 7, nan,
	})
	d := fixture.Must(fixture.Must(rml.New(rml.Schema{}, x, nil)).WithWeights([]float64{1e-50, 2, 1, 1}))
	table := fixture.Must(encode.Fit(d, true).Table(d))
	fixture.Near(t, "encoded rows", 1e-14, table[4:], 1, 0, 0, 0, -1, 0, -1, 0, -1, 0, 1, 0)
}
