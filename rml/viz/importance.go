package viz

import (
	"fmt"

	"github.com/rml-notebooks/robustml/rml/compare"
)

// Importance plots how much a model relies on each feature, the most important at the top. It shows
// at most 25 of them.
func Importance(r *compare.Importance) *Figure {
	const most = 25
	if r == nil || len(r.Features) == 0 {
		return Plot().fail("Importance has no features; check the error of Permutation.Importance")
	}
	var names []string
	var rows []interval
	for i, f := range r.Features[:min(most, len(r.Features))] {
		names = append(names, f.Feature)
		rows = append(rows, interval{float64(i), f.Loss, f.Loss - f.Deviation, f.Loss + f.Deviation})
	}
	fig := Plot(VLine(0).Dash(Solid).Width(0.6)).nameRows(names).Labels("worsening of "+r.Metric+" when shuffled", "")
	fig.addIntervals("", 0, 4, rows)
	note := "Whiskers are one standard deviation over the shuffles."
	if rest := len(r.Features) - len(names); rest > 0 {
		note += fmt.Sprintf(" Less important features are left out: %d.", rest)
	}
	alt := fmt.Sprintf("Permutation importance by %s. From the most important, the features are %q.", r.Metric, names)
	return fig.Note(note).Alt(alt).Size(6.5, 1.4+0.22*float64(len(names)))
}
