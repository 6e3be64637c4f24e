package anomaly_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/data"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/audit/internal/anomaly"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
)

// No diamond has a side of 0 mm, or of over 30.
func TestImpossibleDiamondsAreFound(t *testing.T) {
	d := fixture.Must(rml.FromFrame(data.Diamonds(), "price"))
	cells := anomaly.Find(d)
	impossible := 0
	for _, side := range []string{"x", "y", "z"} {
		j := d.Schema().Index(side)
		for i, v := range d.Column(j) {
			if v > 0 && v < 30 {
				continue
			}
			impossible++
			at := slices.IndexFunc(cells, func(c anomaly.Cell) bool { return c.Row == i && c.Feature == j })
			if at < 0 || cells[at].Usual < 2 || cells[at].Usual > 10 {
				t.Errorf("row %d: %s = %g was missed, or given no usual value", i, side, v)
			}
		}
	}
	if len(cells) > 2*impossible {
		t.Errorf("%d values were reported, and %d are impossible", len(cells), impossible)
	}
}

func TestLongTailsAreNotOddButCodesAre(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	x := mat.NewDense(1000, 3, nil)
	for i := range 1000 {
		x.SetRow(i, []float64{rng.NormFloat64(), math.Exp(rng.NormFloat64()), float64(rng.IntN(2))})
	}
	for i := range 30 {
		x.Set(i, 0, -999)
	}
	cells := anomaly.Find(fixture.Must(rml.New(rml.Schema{}, x, nil)))
	if len(cells) != 30 || cells[29].Row != 29 || cells[29].Feature != 0 {
		t.Errorf("found %v, want the first column of the first 30 rows", cells)
	}
}
