package train_test

import (
	"testing"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/learnertest"
	"github.com/rml-notebooks/robustml/rml/linear"
	"github.com/rml-notebooks/robustml/rml/train"
	"github.com/rml-notebooks/robustml/rml/weight"
)

// Weight 2 is a repeated row only under full batches. TestMiniBatchesHonourWeights
// covers the rest.
func TestConformance(t *testing.T) {
	for name, l := range map[string]train.Learner{
		"linear":  {},
		"network": {Hidden: []int{6, 5}},
		"robust":  {Hidden: []int{6}, Weighting: weight.Focal{Gamma: 1, Cap: 0.5}, Adversary: train.Adversary{Radius: 0.1, Steps: 2}},
	} {
		l.Batch, l.Rate, l.Epochs = train.FullBatch, 0.05, 30
		t.Run(name, learnertest.Suite{Learner: l, Tolerance: 1e-6, Ladders: []learnertest.Ladder{
			{Ladder: l.AtEpochs(6, 2, 4), At: func(v float64) rml.Learner { l := l; l.Epochs = int(v); return l }},
			{Ladder: l.Penalties(0.1, 30), At: func(v float64) rml.Learner { l := l; l.Penalty = v; return l }},
			{Ladder: l.Widths(2, 20), At: func(v float64) rml.Learner {
				l := l
				l.Hidden = []int{int(v), int(v)}[:max(1, len(l.Hidden))]
				return l
			}},
		}}.Run)
	}
}

func TestRefitConformance(t *testing.T) {
	learnertest.Suite{Learner: train.Refit{Learner: linear.Ridge{Penalty: 1, Degree: 2}, Weighting: weight.SelfPaced{Quantile: weight.Ramp{From: 0.7, To: 0.9}}}}.Run(t)
}

func TestStoredModel(t *testing.T) {
	learnertest.Stored(t, "testdata/model.v1", train.Learner{Hidden: []int{4}, Epochs: 10}, new(train.Model))
}
