package train_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/learnertest"
	"github.com/rml-notebooks/robustml/rml/linear"
	"github.com/rml-notebooks/robustml/rml/loss"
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

func TestRobustConformance(t *testing.T) {
	paced := weight.SelfPaced{Quantile: weight.Constant(0.9)}
	likely := weight.Func(func(r weight.Row) float64 { return r.P() })
	for name, l := range map[string]rml.Learner{
		"Huber":           train.Learner{Loss: loss.Huber{}},
		"Huber, warm-up":  train.Learner{Loss: loss.Huber{}, Warmup: 2, Hidden: []int{6}},
		"self-paced":      train.Learner{Weighting: paced},
		"likely, stopped": train.Learner{Weighting: likely, Validation: 0.3},
		"easy first":      train.Learner{Weighting: weight.Unified{Gamma: weight.Constant(-4)}},
		"refit":           train.Refit{Learner: linear.Ridge{Penalty: 1}, Weighting: likely},
		"refit in folds":  train.Refit{Learner: linear.Ridge{Penalty: 1}, Weighting: paced, Folds: 3},
	} {
		suite := learnertest.Suite{Learner: l, Seeded: true, Robust: true}
		suite.NumbersOnly = strings.HasPrefix(name, "Huber")
		t.Run(name, suite.RunHazards)
	}
}

// The line is y = 100 + 20x, and its noise leaves an R² of 0.9975.
func TestHuberRecoversALineFromGrossOutliers(t *testing.T) {
	const n = 1000
	rng := rand.New(rand.NewPCG(1, 2))
	x := mat.NewDense(n, 1, nil)
	y := make([]float64, n)
	for i := range y {
		x.Set(i, 0, rng.NormFloat64())
		y[i] = 100 + 20*x.At(i, 0) + rng.NormFloat64()
	}
	clean := fixture.Must(rml.New(rml.Schema{}, x, y))
	for _, factor := range []float64{100, 1e6} {
		labels := clean.Labels()
		for i := 0; i < n; i += 50 {
			labels[i] *= factor
		}
		split := rml.Split{Train: fixture.Must(clean.WithLabels(labels)), Test: clean}
		if got := fixture.Must(split.Score(t.Context(), train.Learner{Loss: loss.Huber{}}, rml.R2)); got < 0.99 {
			t.Errorf("with 2%% of the labels times %g, R² is %.4g", factor, got)
		}
	}
}

func TestStoredModel(t *testing.T) {
	learnertest.Stored(t, "testdata/model.v1", train.Learner{Hidden: []int{4}, Epochs: 10}, new(train.Model))
}
