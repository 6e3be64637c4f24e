package catalogue

import (
	"context"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/compare"
	"github.com/rml-notebooks/robustml/rml/loss"
	"github.com/rml-notebooks/robustml/rml/train"
)

// baselines are those that the literature on wrong labels and rare classes compares with.
func baselines() []compare.Method {
	corrected := func(name string, backward bool) compare.Method {
		return compare.Tuned(name, "quantile", []float64{0.5, 0.75, 0.9}, func(q float64) rml.Learner {
			return train.Corrected{Learner: Network(), Backward: backward, Estimator: estimator(), Quantile: q}
		})
	}
	return []compare.Method{
		changed("symmetric-ce", "β", [3]float64{0.5, 2, 10}, func(l *train.Learner, v float64) {
			l.Loss = loss.SymmetricCrossEntropy{Beta: v}
		}),
		compare.Fixed("mae", withLoss(loss.MeanAbsolute{})),
		compare.Fixed("savage", withLoss(loss.Savage{})),
		// Under this loss a network's weights vanish or grow without bound. A linear model's
		// settle, and the penalty sets only their scale.
		compare.Fixed("unhinged", train.Learner{Loss: loss.Unhinged{}, Penalty: 100, NoIntercept: true, Anneal: true}),
		changed("elr", "λ", [3]float64{1, 3, 7}, func(l *train.Learner, v float64) {
			l.Loss = loss.EarlyLearning{Lambda: v}
		}),
		corrected("forward", false),
		corrected("backward", true),
		compare.Tuned("co-teaching", "τ", []float64{0.1, 0.25, 0.4}, coTeaching),
		compare.Fixed("confident-learning", train.Confident{Learner: Network(), Estimator: estimator()}),
		compare.Tuned("class-weights", "power", []float64{0.5, 1, 1.5}, func(power float64) rml.Learner {
			return train.ClassWeights{Learner: Network(), Damping: 1 - power}
		}),
	}
}

func withLoss(o loss.Objective) train.Learner {
	l := Network()
	l.Loss = o
	return l
}

// estimator is the network at the middle setting of early stopping, before it has memorised the noise.
func estimator() train.Learner {
	l := Network()
	l.Epochs = 5
	return l
}

func coTeaching(forget float64) rml.Learner {
	return train.CoTeaching{Learner: Network(), Forget: forget}
}

// Oracles returns the methods that are told the noise that a comparison plants, and that suit the
// task: the network on only the rows whose labels are right, co-teaching at the true rate, and
// both corrections with the true matrix. They are yardsticks, so [Methods] leaves them out.
func Oracles(s rml.Schema) []compare.Method {
	oracles := []compare.Method{
		compare.Fixed("clean-oracle", compare.Oracle(cleanOracle)),
		compare.Fixed("co-teaching-oracle", compare.Oracle(coTeachingOracle)),
	}
	if s.Task() != rml.Classification {
		return oracles
	}
	return append(oracles,
		compare.Fixed("forward-oracle", compare.Oracle(forwardOracle)),
		compare.Fixed("backward-oracle", compare.Oracle(backwardOracle)))
}

func cleanOracle(n compare.TrueNoise) rml.Learner { return without{n.Wrong} }

func coTeachingOracle(n compare.TrueNoise) rml.Learner { return coTeaching(n.Rate) }

func forwardOracle(n compare.TrueNoise) rml.Learner {
	return withLoss(loss.Forward{Transition: n.Transition})
}

func backwardOracle(n compare.TrueNoise) rml.Learner {
	return withLoss(loss.Backward{Transition: n.Transition})
}

// without is the network, without some of its rows.
type without struct{ dropped []bool }

func (w without) Fit(ctx context.Context, d *rml.Dataset) (rml.Model, error) {
	weights := d.Weights()
	for i, dropped := range w.dropped {
		if dropped {
			weights[i] = 0
		}
	}
	d, err := d.WithWeights(weights)
	if err != nil {
		return nil, err
	}
	return Network().Fit(ctx, d)
}
