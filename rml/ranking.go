package rml

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/go-gota/gota/dataframe"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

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
	return precisionRecall(scores, wanted, slices.Repeat([]float64{1}, len(scores))), nil
}

func precisionRecall(scores []float64, wanted []bool, weights []float64) (c PRCurve) {
	order := slices.DeleteFunc(ints.UpTo(len(scores)), func(i int) bool { return weights[i] == 0 })
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	var flagged, found, before float64
	for at, i := range order {
		flagged += weights[i]
		found += weights[i] * indicator(wanted[i])
		if at+1 == len(order) || scores[order[at+1]] != scores[i] {
			precision := found / flagged
			c.Threshold = append(c.Threshold, scores[i])
			c.Precision = append(c.Precision, precision)
			c.Recall = append(c.Recall, found)
			c.Average += precision * (found - before)
			before = found
		}
	}
	for i := range c.Recall {
		c.Recall[i] /= found
	}
	c.Average /= found
	return c
}

// Frame returns the columns threshold, precision and recall.
func (c PRCurve) Frame() dataframe.DataFrame {
	return dataframe.New(
		toSeries("threshold", c.Threshold, nil),
		toSeries("precision", c.Precision, nil),
		toSeries("recall", c.Recall, nil),
	)
}

// AUC is the area under the ROC curve: the chance that a row of the second class outscores a row
// of the first, with ties counting half. With more than two classes it is the mean, over those
// that d has, of each one's AUC against the rest.
func AUC(p *Predictions, d *Dataset) (float64, error) { return Class("").AUC(p, d) }

// AveragePrecision is the Average of the [PRCurve] of a class's probability. It treats classes as
// [AUC] does.
func AveragePrecision(p *Predictions, d *Dataset) (float64, error) {
	return Class("").AveragePrecision(p, d)
}

// AUC is the [AUC] of the class.
func (c Class) AUC(p *Predictions, d *Dataset) (float64, error) {
	return c.againstRest("AUC", p, d, func(scores []float64, positive []bool, weights []float64) float64 {
		stat.SortWeightedLabeled(scores, positive, weights)
		truePositives, falsePositives, _ := stat.ROC(nil, scores, positive, weights)
		return integrate.Trapezoidal(falsePositives, truePositives)
	})
}

// AveragePrecision is the [AveragePrecision] of the class.
func (c Class) AveragePrecision(p *Predictions, d *Dataset) (float64, error) {
	return c.againstRest("average precision", p, d, func(scores []float64, positive []bool, weights []float64) float64 {
		return precisionRecall(scores, positive, weights).Average
	})
}

// againstRest averages the area under a curve of each positive class. Area may reorder its arguments.
func (c Class) againstRest(
	metric string, p *Predictions, d *Dataset, area func(scores []float64, positive []bool, weights []float64) float64,
) (float64, error) {
	y, classes, err := c.positives(metric, p, d)
	if err != nil {
		return 0, err
	}
	present := map[int]bool{}
	for i, class := range y {
		if d.Weight(i) > 0 {
			present[int(class)] = true
		}
	}
	classes = slices.DeleteFunc(classes, func(k int) bool { return !present[k] })
	switch {
	case len(present) == 1:
		return 0, fmt.Errorf("rml: %s is undefined because the rows are all of one class; score rows of two", metric)
	case len(classes) == 0:
		return 0, fmt.Errorf("rml: %s is undefined because no row is of the class %q; score some that are", metric, c)
	}
	var areas []float64
	for _, k := range classes {
		positive := make([]bool, len(y))
		for i, class := range y {
			positive[i] = int(class) == k
		}
		areas = append(areas, area(mat.Col(nil, k, p.Values), positive, d.Weights()))
	}
	return stat.Mean(areas, nil), nil
}
