package train

import (
	"context"
	"fmt"
	"slices"

	"github.com/rml-notebooks/robustml/rml"
)

// orPlain returns the learner that a method wraps, which is the zero [Learner] by default.
func orPlain(l rml.Learner) rml.Learner {
	if l == nil {
		return Learner{}
	}
	return l
}

// fit fits a learner that may be a user's.
func fit(ctx context.Context, l rml.Learner, d *rml.Dataset) (rml.Model, error) {
	m, err := l.Fit(ctx, d)
	if err == nil && m == nil {
		err = fmt.Errorf("the learner, a %T, returned neither a model nor an error; fix its Fit", l)
	}
	return m, err
}

func fitWeighted(ctx context.Context, l rml.Learner, d *rml.Dataset, weights []float64) (rml.Model, error) {
	d, err := d.WithWeights(weights)
	if err != nil {
		return nil, err
	}
	return fit(ctx, l, d)
}

// fitAndPredict returns the probabilities of the test rows' classes. It reports no progress.
func fitAndPredict(ctx context.Context, l rml.Learner, split rml.Split) (*rml.Predictions, error) {
	ctx = rml.WithProgress(ctx, nil)
	m, err := fit(ctx, l, split.Train)
	if err != nil {
		return nil, err
	}
	p, err := m.Predict(ctx, split.Test)
	if err != nil {
		return nil, err
	}
	if err := p.Check(split.Test); err != nil {
		return nil, err
	}
	if classes := split.Test.Schema().Classes; !slices.Equal(p.Classes, classes) {
		return nil, fmt.Errorf("a %T predicted the classes %.40q; make it keep the data's, %.40q", l, p.Classes, classes)
	}
	return p, nil
}

// classified returns the training rows of d, or an error if its label is a number.
func classified(method string, d *rml.Dataset) (*rml.Dataset, error) {
	d, err := d.Training()
	if err == nil && d.Schema().Task() != rml.Classification {
		err = fmt.Errorf("train: %s needs classes, and the label is a number; use loss.Huber, or a weighting", method)
	}
	return d, err
}

// classSizes returns the total weight of each class.
func classSizes(d *rml.Dataset) []float64 {
	sizes := make([]float64, len(d.Schema().Classes))
	for i, label := range d.Labels() {
		sizes[int(label)] += d.Weight(i)
	}
	return sizes
}

func rowsByClass(d *rml.Dataset) [][]int {
	rows := make([][]int, len(d.Schema().Classes))
	for i, label := range d.Labels() {
		rows[int(label)] = append(rows[int(label)], i)
	}
	return rows
}
