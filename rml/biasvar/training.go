package biasvar

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/rml"
)

// A trainingCurve is the mean training error at each step, and its standard error.
type trainingCurve struct{ mean, se []float64 }

// trainingErrors returns the mean loss of each step's model on the rows that it was trained on.
func (s *sweeper) trainingErrors(ctx context.Context, staged rml.Staged, train *rml.Dataset) ([]float64, error) {
	nested, isNested := staged.(nestedModels)
	if isNested {
		train = nested.largest
	}
	all, err := s.predict(ctx, staged, train)
	if err != nil {
		return nil, err
	}
	means := make([]float64, s.steps)
	for step, p := range all {
		losses, err := s.loss.PerRow(p, train)
		if err != nil {
			return nil, err
		}
		n := train.Len()
		if isNested {
			n = int(s.axis.Values[step])
		}
		means[step] = stat.Mean(losses[:n], train.Weights()[:n])
		if !(means[step] <= math.MaxFloat64) {
			return nil, fmt.Errorf("the error overflows at %s = %g; end the ladder before that step",
				s.axis.Name, s.axis.Values[step])
		}
	}
	return means, nil
}

// trainingOf returns a group's sums of training errors, by step. It is empty unless they were asked for.
func (t *tally) trainingOf(group int) []float64 {
	steps := len(t.training) / t.groups
	return t.training[group*steps:][:steps]
}

// meanTraining takes its standard errors from the spread of the groups, which are independent.
func (s *sweeper) meanTraining() (c trainingCurve) {
	means, sizes := make([]float64, s.groups), make([]float64, s.groups)
	for step := range s.trainingOf(0) {
		for g := range means {
			sizes[g] = float64(s.size(g) * s.folds)
			means[g] = s.trainingOf(g)[step] / sizes[g]
		}
		mean, variance := stat.PopMeanVariance(means, sizes)
		c.mean = append(c.mean, mean)
		c.se = append(c.se, math.Sqrt(max(0, variance)/float64(s.groups-1)))
	}
	return c
}
