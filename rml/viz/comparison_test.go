package viz

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"

	"github.com/rml-notebooks/robustml/rml/compare"
)

func TestComparisonsDrawEachInterval(t *testing.T) {
	nan := math.NaN()
	summary := compare.Summary{Metric: "accuracy", Higher: true, Baseline: "plain", Estimates: []compare.Estimate{
		{Table: "t", Noise: "flips", Rate: 0, Method: "first", Runs: 5, Mean: 1, Low: 0, High: 2},
		{Table: "t", Noise: "flips", Rate: 0, Method: "second", Runs: 5, Mean: 2, Low: -1, High: 5},
		{Table: "t", Noise: "flips", Rate: 0.2, Method: "first", Runs: 1, Lost: 4, Mean: 3, Low: nan, High: nan},
		{Table: "t", Noise: "flips", Rate: 0.2, Method: "second", Lost: 5, Mean: nan, Low: nan, High: nan},
	}}
	length := func(sh shape) vg.Length {
		d := sh.points[1].Sub(sh.points[0])
		return d.X + d.Y
	}
	lines, intervals := record(t, Comparison(summary)), record(t, Intervals(summary))
	for _, s := range []*sheet{lines, intervals} {
		s.checkTidy(t)
		for _, want := range []string{"accuracy − plain", "Higher is better", "Failed runs", "too few"} {
			if !strings.Contains(s.text(), want) {
				t.Errorf("the text lacks %q: %s", want, s.text())
			}
		}
	}
	if short, long := lines.drawn(palette[0], false)[0], lines.drawn(palette[1], false)[0]; !near(3*length(short), length(long)) {
		t.Errorf("Comparison: whiskers %v and %v, want one three times the other", short.points, long.points)
	}
	whiskers := intervals.drawn(palette[0], false)
	if short, long := whiskers[0], whiskers[1]; !near(3*length(short), length(long)) || short.points[0].Y <= long.points[0].Y {
		t.Errorf("Intervals: whiskers %v and %v, want the lower three times the upper", short.points, long.points)
	}
	if _, err := Intervals(compare.Summary{}).PNG(); err == nil || !strings.Contains(err.Error(), "no estimates") {
		t.Errorf("got the error %v", err)
	}
}
