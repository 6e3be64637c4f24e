package loss_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/loss"
)

var classObjectives = []loss.Objective{
	loss.CrossEntropy{}, loss.Focal{}, loss.Focal{Gamma: 0.5}, loss.Focal{Gamma: 2, Cap: 0.6}, loss.Focal{Gamma: -1},
	loss.Focal{Gamma: -0.5, Cap: 0.3}, loss.Bootstrap{Lambda: 0.4}, loss.Bootstrap{Lambda: 0.4, Hard: true},
	loss.Generalised{Q: 0.7}, loss.Smoothed{Share: 0.2},
	loss.Log, loss.Square, loss.Matusita, loss.Arctan, fixture.Must(loss.Square.Partials().Proper()),
	loss.MeanAbsolute{}, loss.Unhinged{}, loss.Savage{}, loss.SymmetricCrossEntropy{Alpha: 0.1, Beta: 1},
	loss.OfProbabilities(func(p []float64, label int) float64 { return floats.Dot(p, p) - math.Log(p[label]) }),
	loss.OfProbability{Loss: math.Acos},
	loss.OfProbability{Loss: math.Cos, Slope: func(p float64) float64 { return -math.Sin(p) }},
}

// evaluate returns the loss, followed by its gradient.
func evaluate(o loss.Objective, label float64, scores ...float64) []float64 {
	out := make([]float64, 1+len(scores))
	out[0] = o.Eval(out[1:], scores, label)
	return out
}

func logs(ps ...float64) (scores []float64) {
	for _, p := range ps {
		scores = append(scores, math.Log(p))
	}
	return scores
}

func TestObjectivesMatchFiniteDifferences(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	numbers := []loss.Objective{loss.LeastSquares{}, loss.Huber{}, loss.Huber{Delta: 3}, loss.OfResidual{Loss: math.Cosh}, loss.OfResidual{Loss: math.Cosh, Slope: math.Sinh}}
	for size, objectives := range map[int][]loss.Objective{1: numbers, 2: classObjectives, 5: classObjectives} {
		for _, o := range objectives {
			if err := o.Check(size > 1); err != nil || o.Check(size == 1) == nil {
				t.Errorf("%#v must suit one kind of label: %v", o, err)
			}
			for range 30 {
				scores, label := make([]float64, size), float64(rng.IntN(size))
				for k := range scores {
					scores[k] = 2 * rng.NormFloat64()
				}
				want := fd.Gradient(nil, func(s []float64) float64 { return evaluate(o, label, s...)[0] }, scores, &fd.Settings{Formula: fd.Central})
				fixture.Near(t, fmt.Sprintf("%#v", o), 1e-6, evaluate(o, label, scores...)[1:], want...)
			}
		}
	}
}

// The values were worked out to 50 digits.
func TestObjectivesMatchExactValues(t *testing.T) {
	exact := fixture.JSON[struct {
		Focal     []struct{ P, Gamma, Loss, Slope float64 }
		Bootstrap []struct {
			Probs, Gradient     []float64
			Label, Lambda, Loss float64
		}
	}](t, "testdata/robust.json")
	if len(exact.Focal) == 0 || len(exact.Bootstrap) == 0 {
		t.Fatal("no cases")
	}
	for _, c := range exact.Focal {
		fixture.Near(t, fmt.Sprint(c), 1e-12, evaluate(loss.Focal{Gamma: c.Gamma}, 0, logs(c.P, 1-c.P)...), c.Loss, c.Slope, -c.Slope)
	}
	for _, c := range exact.Bootstrap {
		fixture.Near(t, fmt.Sprint(c), 1e-12, evaluate(loss.Bootstrap{Lambda: c.Lambda}, c.Label, logs(c.Probs...)...), append([]float64{c.Loss}, c.Gradient...)...)
	}
	for o, want := range map[loss.Objective]float64{
		loss.Focal{Gamma: 2, Cap: 0.5}:          -0.25 * math.Log(0.25),
		loss.Bootstrap{Lambda: 0.4, Hard: true}: -0.6*math.Log(0.25) - 0.4*math.Log(0.75),
		loss.Generalised{Q: 0.5}:                1,
		loss.Smoothed{Share: 0.2}:               -0.9*math.Log(0.25) - 0.1*math.Log(0.75),
	} {
		fixture.Near(t, fmt.Sprintf("%#v", o), 1e-12, evaluate(o, 0, logs(0.25, 0.75)...)[:1], want)
	}
	fixture.Near(t, "Huber", 0, evaluate(loss.Huber{Delta: 2}, 1, -4), 8, -2)
}

func TestObjectivesAreFiniteAtHugeScores(t *testing.T) {
	for _, z := range []float64{-1000, -100, 100, 1000} {
		for _, scores := range [][]float64{{0, z}, {0, z, -z}} {
			for _, o := range classObjectives {
				if sum := floats.Sum(evaluate(o, 1, scores...)); math.IsNaN(sum - sum) {
					t.Errorf("%#v is not finite at %v", o, scores)
				}
			}
			fixture.Near(t, "γ = 0", 1e-12, evaluate(loss.Focal{}, 1, scores...), evaluate(loss.CrossEntropy{}, 1, scores...)...)
		}
	}
}

// A third class of no probability takes a loss along its general path.
func TestTwoClassesMatchMany(t *testing.T) {
	for _, o := range []loss.Objective{loss.CrossEntropy{}, loss.Bootstrap{Lambda: 0.4}, loss.Bootstrap{Lambda: 0.4, Hard: true}} {
		for _, z := range []float64{-800, -30, -0.7, 0, 2, 30, 800} {
			for _, label := range []float64{0, 1} {
				fixture.Near(t, fmt.Sprintf("%#v at %g", o, z), 1e-12, evaluate(o, label, 0, z), evaluate(o, label, 0, z, -1e4)[:3]...)
			}
		}
	}
}

func TestCrossEntropyKeepsTinyLosses(t *testing.T) {
	for _, z := range []float64{0.1, 5, 20, 36, 37, 100, 600} {
		ratio := evaluate(loss.CrossEntropy{}, 1, 0, z)[0] / math.Log1p(math.Exp(-z))
		fixture.Near(t, fmt.Sprint("log odds ", z), 1e-15, []float64{ratio}, 1)
	}
}

func TestObjectivesRefuseBadOptions(t *testing.T) {
	fixture.Refusals{
		"weight.Focal":    loss.Focal{Gamma: -2}.Check(true),
		"Cap is 2":        loss.Focal{Cap: 2}.Check(true),
		"Lambda is NaN":   loss.Bootstrap{Lambda: math.NaN()}.Check(true),
		"Q is -1":         loss.Generalised{Q: -1}.Check(true),
		"Share is 3":      loss.Smoothed{Share: 3}.Check(true),
		"Delta is -1":     loss.Huber{Delta: -1}.Check(false),
		"set Loss":        loss.OfProbability{}.Check(true),
		"or leave it out": loss.OfResidual{Loss: math.Cos, Slope: math.Sin}.Check(false),
	}.Check(t)
}
