package train_test

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/loss"
	"github.com/rml-notebooks/robustml/rml/synth"
	"github.com/rml-notebooks/robustml/rml/train"
	"github.com/rml-notebooks/robustml/rml/weight"
)

func ExampleLearner() {
	ctx := context.Background()
	moons, _ := synth.Moons{Rows: 400, Spread: 0.1}.Sample(1)
	attack := train.Adversary{Radius: 0.1, Steps: 3}
	model, _ := train.Learner{Hidden: []int{32}, Loss: loss.Focal{Gamma: 2}, Adversary: attack}.Fit(ctx, moons)
	accuracy, _ := attack.Accuracy(ctx, model, moons)
	fmt.Printf("accuracy under attack: %.1f", accuracy)
	// Output: accuracy under attack: 1.0
}

// A weighting with a memory, and a loss with no derivative.
func ExampleLearner_ownParts() {
	trust := weight.Stateful(func(rows int) weight.Func {
		misses := make([]float64, rows)
		return func(r weight.Row) float64 {
			if r.P() < 0.5 {
				misses[r.Index]++
			}
			return 1 / (1 + misses[r.Index])
		}
	})
	bounded := loss.OfProbability{Loss: func(p float64) float64 { return 1 - math.Sqrt(p) }}

	moons, _ := synth.Moons{}.Sample(1)
	history, _ := train.Learner{Loss: bounded, Weighting: trust}.Record(context.Background(), moons)
	fmt.Println(history.Model.Stop(), history.DataMap().Names())
	// Output: ran every epoch [row confidence variability aum]
}

// Early-learning regularisation (Liu et al., 2020), which loss.EarlyLearning has built in. The
// outer function runs once a fit, and the next before each step on a row. Only the innermost
// is differentiated, so the target is held fixed.
func ExampleLearner_earlyLearning() {
	const lambda, beta = 3, 0.7
	elr := loss.Stateful(func(rows, classes int) loss.ByRow {
		targets := mat.NewDense(rows, classes, nil)
		return func(r loss.Row) loss.Objective {
			t := targets.RawRowView(r.Index)
			floats.Scale(beta, t)
			floats.AddScaled(t, 1-beta, r.P)
			return loss.OfProbabilities(func(p []float64, label int) float64 {
				return -math.Log(p[label]) + lambda*math.Log(1-floats.Dot(p, t))
			})
		}
	})

	ctx := context.Background()
	world := synth.Gaussians{Rows: 300, Features: 10, Classes: 3}
	var split rml.Split
	split.Train, _ = synth.Noisy{Clean: world, Noise: synth.Symmetric{Rate: 0.3}}.Sample(1)
	split.Test, _ = world.Sample(2)
	plain, _ := split.Score(ctx, train.Learner{Hidden: []int{32}}, rml.Accuracy)
	regularised, _ := split.Score(ctx, train.Learner{Hidden: []int{32}, Loss: elr}, rml.Accuracy)
	fmt.Println("It gains on plain training:", regularised > plain)
	// Output: It gains on plain training: true
}

// Distillation: a student learns from soft labels, and is then tuned on the hard ones.
func ExampleLearner_softLabels() {
	ctx := context.Background()
	moons, _ := synth.Moons{Rows: 400, Spread: 0.1}.Sample(1)
	teacher, _ := train.Learner{Hidden: []int{64}}.Fit(ctx, moons)
	soft, _ := teacher.Predict(ctx, moons)

	taught := loss.ByRow(func(r loss.Row) loss.Objective { return loss.Soft(soft.Values.RawRowView(r.ID)) })
	student, _ := train.Learner{Hidden: []int{16}, Loss: taught}.Fit(ctx, moons)
	tuned, _ := train.Learner{From: student, Epochs: 5, Rate: 0.001}.Fit(ctx, moons)
	accuracy, _ := rml.Score(ctx, tuned, moons, rml.Accuracy)
	fmt.Printf("accuracy: %.1f", accuracy)
	// Output: accuracy: 1.0
}

// Decoupling (Malach and Shalev-Shwartz, 2017): two networks learn only where they disagree.
func ExampleLearner_peer() {
	disputed := loss.ByRow(func(r loss.Row) loss.Objective {
		if floats.MaxIdx(r.P) == floats.MaxIdx(r.Peer.P) {
			return nil
		}
		return loss.CrossEntropy{}
	})
	moons, _ := synth.Moons{}.Sample(1)
	_, err := train.Learner{Hidden: []int{16}, Peer: true, Warmup: 10, Loss: disputed}.Fit(context.Background(), moons)
	fmt.Println(err)
	// Output: <nil>
}
