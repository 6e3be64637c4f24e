package compare_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rml-notebooks/robustml/data"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/compare"
	"github.com/rml-notebooks/robustml/rml/knn"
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
