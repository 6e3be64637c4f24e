package paper_test

import (
	"math"
	"testing"

	"github.com/rml-notebooks/robustml/notebooks/paper"
	"github.com/rml-notebooks/robustml/rml/boost/moda"
	"github.com/rml-notebooks/robustml/rml/loss"
)

func TestScriptPlaysItsRounds(t *testing.T) {
	d, err := paper.Numbered(4)
	if err != nil {
		t.Fatal(err)
	}
	script := paper.Script{{First: -1, From: 1, To: 3, Rest: 1}, {From: 4, To: 4, Rest: 1}}
	h, err := moda.Learner{Loss: loss.Square, Oracle: script, Weak: script}.Run(t.Context(), d)
	if err != nil {
		t.Fatal(err)
	}
	scores, err := h.Scores(t.Context(), d)
	for i, want := range []float64{-0.5, 0.5, 0.5, 0.5, 1} { // least squares on each region
		if err != nil || math.Abs(scores[i]-want) > 1e-9 {
			t.Fatalf("got the scores %v, and the error %v", scores, err)
		}
	}
}
