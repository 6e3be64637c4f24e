package boost_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/rml-notebooks/robustml/data"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/boost"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/synth"
)

func ExampleAtRounds() {
	ctx := context.Background()
	cancer, _ := rml.FromFrame(data.BreastCancer(), "label")
	ladder := boost.AtRounds(1, 10, 100)
	models, _ := ladder.Fit(ctx, cancer)
	for step, rounds := range ladder.Axis().Values {
		accuracy, _ := rml.Score(ctx, models.Model(step), cancer, rml.Accuracy)
		fmt.Printf("round %g fits %.0f%%\n", rounds, 100*accuracy)
	}
	// Output:
	// round 1 fits 92%
	// round 10 fits 98%
	// round 100 fits 100%
}

func ExampleAdaBoost_Record() {
	cancer, _ := rml.FromFrame(data.BreastCancer(), "label")
	history, _ := boost.AdaBoost{Rounds: 20, Cap: 5}.Record(context.Background(), cancer)
	fmt.Printf("%s; the heaviest row counts as %g\n", history.Model.Stop(), slices.Max(history.Weights[19]))
	// Output:
	// round limit; the heaviest row counts as 5
}

func Benchmark200Stumps14000x16(b *testing.B) {
	for b.Loop() {
		b.StopTimer()
		d := fixture.Must(synth.Gaussians{Rows: 14000, Features: 16, Radius: 1}.Sample(1)) // afresh, so that sorting is timed
		b.StartTimer()
		b.ReportMetric(float64(len(fit(boost.AdaBoost{Rounds: 200}, d).Rounds())), "rounds")
	}
}
