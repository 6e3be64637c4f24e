package continuous

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"

	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
)

func TestScalesInvertAndKnowTheirSlopes(t *testing.T) {
	scales := scalesFor(ints.Floats(ints.UpTo(100)))
	if len(scales) != 2 {
		t.Fatalf("labels of one sign have the scales %v", scales)
	}
	for _, s := range scales {
		for _, y := range []float64{-3, 0.5, 70} {
			slope := fd.Derivative(s.Of, y, &fd.Settings{Formula: fd.Central})
			fixture.Near(t, "label and slope", 1e-7, []float64{s.Back(s.Of(y)), s.slope(y)}, y, slope)
		}
	}
	if middle := scales[0].Of(49.5); math.Abs(middle) > 1e-12 {
		t.Errorf("the mean label becomes %g", middle)
	}
}

func TestPointMass(t *testing.T) {
	spread := ints.Floats(ints.UpTo(400))
	with := func(value float64, copies int) []float64 { return slices.Repeat([]float64{value}, copies) }
	for name, c := range map[string]struct {
		labels []float64
		found  bool
	}{
		"a tenth of the rows": {slices.Concat(spread, with(-1, 45)), true},
		"under a twentieth":   {slices.Concat(spread, with(-1, 15)), false},
		"with a rival":        {slices.Concat(spread, with(-1, 45), with(-2, 20)), false},
	} {
		if mass, found := pointMass(c.labels); found != c.found || found && mass != -1 {
			t.Errorf("%s: got %v, %v", name, mass, found)
		}
	}
}
