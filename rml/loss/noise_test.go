package loss_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gota/gota/series"
	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/loss"
	"github.com/rml-notebooks/robustml/rml/synth"
)

var (
	// confusion is neither symmetric nor doubly stochastic, so its transpose would not pass for it.
	confusion = loss.Transition{{0.7, 0.3, 0}, {0.1, 0.8, 0.1}, {0.25, 0.15, 0.6}}
	identity  = loss.Transition{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}
	three     = fixture.Must(synth.Gaussians{Rows: 12, Classes: 3}.Sample(1))
)

// chosen returns the loss that a row-wise one gives a row of class 1, after these predictions for it.
func chosen(l loss.Rowwise, predictions ...[]float64) loss.Objective {
	rule := fixture.Must(l.Start(three))
	losses := make([]loss.Objective, 1)
	for _, p := range predictions {
		fixture.Must(0, rule(losses, []loss.Row{{Index: 4, Label: 1, P: p}}))
	}
	return losses[0]
}

func TestNoiseLossesMatchTheirFormulas(t *testing.T) {
	p := []float64{0.5, 0.2, 0.3}
	early := []float64{0.1, 0.1, 0.8}
	agreement := 0.6*0.4*floats.Dot(p, early) + 0.4*floats.Dot(p, p)
	for _, c := range []struct {
		loss.Objective
		want float64
	}{
		{loss.MeanAbsolute{}, 0.5 + 0.8 + 0.3},
		{loss.SymmetricCrossEntropy{Alpha: 0.1, Beta: 2}, -0.1*math.Log(0.2) - 2*(0.5*-4+0.2*0+0.3*-4)},
		{loss.Unhinged{}, 1 - math.Log(0.2) + (math.Log(0.5)+math.Log(0.3))/2},
		{loss.Savage{}, 0.8 * 0.8},
		{loss.Soft{0.25, 0, 0.75}, -0.25*math.Log(0.5) - 0.75*math.Log(0.3)},
		{loss.Forward{Transition: confusion}, -math.Log(0.3*0.5 + 0.8*0.2 + 0.15*0.3)},
		{chosen(loss.EarlyLearning{Lambda: 3, Beta: 0.6}, early, p), -math.Log(0.2) + 3*math.Log(1-agreement)},
	} {
		fixture.Near(t, fmt.Sprintf("%T", c.Objective), 1e-12, evaluate(c, 1, logs(p...)...)[:1], c.want)
	}
	for _, v := range []float64{-3, 0, 0.4} {
		got := []float64{loss.Savage{}.Surrogate(v), evaluate(loss.Savage{}, 1, 0, 2*v)[0]}
		want := 1 / math.Pow(1+math.Exp(2*v), 2)
		fixture.Near(t, "Savage's loss of a margin", 1e-12, got, want, want)
	}
	// Natarajan et al. give it for two classes as ((1 − ρ₀)·ℓ(1) − ρ₁·ℓ(0))/(1 − ρ₀ − ρ₁).
	backward := loss.Backward{Transition: loss.Transition{{0.9, 0.1}, {0.3, 0.7}}}
	fixture.Near(t, "Backward", 1e-12, evaluate(backward, 1, logs(0.4, 0.6)...)[:1],
		(-0.9*math.Log(0.6)+0.3*math.Log(0.4))/0.6)
}

func TestRowwiseLossesMatchFiniteDifferences(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	sure := slices.Repeat([][]float64{{0, 0, 1}}, 200)
	for _, o := range []loss.Objective{
		loss.Soft{0.2, 0.3, 0.5}, loss.Forward{Transition: confusion}, loss.Backward{Transition: confusion},
		chosen(loss.Backward{Transition: confusion}, nil),
		chosen(loss.EarlyLearning{Lambda: 3}, []float64{0.1, 0.1, 0.8}), chosen(loss.EarlyLearning{Lambda: 3}, sure...),
	} {
		for range 30 {
			scores := []float64{2 * rng.NormFloat64(), 2 * rng.NormFloat64(), 2 * rng.NormFloat64()}
			label := float64(rng.IntN(3))
			value := func(s []float64) float64 { return evaluate(o, label, s...)[0] }
			want := fd.Gradient(nil, value, scores, &fd.Settings{Formula: fd.Central})
			fixture.Near(t, fmt.Sprintf("%T", o), 1e-6, evaluate(o, label, scores...)[1:], want...)
		}
		if sum := floats.Sum(evaluate(o, 1, 0, -1000, 1000)); math.IsNaN(sum - sum) {
			t.Errorf("%T is not finite at huge scores", o)
		}
	}
}

