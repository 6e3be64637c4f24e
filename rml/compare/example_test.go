package compare_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rml-notebooks/robustml/data"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/compare"
	"github.com/rml-notebooks/robustml/rml/knn"
	"github.com/rml-notebooks/robustml/rml/synth"
)

func Example() {
	cancer, err := rml.FromFrame(data.BreastCancer(), "label")
	if err != nil {
		log.Fatal(err)
	}
	methods := []compare.Method{
		compare.Fixed("nearest", knn.Learner{K: 1}),
		compare.Tuned("vote", "k", []int{5, 15, 45}, func(k int) rml.Learner { return knn.Learner{K: k} }),
	}
	result, err := compare.Run(context.Background(), []compare.Table{{Name: "cancer", Data: cancer}}, methods,
		compare.Options{Noises: []compare.Noise{compare.Symmetric(0, 0.3)}})
	if err != nil {
		log.Fatal(err)
	}
	gains, err := result.Differences("accuracy", "nearest")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result)
	for _, e := range gains.Estimates {
		fmt.Printf("At rate %g, voting is clearly better: %v\n", e.Rate, e.Low > 0)
	}
	// Output:
	// Methods: 2. Runs: 40. Fits: 80.
	// At rate 0, voting is clearly better: false
	// At rate 0.3, voting is clearly better: true
}

// Three tables are too few to tell these methods apart by their ranks.
func ExampleSummary_Ranks() {
	var tables []compare.Table
	for seed := range uint64(3) {
		moons, err := synth.Moons{}.Sample(seed)
		if err != nil {
			log.Fatal(err)
		}
		tables = append(tables, compare.Table{Name: fmt.Sprint("moons ", seed), Data: moons})
	}
	methods := []compare.Method{compare.Fixed("nearest", knn.Learner{K: 1}), compare.Fixed("vote", knn.Learner{K: 15})}
	options := compare.Options{Noises: []compare.Noise{compare.Symmetric(0.3)}}
	result, err := compare.Run(context.Background(), tables, methods, options)
	if err != nil {
		log.Fatal(err)
	}
	means, err := result.Means("accuracy")
	if err != nil {
		log.Fatal(err)
	}
	ranks, err := means.Ranks()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(ranks.Methods)
	fmt.Printf("Friedman's p = %.3f, Wilcoxon's p = %.3f\n", ranks.P, ranks.Pairs[0].P)
	// Output:
	// [{vote 1} {nearest 2}]
	// Friedman's p = 0.083, Wilcoxon's p = 0.250
}

func ExampleSummary_Grid() {
	means := compare.Summary{Metric: "accuracy", Higher: true, Estimates: []compare.Estimate{ // as from Result.Means
		{Table: "wine", Method: "plain", Mean: 0.912, SD: 0.031, Runs: 10},
		{Table: "wine", Method: "mine", Mean: 0.954, SD: 0.022, Runs: 10},
	}}
	fmt.Print(means.Grid().Markdown())
	// Output:
	// | method |              wine |
	// | :----- | ----------------: |
	// | plain  |     0.912 ± 0.031 |
	// | mine   | **0.954 ± 0.022** |
	//
	// Mean accuracy ± standard deviation over 10 splits. The best is in bold.
}
