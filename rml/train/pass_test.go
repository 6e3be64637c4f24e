package train

import (
	"fmt"
	"testing"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/loss"
	"github.com/rml-notebooks/robustml/rml/synth"
	"github.com/rml-notebooks/robustml/rml/weight"
)

func TestLogisticIsCrossEntropy(t *testing.T) {
	for _, z := range []float64{-600, -37, -20, -0.3, 0, 1e-9, 2, 36, 600} {
		for _, y := range []float64{0, 1} {
			var losses, slopes [1]float64
			logistic(losses[:], slopes[:], []float64{z}, []float64{y})
			var gradient [2]float64
			want := loss.CrossEntropy{}.Eval(gradient[:], []float64{0, z}, y)
			ratios := []float64{losses[0] / want, slopes[0] / gradient[1]}
			fixture.Near(t, fmt.Sprint("score ", z, ", label ", y), 1e-14, ratios, 1, 1)
		}
	}
}

// A table that goes in several passes leaves nothing for the next step to start from.
func TestOnePassMatchesSeveral(t *testing.T) {
	two := fixture.Must(synth.Gaussians{Rows: 50}.Sample(1))
	four := fixture.Must(synth.Gaussians{Rows: 50, Classes: 4}.Sample(1))
	for k, l := range []Learner{
		{},
		{Weighting: weight.SelfPaced{}},
		{Weighting: weight.Focal{Gamma: 2}, Loss: loss.Bootstrap{Lambda: 0.3}, Warmup: 3},
		{Weighting: weight.Focal{Gamma: 2}, Adversary: Adversary{Radius: 0.2, Steps: 3}},
		{Weighting: weight.Focal{Gamma: 2}, Validation: 0.3},
	} {
		l.Hidden, l.Batch, l.Epochs = []int{5}, FullBatch, 12
		for _, d := range []*rml.Dataset{two, four} {
			whole, parts := fixture.Must(l.start(d, false)), fixture.Must(l.start(d, false))
			parts.pass.capacity = 7
			fixture.Must(whole.train(t.Context(), []int{l.Epochs}))
			fixture.Must(parts.train(t.Context(), []int{l.Epochs}))
			fixture.Near(t, fmt.Sprint("case ", k), 1e-7, whole.pass.parameters, parts.pass.parameters...)
		}
	}
}

func TestCoTeachingKeepsThePeersSmallLosses(t *testing.T) {
	rule := fixture.Must(smallLoss{loss.CrossEntropy{}, 0.4, 10}.Start(fixture.Must(synth.Moons{}.Sample(1))))
	for epoch, want := range map[int]string{0: "[0 1 2 3 4]", 5: "[1 2 3 4]", 10: "[1 3 4]", 50: "[1 3 4]"} {
		var batch []loss.Row
		for _, peers := range []float64{5, 1, 4, 2, 3} {
			batch = append(batch, loss.Row{Copies: 1, Epoch: epoch, P: []float64{0.5, 0.5}, Loss: 9 - peers, Peer: &loss.Row{Loss: peers}})
		}
		losses := make([]loss.Objective, len(batch))
		fixture.Must(0, rule(losses, batch))
		var kept []int
		for i, l := range losses {
			if l != nil {
				kept = append(kept, i)
			}
		}
		if fmt.Sprint(kept) != want {
			t.Errorf("after %d epochs it keeps %v, want %s", epoch, kept, want)
		}
	}
}