func TestNeutralSettingsAreCrossEntropy(t *testing.T) {
	for _, o := range []loss.Objective{
		loss.SymmetricCrossEntropy{}, loss.Soft{0, 1, 0}, loss.Forward{Transition: identity},
		loss.Backward{Transition: identity}, chosen(loss.EarlyLearning{}, []float64{0.1, 0.1, 0.8}),
	} {
		fixture.Near(t, fmt.Sprintf("%T", o), 1e-12, evaluate(o, 1, 1, -2, 0.5), evaluate(loss.CrossEntropy{}, 1, 1, -2, 0.5)...)
	}
}

func TestBackwardIsUnbiased(t *testing.T) {
	for class, chances := range confusion {
		mean := make([]float64, 4)
		for label, chance := range chances {
			floats.AddScaled(mean, chance, evaluate(loss.Backward{Transition: confusion}, float64(label), 1, -2, 0.5))
		}
		fixture.Near(t, "the mean over the noise", 1e-12, mean, evaluate(loss.CrossEntropy{}, float64(class), 1, -2, 0.5)...)
	}
}

func TestSymmetricLossesSumToAConstant(t *testing.T) {
	for o, want := range map[loss.Objective]float64{loss.MeanAbsolute{}: 4, loss.Unhinged{}: 3} {
		sum := make([]float64, 4)
		for label := range 3 {
			floats.Add(sum, evaluate(o, float64(label), 1, -2, 0.5))
		}
		fixture.Near(t, fmt.Sprintf("%T", o), 1e-12, sum, want, 0, 0, 0)
	}
}

func TestNoiseLossesRefuseBadOptions(t *testing.T) {
	returning := func(o loss.Objective) error {
		rule := fixture.Must(loss.ByRow(func(loss.Row) loss.Objective { return o }).Start(three))
		return rule(make([]loss.Objective, 1), []loss.Row{{ID: 7, P: []float64{0.5, 0.2, 0.3}}})
	}
	coin := loss.Transition{{0.5, 0.5}, {0.5, 0.5}}
	fixture.Refusals{
		"Lambda is -1":          loss.EarlyLearning{Lambda: -1}.Check(true),
		"Beta is 1":             loss.EarlyLearning{Beta: 1}.Check(true),
		"Alpha is NaN":          loss.SymmetricCrossEntropy{Alpha: math.NaN()}.Check(true),
		"matrix is missing":     loss.Forward{}.Check(true),
		"Forward needs classes": loss.Forward{Transition: coin}.Check(false),
		"row 1 of":              loss.Forward{Transition: loss.Transition{{1, 0}, {0.3, 0.8}}}.Check(true),
		"give it 2 chances":     loss.Backward{Transition: loss.Transition{{1, 0}, {1}}}.Check(true),
		"no inverse":            loss.Backward{Transition: coin}.Check(true),
		"has 2 rows":            fixture.Err(loss.Forward{Transition: coin}.Start(three)),
		"gives that no chance":  fixture.Err(loss.Forward{Transition: loss.Transition{{1, 0, 0}, {1, 0, 0}, {0, 0, 1}}}.Start(three)),
		"loss of row 7":         returning(loss.Soft{1, 1, 0}),
		"has 2 probabilities":   returning(loss.Soft{1, 0}),
		"has classes":           returning(loss.Huber{}),
		"by row itself":         returning(loss.EarlyLearning{}),
		"each of the 2":         fixture.Err(loss.FromProbabilities(loss.Forward{Transition: identity}, series.Floats([]float64{0.5}))),
		"needs a whole fit":     fixture.Err(loss.FromProbabilities(loss.EarlyLearning{}, series.Floats([]float64{0.5}))),
		"function is nil":       loss.Stateful(nil).Check(true),
	}.Check(t)
}
