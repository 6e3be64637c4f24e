package viz

import (
	"strings"
	"testing"

	"github.com/rml-notebooks/robustml/rml/compare"
)

func TestCriticalDifferenceJoinsEachGroup(t *testing.T) {
	r := compare.Ranks{Metric: "accuracy", Tables: 20, P: 0.001, CriticalDifference: 1.4, Methods: []compare.MeanRank{
		{Method: "first", Rank: 1.5}, {Method: "second", Rank: 2}, {Method: "$third_", Rank: 3},
		{Method: strings.Repeat("long ", 30), Rank: 3.5}, {Method: "last", Rank: 5},
	}}
	s := record(t, CriticalDifference(r))
	s.checkTidy(t)
	for _, want := range []string{"first (1.50)", "$third_ (3.00)", "… (3.50)", "p = 0.001"} {
		if !strings.Contains(s.text(), want) {
			t.Errorf("the text lacks %q: %s", want, s.text())
		}
	}
	bars := s.drawn(Blue, false)
	if len(bars) != 3 {
		t.Fatalf("%d bars, want 3", len(bars))
	}
	tick := func(label string) shape {
		b := s.find(label)[0]
		return shape{points: box(b.Min, b.Max)}
	}
	one, five := centre(tick("1").points...).X, centre(tick("5").points...).X
	if got, want := centre(bars[1].points...).X, one+(five-one)*1.5/4; !near(got, want) {
		t.Errorf("the bar from 2 to 3 is centred on %v, want %v", got, want)
	}
	if _, err := CriticalDifference(compare.Ranks{}).PNG(); err == nil || !strings.Contains(err.Error(), "no ranks") {
		t.Errorf("got the error %v", err)
	}
}
