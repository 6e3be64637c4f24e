package gbdt_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rml-notebooks/robustml/data"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/boost/gbdt"
	"github.com/rml-notebooks/robustml/rml/loss"
	"github.com/rml-notebooks/robustml/rml/synth"
)

// A fifth of the training labels are wrong, and the test labels are right.
func Example() {
	ds, err := rml.FromFrame(data.BreastCancer(), "label")
	if err != nil {
		log.Fatal(err)
	}
	split, err := rml.Holdout(ds, 0.3, 1)
	if err != nil {
		log.Fatal(err)
	}
	split.Train, _, err = synth.Corrupt(split.Train, synth.Symmetric{Rate: 0.2}, 1)
	if err != nil {
		log.Fatal(err)
	}
	report := func(name string, l gbdt.Learner) {
		accuracy, err := split.Score(context.Background(), l, rml.Accuracy)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s: %.2f\n", name, accuracy)
	}
	report("defaults", gbdt.Learner{})
	report("stopped early", gbdt.Learner{Validation: 0.2})
	report("small trees, bounded loss", gbdt.Learner{Leaves: 4, Loss: loss.Generalised{Q: 0.7}})
	// Output:
	// defaults: 0.91
	// stopped early: 0.95
	// small trees, bounded loss: 0.92
}
