package audit

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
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
		r.flag()
		if got := len(r.With(Wrong)); got != c.flags {
			t.Errorf("%v: %d flags, want %d", c.suspicions, got, c.flags)
		}
	}
}

func TestScalesInvertAndKnowTheirSlopes(t *testing.T) {
	scales := scalesFor(ints.Floats(ints.UpTo(100)))
	if len(scales) != 2 {
		t.Fatalf("labels of one sign have the scales %v", scales)
	}
	for _, s := range scales {
		for _, y := range []float64{-3, 0.5, 70} {
			slope := fd.Derivative(s.of, y, &fd.Settings{Formula: fd.Central})
			fixture.Near(t, "label and slope", 1e-7, []float64{s.back(s.of(y)), s.slope(y)}, y, slope)
		}
	}
	if middle := scales[0].of(49.5); math.Abs(middle) > 1e-12 {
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
