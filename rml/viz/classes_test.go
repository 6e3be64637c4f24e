package viz

import (
	"strings"
	"testing"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
)

func TestConfusionHasALabelToARow(t *testing.T) {
	s := record(t, Confusion(rml.ConfusionMatrix{Classes: []string{"a", "b"}, Counts: [][]float64{{71, 13}, {27, 59}}}))
	s.checkTidy(t)
	right, missed := s.find("71")[0].Min, s.find("13")[0].Min
	if !near(right.Y, missed.Y) || right.X >= missed.X || s.find("27")[0].Min.Y >= right.Y {
		t.Errorf("71 is at %v and 13 at %v; want them side by side, above 27", right, missed)
	}
}

func TestReliabilityGivesItsError(t *testing.T) {
	s := record(t, Reliability(rml.ReliabilityCurve{
		Class: "yes", Predicted: []float64{0.1, 0.9}, Observed: []float64{0, 1}, Weight: []float64{3, 40}, Error: 0.1,
	}))
	s.checkTidy(t)
	if !strings.Contains(s.text(), "error is 0.100") || !strings.Contains(s.text(), "probability of yes") {
		t.Errorf("the text is %s", s.text())
	}
	low, high := wilson(81.0/263, 263)
	fixture.Near(t, "Wilson's interval", 1e-4, []float64{low, high}, 0.2553, 0.3662)
	fixture.Refusals{
		"no curve":   fixture.Err(Reliability(rml.ReliabilityCurve{}).PNG()),
		"no classes": fixture.Err(Confusion(rml.ConfusionMatrix{}).PNG()),
	}.Check(t)
}
