package external_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rml-notebooks/robustml/data"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/biasvar"
	"github.com/rml-notebooks/robustml/rml/external"
	"github.com/rml-notebooks/robustml/rml/internal/programtest"
)

func Example_python() {
	wine, err := rml.FromFrame(data.Wine(), "label")
	if err != nil {
		log.Fatal(err)
	}
	trees := external.Learner{Python: "sklearn.tree.DecisionTreeClassifier(min_samples_leaf=2)"}
	sweep, err := biasvar.Sweep(context.Background(), wine, trees.Ladder("max_depth", 1, 2, 4), biasvar.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(sweep)
}

func ExampleLearner() {
	wine, err := rml.FromFrame(data.Wine(), "label")
	if err != nil {
		log.Fatal(err)
	}
	stump := external.Learner{
		Command:    programtest.Command("sound"), // yours might be {"Rscript", "stump.R"}
		Parameters: map[string]any{"split": 12.78},
	}
	model, err := stump.Fit(context.Background(), wine)
	if err != nil {
		log.Fatal(err)
	}
	accuracy, err := rml.Score(context.Background(), model, wine, rml.Accuracy)
	fmt.Printf("%.2f %v\n", accuracy, err)
	// Output: 0.68 <nil>
}
