package rml

import (
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// MinProbability is the floor under a probability whose logarithm is taken.
// Trees and nearest neighbours predict exact zeros, so their log loss depends
// on it: each such miss costs about 20.7.
const MinProbability = 1e-9

// A Metric scores predictions against the labels of the same rows. The built-in
// metrics weight rows by their weights and match classes by name.
type Metric func(p *Predictions, d *Dataset) (float64, error)

// Score predicts d and applies the metric.
func Score(ctx context.Context, m Model, d *Dataset, metric Metric) (float64, error) {
	if m == nil || metric == nil {
		return 0, errors.New("rml: the model or the metric is nil; " +
			"check the error from Fit, and pass a metric such as rml.Accuracy")
	}
	p, err := m.Predict(ctx, d)
	if err != nil {
		return 0, err
	}
	return metric(p, d)
}

// Accuracy is the share of rows whose likeliest class is their label.
func Accuracy(p *Predictions, d *Dataset) (float64, error) {
	return meanOf("accuracy", Classification, p, d, func(out []float64, y float64) float64 {
		return indicator(floats.MaxIdx(out) == int(y))
	})
}

// BalancedAccuracy is the mean of the accuracies within each class that d has.
func BalancedAccuracy(p *Predictions, d *Dataset) (float64, error) {
	y, err := labelsFor("balanced accuracy", Classification, p, d)
	if err != nil {
		return 0, err
	}
	right, all := make([]float64, len(p.Classes)), make([]float64, len(p.Classes))
	for i, predicted := range p.Labels() {
		all[int(y[i])] += d.Weight(i)
		right[int(y[i])] += d.Weight(i) * indicator(predicted == y[i])
	}
	var recalls []float64
	for k, weight := range all {
		if weight > 0 {
			recalls = append(recalls, right[k]/weight)
		}
	}
	return stat.Mean(recalls, nil), nil
}

// LogLoss is the mean of −ln p, where p is the probability given to the label,
// or [MinProbability] if that is more.
func LogLoss(p *Predictions, d *Dataset) (float64, error) {
	return meanOf("log loss", Classification, p, d, func(out []float64, y float64) float64 {
		return -math.Log(max(out[int(y)], MinProbability))
	})
}

// SquaredError is the mean of (y − f)². For classes it is the Brier score: the
// squared distance from the probabilities to the one-hot label, between 0 and 2.
func SquaredError(p *Predictions, d *Dataset) (float64, error) {
	return meanOf("squared error", 0, p, d, func(out []float64, y float64) float64 {
		if len(p.Classes) == 0 {
			return (out[0] - y) * (out[0] - y)
		}
		sum := 0.0
		for k, v := range out {
			miss := v - indicator(k == int(y))
			sum += miss * miss
		}
		return sum
	})
}

// AbsoluteError is the mean of |y − f|.
func AbsoluteError(p *Predictions, d *Dataset) (float64, error) {
	return meanOf("absolute error", Regression, p, d, func(out []float64, y float64) float64 {
		return math.Abs(out[0] - y)
	})
}

// R2 is the share of the label's variance that the predictions explain.
func R2(p *Predictions, d *Dataset) (float64, error) {
	y, err := labelsFor("R²", Regression, p, d)
	if err != nil {
		return 0, err
	}
	if counted, _ := d.Training(); floats.Min(counted.y) == floats.Max(counted.y) {
		return 0, errors.New("rml: R² is undefined because every label is the same; use rml.SquaredError")
	}
	return stat.RSquaredFrom(p.Labels(), y, d.w), nil
}

// Likelihoods returns the probability that p gives to each row's own label:
// the p of Wu et al., Eq 2, whose negative logarithm is the row's loss.
func Likelihoods(p *Predictions, d *Dataset) ([]float64, error) {
	return perRow("a likelihood", Classification, p, d, func(out []float64, y float64) float64 { return out[int(y)] })
}

// A rowScore scores the prediction out of a row whose label is y.
type rowScore func(out []float64, y float64) float64

func meanOf(metric string, task Task, p *Predictions, d *Dataset, f rowScore) (float64, error) {
	values, err := perRow(metric, task, p, d, f)
	if err != nil {
		return 0, err
	}
	return stat.Mean(values, d.w), nil
}

func perRow(metric string, task Task, p *Predictions, d *Dataset, f rowScore) ([]float64, error) {
	values, err := labelsFor(metric, task, p, d)
	for i, y := range values {
		values[i] = f(p.Values.RawRowView(i), y)
	}
	return values, err
}

// labelsFor checks that a metric for a task, or for any if it is zero, applies to
// p and d. It returns the labels of d, with classes numbered as in p.
func labelsFor(metric string, task Task, p *Predictions, d *Dataset) ([]float64, error) {
	if _, err := d.Training(); err != nil {
		return nil, err
	}
	if err := p.Check(d); err != nil {
		return nil, err
	}
	have := d.schema.Task()
	if made := (Schema{Classes: p.Classes}).Task(); made != have {
		return nil, fmt.Errorf("rml: the model does %v but the labels are for %v; "+
			"read the rows with model.Schema().Read", made, have)
	}
	if task != 0 && task != have {
		return nil, fmt.Errorf("rml: %s is for %v, and this is %v; rml.SquaredError suits both", metric, task, have)
	}
	y := d.Labels()
	if have == Classification {
		codes := positions(d.schema.Classes, p.Classes)
		for i, class := range y {
			y[i] = float64(codes[int(class)])
			if y[i] < 0 {
				return nil, fmt.Errorf("rml: the model does not know the class %q; "+
					"train it on a table that has every class", d.schema.Classes[int(class)])
			}
		}
	}
	return y, nil
}

func indicator(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
