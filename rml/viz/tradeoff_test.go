package viz

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/biasvar"
)

func curve(values, bias, variance []float64) biasvar.Curve {
	c := biasvar.Curve{Axis: rml.Axis{Name: "h", Values: values}, Bias: bias, Variance: variance}
	for i := range bias {
		c.Error = append(c.Error, bias[i]+variance[i])
	}
	return c
}

// uCurve has five steps. Its error is least at the third, and it crosses before the fourth.
func uCurve(values ...float64) biasvar.Curve {
	c := curve(values, []float64{9, 5, 3, 2, 1.5}, []float64{0.5, 1, 2, 4, 7})
	c.ErrorSE = slices.Repeat([]float64{0.25}, 5)
	return c
}

func TestTrainingErrorIsDrawnIfThereIsAny(t *testing.T) {
	c := uCurve(1, 2, 3, 4, 5)
	if err := Errors(c).err; err == nil || !strings.Contains(err.Error(), "TrainingError: true") {
		t.Errorf("without a training error, got %v", err)
	}
	c.TrainingError = []float64{8, 4, 2, 1, 0}
	for _, fig := range []*Figure{Errors(c), Tradeoff(c)} {
		s := record(t, fig)
		s.checkTidy(t)
		if line := s.drawn(Green, false)[0].points; len(line) != 5 || line[4].Y >= line[0].Y {
			t.Errorf("the training error is drawn at %v", line)
		}
	}
}

func TestTradeoffRunsFromSimpleToComplex(t *testing.T) {
	for _, test := range []struct {
		values []float64
		even   bool
		ticks  string
	}{
		{[]float64{1, 2, 3, 4, 5}, true, "1 2 3 4 5"},
		{[]float64{5, 4, 3, 2, 1}, true, "1 2 3 4 5"},
		{[]float64{100, 10, 1, 0.1, 0.01}, true, ""},
		{[]float64{10, 1, 0.1, 0.01, 0}, true, "10 1 0.1 0.01 0"},
		{[]float64{3, 1, 4, 2, 5}, true, "3 1 4 2 5"},
		{[]float64{0, 1, 2, 4, 5}, false, "0 1 2 3 4 5"},
	} {
		s := record(t, Tradeoff(uCurve(test.values...)))
		s.checkTidy(t)
		bias := s.drawn(BiasColour, false)[0].points
		even := true
		for i := 1; i < len(bias); i++ {
			if bias[i].X <= bias[i-1].X || bias[i].Y >= bias[i-1].Y {
				t.Errorf("%v: bias does not fall from left to right: %v", test.values, bias)
			}
			even = even && near(bias[i].X-bias[i-1].X, bias[1].X-bias[0].X)
		}
		if x, _ := s.ticks(); even != test.even || test.ticks != "" && strings.Join(x, " ") != test.ticks {
			t.Errorf("%v: even steps %v and ticks %q, want %v and %q", test.values, even, x, test.even, test.ticks)
		}
	}
}

func TestTradeoffMarksLieOnTheDrawnCurves(t *testing.T) {
	c := uCurve(100, 10, 1, 0.1, 0.01)
	for _, f := range []*Figure{Tradeoff(c), Tradeoff(c).LinearX(), Tradeoff(c).LogY()} {
		s := record(t, f)
		marks := s.drawn(Black, true)
		least, crossing := centre(marks[0].points[:4]...), centre(marks[1].points...)
		if want := s.drawn(ErrorColour, false)[0].points[2]; !near(least.X, want.X) || !near(least.Y, want.Y) {
			t.Errorf("least error is marked at %v, want %v", least, want)
		}
		for _, line := range [][]vg.Point{s.drawn(BiasColour, false)[0].points, s.drawn(VarianceColour, false)[0].points} {
			a, b := line[2], line[3]
			if y := a.Y + (b.Y-a.Y)*(crossing.X-a.X)/(b.X-a.X); !near(y, crossing.Y) {
				t.Errorf("the crossing at %v is off the line from %v to %v", crossing, a, b)
			}
		}
	}
}

