package compare_test

import (
	"fmt"

	"github.com/rml-notebooks/robustml/rml/compare"
)

func ExampleSummary_String() {
	fmt.Println(compare.Summary{Metric: "accuracy", Baseline: "plain", Estimates: []compare.Estimate{
		{Table: "wine", Noise: "symmetric", Rate: 0.2, Method: "mine", Runs: 10, Mean: 0.05, Low: -0.01, High: 0.11},
	}})
	// Output:
	// table   noise      rate  method  "accuracy" less that of "plain"  95% interval   runs
	// "wine"  symmetric  0.2   "mine"  0.05                             -0.01 to 0.11  10
}
