package gbdt_test

import (
	"testing"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/boost/gbdt"
	"github.com/rml-notebooks/robustml/rml/internal/learnertest"
	"github.com/rml-notebooks/robustml/rml/loss"
	"github.com/rml-notebooks/robustml/rml/weight"
)

func ladders(l gbdt.Learner) []learnertest.Ladder {
	return []learnertest.Ladder{{Ladder: l.AtRounds(2, 7, 20), At: func(rounds float64) rml.Learner {
		l.Rounds = int(rounds)
		return l
	}}}
}

func TestConformance(t *testing.T) {
	leaves := learnertest.Ladder{Ladder: gbdt.Learner{Rounds: 5}.AtLeaves(2, 4), At: func(most float64) rml.Learner {
		return gbdt.Learner{Rounds: 5, Leaves: int(most)}
	}}
	sampled := gbdt.Learner{Rounds: 20, RowFraction: 0.7, FeatureFraction: 0.7, MaxDepth: 3, Bins: 16, Penalty: 1}
	stopped := gbdt.Learner{Rounds: 20, Rate: 0.5, Validation: 0.25, Patience: 3}
	const held = "the rows are divided before their weights are read"
	for name, suite := range map[string]learnertest.Suite{
		"defaults": {Learner: gbdt.Learner{}, Ladders: append(ladders(gbdt.Learner{}), leaves)},
		"sampled":  {Learner: sampled, Ladders: ladders(sampled), Seeded: true},
		"stopped early": {
			Learner: stopped, Ladders: ladders(stopped), Seeded: true,
			Except: map[string]string{"weight 2 is two rows": held, "one row": "one row cannot be divided"},
		},
		"bounded loss": {Learner: gbdt.Learner{Rounds: 20, Loss: loss.Generalised{Q: 0.7}, Warmup: 2}, ClassesOnly: true},
		// An outlier pulls with Delta in every round, and the leaves here have only six rows to resist it.
		"Huber": {Learner: gbdt.Learner{Rounds: 30, Loss: loss.Huber{Delta: 0.5}}, NumbersOnly: true, Robust: true},
		"self-paced": {
			Learner: gbdt.Learner{Rounds: 30, Weighting: weight.SelfPaced{Quantile: weight.Constant(0.95)}, Warmup: 10},
			Robust:  true,
		},
	} {
		t.Run(name, suite.Run)
	}
}

func TestStoredModel(t *testing.T) {
	learnertest.Stored(t, "testdata/model.v1", gbdt.Learner{Rounds: 3, Leaves: 5}, new(gbdt.Model))
}