func TestTradeoffBandIsTwoStandardErrors(t *testing.T) {
	if l := Tradeoff(uCurve(1, 2, 3, 4, 5)).layers[0]; l.lo[0] != 9 || l.hi[0] != 10 {
		t.Errorf("9.5 with a standard error of 0.25 has the band %v to %v", l.lo[0], l.hi[0])
	}
}

func TestTradeoffSaysWhatItFinds(t *testing.T) {
	steps := []float64{1, 2, 3}
	noisy, measured := uCurve(1, 2, 3, 4, 5), uCurve(1, 2, 3, 4, 5)
	noisy.Noise, measured.Noise = []float64{1, 1, 1, 1, 1}, make([]float64, 5)
	measured.Complexity = []float64{20, 40, 60, 80, 100}
	exploding := curve(steps, []float64{1, 0.1, 0}, []float64{0, 0.2, 1e6})
	for _, test := range []struct {
		figure   *Figure
		has, not string
	}{
		{Tradeoff(noisy), "noise", "edge"},
		{Tradeoff(measured), "bias = variance", "noise"},
		{TradeoffByComplexity(measured), "100", "No crossing"},
		{Tradeoff(curve(steps, []float64{3, 2, 1}, []float64{-1, 0, 0.5})), "No crossing", "bias = variance"},
		{Tradeoff(curve(steps, []float64{3, 2, 1}, []float64{0, 0, 0})), "least error (at the edge)", "bias = variance"},
		{Tradeoff(curve(steps, []float64{1, 1, 1}, []float64{2, 1.5, 3})), "crossing is at the edge", "bias = variance"},
		{Tradeoff(curve(steps, []float64{5, 2, 2}, []float64{0, 1, 2})), "bias = variance (at the edge)", "No crossing"},
		{Tradeoff(curve(steps[:1], []float64{2}, []float64{1})), "at the edge", "No data"},
		{Tradeoff(exploding), "stops short", "edge"},
		{Tradeoff(exploding).LogY(), "least error", "stops short"},
	} {
		s := record(t, test.figure)
		s.checkTidy(t)
		if text := s.text(); !strings.Contains(text, test.has) || strings.Contains(text, test.not) {
			t.Errorf("the figure says %q, want %q and not %q", text, test.has, test.not)
		}
	}
}

func TestTradeoffRefusesBadCurves(t *testing.T) {
	for want, f := range map[string]*Figure{
		"Tradeoff has a nil":   Tradeoff((*biasvar.Result)(nil)),
		"Complexity has a nil": TradeoffByComplexity(nil),
		"needs steps":          Tradeoff(biasvar.Curve{}),
		"finite":               Tradeoff(curve(ramp, ramp, []float64{1, math.NaN(), 1})),
		"no Complexity":        TradeoffByComplexity(uCurve(1, 2, 3, 4, 5)),
	} {
		if _, err := f.SVG(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestShiftPointsFromOneMinimumToTheOther(t *testing.T) {
	before := uCurve(1, 2, 3, 4, 5)
	after := curve(before.Axis.Values, []float64{19, 12, 7, 2, 1.5}, before.Variance)
	fig := Shift("equal", before, "weighted", after)
	record(t, fig).checkTidy(t)
	arrow := fig.layers[slices.IndexFunc(fig.layers, func(l Layer) bool { return l.kind == arrowKind })]
	if !slices.Equal(arrow.x, []float64{3, 4}) || !slices.Equal(arrow.y, []float64{5, 6}) {
		t.Errorf("the arrow has x = %v and y = %v", arrow.x, arrow.y)
	}
	if _, err := Shift("a", before, "b", uCurve(2, 3, 4, 5, 6)).SVG(); err == nil || !strings.Contains(err.Error(), "one ladder") {
		t.Errorf("got the error %v", err)
	}
}

func TestTradeoffDeniesNoCrossingThatItDraws(t *testing.T) {
	twice := curve([]float64{1, 2, 3}, []float64{0, 5, 1}, []float64{1, 2, 3})
	if text := record(t, Tradeoff(twice)).text(); !strings.Contains(text, "passes it later") {
		t.Errorf("got the text %q", text)
	}
}
