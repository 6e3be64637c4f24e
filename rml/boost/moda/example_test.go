package moda_test

import (
	"context"
	"fmt"
	"iter"
	"math"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/boost/moda"
	"github.com/rml-notebooks/robustml/rml/loss"
	"github.com/rml-notebooks/robustml/rml/synth"
)

// On Long and Servedio's noisy data, the architecture decides between a coin and success.
func Example() {
	ctx := context.Background()
	noisy, _ := synth.LongServedio{}.Noisy()
	clean, _ := synth.LongServedio{}.Clean()
	for _, oracle := range []moda.Oracle{moda.Linear{NoIntercept: true}, moda.Tree{}} {
		model, _ := moda.Learner{Loss: loss.Matusita, Oracle: oracle}.Fit(ctx, noisy)
		accuracy, _ := rml.Score(ctx, model, clean, rml.Accuracy)
		fmt.Printf("%T: %.0f%%\n", oracle, 100*accuracy)
	}
	// Output:
	// moda.Linear: 50%
	// moda.Tree: 100%
}

// balls offers a ball about the row that is worst fitted.
type balls struct{ radius float64 }

func (b balls) Regions(s *moda.State) iter.Seq[moda.Region] {
	return func(yield func(moda.Region) bool) {
		for more := true; more; {
			worst := 0
			for i := range s.Data().Len() {
				if math.Abs(s.Residual(i)) > math.Abs(s.Residual(worst)) {
					worst = i
				}
			}
			c := s.Data().Row(worst)
			more = yield(s.Where(func(x []float64) bool { return math.Hypot(x[0]-c[0], x[1]-c[1]) <= b.radius }))
		}
	}
}

func ExampleOracle() {
	moons, _ := synth.Moons{Spread: 0.1}.Sample(0)
	h, _ := moda.Learner{Oracle: balls{radius: 1}, Rounds: 40}.Run(context.Background(), moons)
	fmt.Printf("training error %.2f\n", h.Trace().Steps[h.Rounds()-1].Error)
	// Output:
	// training error 0.00
}
