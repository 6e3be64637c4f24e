package biasvar_test

import (
	"context"
	"fmt"

	"github.com/rml-notebooks/robustml/data"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/biasvar"
	"github.com/rml-notebooks/robustml/rml/knn"
	"github.com/rml-notebooks/robustml/rml/linear"
	"github.com/rml-notebooks/robustml/rml/synth"
)

// On a real table, bias includes the noise in the labels and stays above variance.
func ExampleSweep() {
	diabetes, _ := rml.FromFrame(data.Diabetes(), "target")
	sweep, _ := biasvar.Sweep(context.Background(), diabetes, knn.Ks(2, 16, 128), biasvar.Options{Replicates: 40})
	fmt.Println(sweep)
	// Output: 442 rows, 40 replicates, squared loss: least error at k = 16; no crossing
}

// A generator knows its noise, so that is a term of its own.
func ExampleSimulate() {
	wave := synth.Curve{Rows: 50, Noise: 0.5}
	at, _ := wave.Sample(0)
	sweep, _ := biasvar.Simulate(context.Background(), wave, at, linear.Ridge{}.Degrees(1, 4), biasvar.Options{})
	curve := sweep.Curve()
	best := curve.Balance().Minimum
	fmt.Printf("degree %g, with %.0f parameters; noise %.2f\n", best.Value, best.Complexity, curve.Noise[best.Step])
	// Output: degree 3, with 4 parameters; noise 0.25
}

// Which kind of wine needs the most complex model?
func ExampleResult_Difficulty() {
	df := data.Wine()
	wine, _ := rml.FromFrame(df, "label")
	sweep, _ := biasvar.Sweep(context.Background(), wine, knn.Ks(1, 2, 4, 8, 16, 32, 64), biasvar.Options{})
	difficulty, _ := sweep.Difficulty(biasvar.DifficultyOptions{})
	for _, class := range wine.Schema().Classes {
		rows, _ := sweep.Where(df.Col("label"), class)
		rating, _ := difficulty.Of(rows...)
		fmt.Printf("%s: %+.1f steps\n", class, rating.Metric)
	}
	// Output:
	// class_0: +0.7 steps
	// class_1: +0.1 steps
	// class_2: +0.4 steps
}
