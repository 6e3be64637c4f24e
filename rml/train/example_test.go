package train_test

import (
	"context"
	"fmt"
	"math"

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
