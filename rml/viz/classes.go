package viz

import (
	"fmt"
	"math"
	"slices"

	"github.com/rml-notebooks/robustml/rml"
)

// Confusion draws a confusion matrix, with a row for each label and a column for each prediction.
func Confusion(m rml.ConfusionMatrix) *Figure {
	if len(m.Classes) == 0 {
		return Plot().fail("Confusion has no classes; check the error of rml.Confusion")
	}
	format := "%.0f"
	if slices.ContainsFunc(slices.Concat(m.Counts...), func(v float64) bool { return v != math.Trunc(v) }) {
		format = "%.1f"
	}
	cells := Heat(m.Counts).Rows(m.Classes...).Columns(m.Classes...).Values(format).Named("rows")
	side := min(7, 3+0.2*float64(len(m.Classes)))
	return Plot(cells).Colours(Blues).ColourLim(0, Auto).Labels("predicted class", "label").Size(side+1, side).
		Alt(fmt.Sprintf("A confusion matrix of %d classes, with right predictions on its diagonal.", len(m.Classes)))
}

// Reliability draws a reliability diagram: how often a prediction came true, against the
// probability that it was given. Whiskers are Wilson's 95% intervals, which are long where a bin
// has few rows.
func Reliability(c rml.ReliabilityCurve) *Figure {
	if len(c.Weight) == 0 || len(c.Weight) != len(c.Observed) {
		return Plot().fail("Reliability has no curve; check the error of rml.Reliability")
	}
	low, high := make([]float64, len(c.Weight)), make([]float64, len(c.Weight))
	for i, n := range c.Weight {
		low[i], high[i] = wilson(c.Observed[i], n)
	}
	x, y := "probability of the likeliest class", "accuracy"
	if c.Class != "" {
		x, y = "probability of "+c.Class, "share that is "+c.Class
	}
	const margin = 0.03 // so that a marker at 0 or 1 is whole
	return Plot(
		Line([]int{0, 1}, []int{0, 1}).Named("perfect calibration").Colour(Grey).Dash(Dashed).Width(1),
		Points(c.Predicted, c.Observed).Band(low, high).Named("bins of rows").Colour(Blue),
	).Labels(x, y).XLim(-margin, 1+margin).YLim(-margin, 1+margin).Square().Size(4.2, 4.6).
		Note(fmt.Sprintf("The calibration error is %.3f. Whiskers are 95%% intervals.", c.Error))
}

// wilson returns the 95% score interval for a share of n rows. It stays between 0 and 1.
func wilson(share, n float64) (low, high float64) {
	const z = 1.959963984540054 // the 97.5th percentile of the normal distribution
	middle := share + z*z/(2*n)
	half := z * math.Sqrt(share*(1-share)/n+z*z/(4*n*n))
	return max(0, (middle-half)/(1+z*z/n)), min(1, (middle+half)/(1+z*z/n))
}
