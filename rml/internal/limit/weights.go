package limit

import "fmt"

// leastMeanWeight is the mean weight under which a penalty or a least leaf acts over ten
// times as strongly as it would on unweighted rows.
const leastMeanWeight = 0.1

// SmallWeights returns a warning if the positive weights are on a very small scale, and
// otherwise the empty string.
func SmallWeights(weights []float64) string {
	var total, rows float64
	for _, w := range weights {
		if w > 0 {
			total += w
			rows++
		}
	}
	if total >= leastMeanWeight*rows {
		return ""
	}
	return fmt.Sprintf("a weight is a number of copies, so these %.0f rows count as only %.3g, "+
		"and a model may learn little or nothing; multiply the weights by %.3g to scale them to a mean of 1",
		rows, total, rows/total)
}
