package svm

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// leastSlope keeps a useless machine's probabilities on the side of its decisions.
const leastSlope = 1e-3

// slope fits P(y = +1) = 1/(1 + exp(−slope·decision)). This is Platt's method, with his
// softened targets, but without his intercept: that would move the boundary away from
// the machine's. The loss's derivative is concave, so Newton's method rises to its root.
func (p pair) slope(decisions, weights []float64) float64 {
	doubt := [2]float64{1 / (floats.Sum(weights[:p.negatives]) + 2), 1 / (floats.Sum(weights[p.negatives:]) + 2)}
	slope := leastSlope
	margins := slices.Clone(decisions)
	odds := make([]float64, len(decisions))
	floats.Scale(-1, margins[:p.negatives])
	for range 100 {
		var descent, curvature float64
		simd.Exp(odds, slope, margins)
		for i, margin := range margins {
			wrong := 1 / (1 + odds[i])
			descent += weights[i] * margin * (wrong - doubt[int(p.y(i)+1)/2])
			curvature += weights[i] * margin * margin * wrong * (1 - wrong)
		}
		step := descent / curvature
		if !(step > 1e-10*slope) || math.IsInf(step, 0) {
			break
		}
		slope += step
	}
	return slope
}

// folds deals each class's rows out in turn. Equal rows stay together, so that none is
// scored by a machine that saw its copy, and a weight is still a number of copies.
func (p pair) folds() []int {
	folds := make([]int, p.k.n)
	seen := map[string]int{}
	for i := range folds {
		key := fmt.Sprintf("%x %x", p.y(i), p.k.points.Row(i))
		if _, ok := seen[key]; !ok {
			seen[key] = len(seen) % p.options.Folds
		}
		folds[i] = seen[key]
	}
	return folds
}

// heldOut replaces each row's decision by that of a machine fitted without its fold,
// unless the fold holds the whole of a class.
func (p pair) heldOut(ctx context.Context, decisions []float64, value float64, weights []float64, folds []int) error {
	for fold := range p.options.Folds {
		rest := slices.Clone(weights)
		for i := range rest {
			if folds[i] == fold {
				rest[i] = 0
			}
		}
		if !slices.Contains(folds, fold) || floats.Sum(rest[:p.negatives]) == 0 || floats.Sum(rest[p.negatives:]) == 0 {
			continue
		}
		s, err := p.solve(ctx, value, rest)
		if err != nil {
			return err
		}
		for i := range rest {
			if folds[i] == fold {
				decisions[i] = s.decisions[i]
			}
		}
	}
	return nil
}
