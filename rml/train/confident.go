package train

import (
	"cmp"
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/memory"
)

// Confident is the confident learning of Northcutt et al. (2021), by their method 2, for any
// learner that takes weights. The model is the learner's own.
//
//  1. Predict each row from a fit that did not see it.
//  2. Take each class's threshold to be its mean probability over the rows that have its label (Eq 2).
//  3. Count each row under its label and the likeliest class that reaches its threshold. That is
//     the confident joint C (Eq 1), and calibrated to the labels' counts it is Q (Eq 3).
//  4. Prune the rows off the diagonal of C, and weigh class i by Σⱼ Q[j][i]/Q[i][i] to make up for them.
//
// To find wrong labels and not to train, use package audit.
type Confident struct {
	// Learner is the zero [Learner] by default.
	Learner rml.Learner
	// Estimator makes the predictions of step 1. The default is the Learner.
	Estimator rml.Learner
	// Folds is the number of fits in that step. The default is 5, if there are as many groups of rows.
	Folds int
	// Damping, from 0 to 1, moves each row's weight that share of the way back to what it was.
	// The default is none, as in the paper, and 1 is plain training.
	Damping float64
	// Seed chooses the folds.
	Seed uint64
}

// Fit returns the Learner's model of the rows that are left.
func (c Confident) Fit(ctx context.Context, d *rml.Dataset) (rml.Model, error) {
	if !(c.Damping >= 0 && c.Damping <= 1) {
		return nil, fmt.Errorf("train: Damping is %g; use a number from 0 to 1", c.Damping)
	}
	d, err := classified("confident learning", d)
	if err != nil {
		return nil, err
	}
	c.Learner = orPlain(c.Learner)
	p, err := c.crossValidate(ctx, d)
	if err != nil {
		return nil, fmt.Errorf("train: confident learning: %w", err)
	}
	weights := prune(d, confidentClasses(d, p))
	for i, w := range weights {
		weights[i] = d.Weight(i) * (c.Damping + (1-c.Damping)*w)
	}
	return fitWeighted(ctx, c.Learner, d, weights)
}

// crossValidate is step 1.
func (c Confident) crossValidate(ctx context.Context, d *rml.Dataset) (*mat.Dense, error) {
	if c.Estimator == nil {
		c.Estimator = c.Learner
	}
	classes := len(d.Schema().Classes)
	if err := memory.Check(8 * float64(d.Len()) * float64(classes)); err != nil {
		return nil, err
	}
	// Copies of a row are held out together, or each would vouch for the other.
	d = d.GroupDuplicates()
	splits, err := rml.Folds(d, cmp.Or(c.Folds, min(5, max(2, d.GroupCount()))), c.Seed)
	if err != nil {
		return nil, err
	}
	byID := map[int][]float64{}
	for fold, split := range splits {
		p, err := fitAndPredict(ctx, c.Estimator, split)
		if err != nil {
			return nil, err
		}
		for i, id := range split.Test.IDs() {
			byID[id] = p.Values.RawRowView(i)
		}
		rml.ReportProgress(ctx, rml.Progress{Task: "folds", Done: fold + 1, Total: len(splits)})
	}
	p := mat.NewDense(d.Len(), classes, nil)
	for i, id := range d.IDs() {
		p.SetRow(i, byID[id])
	}
	return p, nil
}

// confidentClasses returns the class under which each row is counted, or −1 if none reaches its threshold.
func confidentClasses(d *rml.Dataset, p *mat.Dense) []int {
	const rounding = 1e-9 // lets equal probabilities reach their own mean
	sizes := classSizes(d)
	thresholds := make([]float64, len(sizes))
	for i, label := range d.Labels() {
		k := int(label)
		thresholds[k] += d.Weight(i) / sizes[k] * p.At(i, k)
	}
	classes := make([]int, d.Len())
	for i := range classes {
		classes[i] = -1
		best := 0.0
		for k, probability := range p.RawRowView(i) {
			if sizes[k] > 0 && probability >= thresholds[k]-rounding && probability > best {
				classes[i] = k
				best = probability
			}
		}
	}
	return classes
}

// prune returns the factor on each row's weight, given its confident class.
func prune(d *rml.Dataset, confident []int) []float64 {
	sizes := classSizes(d)
	counted := make([]float64, len(sizes)) // the sums of C's rows
	for i, class := range confident {
		if class >= 0 {
			counted[int(d.Label(i))] += d.Weight(i)
		}
	}
	// These are the diagonal of Q and the sums of its columns, which are all that step 4 needs.
	agreed, truly := make([]float64, len(sizes)), make([]float64, len(sizes))
	for i, class := range confident {
		label := int(d.Label(i))
		if class >= 0 {
			truly[class] += d.Weight(i) * sizes[label] / counted[label]
		}
		if class == label {
			agreed[class] += d.Weight(i) * sizes[label] / counted[label]
		}
	}
	factors := make([]float64, d.Len())
	for i, class := range confident {
		switch label := int(d.Label(i)); {
		case agreed[label] == 0: // the paper would divide by zero, having pruned the class, so it is left alone
			factors[i] = 1
		case class < 0 || class == label:
			factors[i] = truly[label] / agreed[label]
		}
	}
	return factors
}
