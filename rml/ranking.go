package rml

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/go-gota/gota/dataframe"
	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml/internal/ints"
)

// A PRCurve shows how well a score picks out some rows, such as those with wrong
// labels. It has an entry for each distinct score, highest first, which describes
// flagging the rows that score at least that much.
type PRCurve struct {
	Threshold []float64
	Precision []float64 // the share of flagged rows that are wanted
	Recall    []float64 // the share of wanted rows that are flagged
	// Average is the average precision: the mean of Precision, weighted by each gain in
	// Recall. A useless score gets about the share of rows that are wanted.
	Average float64
}

// PrecisionRecall compares a score for each row with whether the row is wanted.
func PrecisionRecall(scores []float64, wanted []bool) (PRCurve, error) {
	switch {
	case len(scores) != len(wanted):
		return PRCurve{}, fmt.Errorf("rml: %d scores for %d rows; give one for each row", len(scores), len(wanted))
	case floats.HasNaN(scores):
		return PRCurve{}, errors.New("rml: a score is NaN; fill it in or drop the row")
	case !slices.Contains(wanted, true):
		return PRCurve{}, errors.New("rml: no row is wanted, so recall is undefined; mark at least one")
	}
	order := ints.UpTo(len(scores))
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	var c PRCurve
	var found, before float64
	for at, i := range order {
		found += indicator(wanted[i])
		if at+1 == len(order) || scores[order[at+1]] != scores[i] {
			precision := found / float64(at+1)
			c.Threshold, c.Precision, c.Recall = append(c.Threshold, scores[i]), append(c.Precision, precision), append(c.Recall, found)
			c.Average, before = c.Average+precision*(found-before), found
		}
	}
	for i := range c.Recall {
		c.Recall[i] /= found
	}
	c.Average /= found
	return c, nil
}

// Frame returns the columns threshold, precision and recall.
func (c PRCurve) Frame() dataframe.DataFrame {
	return dataframe.New(toSeries("threshold", c.Threshold, nil), toSeries("precision", c.Precision, nil), toSeries("recall", c.Recall, nil))
}
