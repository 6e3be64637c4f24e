package compare

import (
	"fmt"
	"strings"
	"text/tabwriter"
)

// String lays the summary out as a table, with a line for each estimate.
func (s Summary) String() string {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "table\tnoise\trate\tmethod\t%q", s.Metric)
	if s.Baseline != "" {
		fmt.Fprintf(w, " less that of %q", s.Baseline)
	}
	fmt.Fprintf(w, "\t%g%% interval\truns", 100*Confidence)
	for _, e := range s.Estimates {
		fmt.Fprintf(w, "\n%q\t%s\t%g\t%q\t%.4g\t%.4g to %.4g\t%d",
			e.Table, e.Noise, e.Rate, e.Method, e.Mean, e.Low, e.High, e.Runs)
	}
	_ = w.Flush() // a builder cannot fail
	return b.String()
}
