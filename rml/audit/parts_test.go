package audit

import (
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
)

func TestFlagsMaximiseTheExpectedF1(t *testing.T) {
	for _, c := range []struct {
		suspicions []float64
		flags      int
	}{
		{[]float64{0.9, 0.9, 0.35, 0, 0}, 2},    // F1 is 3.6/4.15, and a third flag makes it 4.3/5.15
		{[]float64{0.9, 0.45, 0.4, 0.1, 0}, 3},  // 3.5/4.85, against 2.7/3.85 and 3.7/5.85
		{[]float64{0.25, 0.25, 0.1, 0.1, 0}, 0}, // none is suspect enough
	} {
		r := &Report{data: fixture.Must(rml.New(rml.Schema{}, mat.NewDense(5, 1, nil), nil))}
		for _, s := range c.suspicions {
			r.Rows = append(r.Rows, Row{Suspicion: s})
		}
		r.flag(leastSuspicion)
		if got := len(r.With(Wrong)); got != c.flags {
			t.Errorf("%v: %d flags, want %d", c.suspicions, got, c.flags)
		}
	}
}
