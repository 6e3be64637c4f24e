package catalogue

import (
	"slices"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/compare"
	"github.com/rml-notebooks/robustml/rml/internal/builtin"
	"github.com/rml-notebooks/robustml/rml/loss"
	"github.com/rml-notebooks/robustml/rml/train"
	"github.com/rml-notebooks/robustml/rml/weight"
)

// Network returns the small network that the robust methods each change in one way. Give it
// a loss or a weighting of your own, and that change is all that a comparison measures.
func Network() train.Learner { return builtin.Network() }

// changed is the plain network with one change, at each of three values.
func changed(name, parameter string, values [3]float64, change func(l *train.Learner, v float64)) compare.Method {
	return compare.Tuned(name, parameter, values[:], func(v float64) rml.Learner {
		l := Network()
		change(&l, v)
		return l
	})
}

// networks returns the methods that each change the plain network.
func networks(s rml.Schema) []compare.Method {
	methods := slices.Concat([]compare.Method{
		changed("weight-decay", "penalty", [3]float64{25, 5, 1}, func(l *train.Learner, v float64) { l.Penalty = v }),
		changed("early-stopping", "epochs", [3]float64{2, 5, 12}, func(l *train.Learner, v float64) {
			l.Epochs = int(v)
			l.Warmup = 0
		}),
	}, losses(s.Task()), weightings(s.Task()))
	if slices.ContainsFunc(s.Features, func(f rml.Feature) bool { return !f.Categorical() }) {
		methods = append(methods, adversaries()...)
	}
	if s.Task() == rml.Classification {
		methods = append(methods, baselines()...)
	}
	return methods
}

// losses are those of Sections 5.2 and 5.4, and the usual rivals.
func losses(task rml.Task) []compare.Method {
	with := func(name, parameter string, values [3]float64, objective func(v float64) loss.Objective) compare.Method {
		return changed(name, parameter, values, func(l *train.Learner, v float64) { l.Loss = objective(v) })
	}
	if task == rml.Regression {
		return []compare.Method{
			with("huber", "δ", [3]float64{0.1, 0.3, 1},
				func(v float64) loss.Objective { return loss.Huber{Delta: v} }),
		}
	}
	return []compare.Method{
		with("label-smoothing", "share", [3]float64{0.1, 0.3, 0.6},
			func(v float64) loss.Objective { return loss.Smoothed{Share: v} }),
		with("generalised-ce", "q", [3]float64{0.4, 0.7, 1},
			func(v float64) loss.Objective { return loss.Generalised{Q: v} }),
		with("focal", "γ", [3]float64{0.5, 2, 5},
			func(v float64) loss.Objective { return loss.Focal{Gamma: v} }),
		with("soft-bootstrap", "λ", [3]float64{0.2, 0.5, 0.8},
			func(v float64) loss.Objective { return loss.Bootstrap{Lambda: v} }),
		with("hard-bootstrap", "λ", [3]float64{0.2, 0.5, 0.8},
			func(v float64) loss.Objective { return loss.Bootstrap{Lambda: v, Hard: true} }),
	}
}

// adversaries are those of Section 5.3: on every row, or sparing the hard or the easy ones.
func adversaries() []compare.Method {
	with := func(name string, skip train.Skip) compare.Method {
		return changed(name, "ε", [3]float64{0.05, 0.15, 0.4}, func(l *train.Learner, v float64) {
			l.Adversary = train.Adversary{Radius: v, Skip: skip}
		})
	}
	return []compare.Method{
		with("adversarial", train.SkipNone), with("adversarial-easy", train.SkipHard),
		with("adversarial-hard", train.SkipEasy),
	}
}

// weightings are self-paced learning and the unified weighting, of Sections 5.6 and 5.7.
func weightings(task rml.Task) []compare.Method {
	unified := func(name string, gamma func(strength float64) weight.Ramp) compare.Method {
		return changed(name, "strength", [3]float64{0.5, 1, 2}, func(l *train.Learner, s float64) {
			l.Weighting = weight.Unified{Gamma: gamma(s)}
		})
	}
	return []compare.Method{
		changed("self-paced", "last share", [3]float64{0.6, 0.8, 0.95}, func(l *train.Learner, v float64) {
			l.Weighting = weight.SelfPaced{Quantile: weight.Ramp{From: 0.5, To: v}, ByClass: task == rml.Classification}
		}),
		unified("unified-easy", func(s float64) weight.Ramp { return weight.Constant(-4 * s) }),
		unified("unified-case-1", func(s float64) weight.Ramp { return weight.CaseI(4 * s) }),
		unified("unified-case-2", weight.CaseII),
		unified("unified-case-3", func(s float64) weight.Ramp { return weight.CaseIII(4*s, s) }),
	}
}
