package biasvar

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml/shard"
)

// result turns the moments into terms and their deviations.
func (s *sweeper) result(ctx context.Context) (*Result, error) {
	cells := s.rows * s.steps
	r := &Result{
		data: s.data, axis: s.axis, loss: s.loss, replicates: s.rounds * s.folds, folds: s.folds, groups: s.groups, rare: s.rare,
		omega:        slices.Repeat([]float64{1}, s.rows),
		complexity:   s.meanComplexity(),
		terms:        make([]float64, cells*len(terms{})),
		deviations:   make([]float64, cells*noiseTerm*s.groups),
		lossVariance: make([]float64, cells),
		central:      make([]float64, cells*s.outputs),
	}
	var team sync.WaitGroup
	errs := make([]error, min(s.workers, s.rows))
	for w := range errs {
		team.Go(func() {
			from, to := shard.Shard{Index: w, Count: len(errs)}.Span(s.rows)
			j := newJackknife(&s.tally)
			for row := from; row < to && errs[w] == nil; row++ {
				errs[w] = cmp.Or(ctx.Err(), s.fill(r, row, j))
			}
		})
	}
	team.Wait()
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	return r, nil
}

// meanComplexity returns nil if any model did not give its complexity.
func (s *sweeper) meanComplexity() []float64 {
	mean := make([]float64, s.steps)
	for _, sums := range s.complexity {
		for fold := range slices.Chunk(sums, s.steps) {
			floats.Add(mean, fold)
		}
	}
	for step := range mean {
		mean[step] /= float64(s.rounds * s.folds)
	}
	if floats.HasNaN(mean) {
		return nil
	}
	return mean
}

// fill works out the figures of one row of the result.
func (s *sweeper) fill(r *Result, row int, j *jackknife) error {
	p, t, noise := r.profile(row), s.truth.Mean.RawRowView(row), s.squaredNoise(row)
	origin := 0.0 // see sweeper.addNumbers
	if len(s.classes) == 0 {
		origin, t = t[0], []float64{0}
	}
	for step := range s.steps {
		central := r.central[(step*s.rows+row)*s.outputs:][:s.outputs]
		whole := j.estimate(p.deviationsAt(step), row, step, func(mean []float64, variance float64) terms {
			return s.loss.decompose(central, mean, variance, t, noise)
		})
		if e := whole[errorTerm]; math.IsNaN(e) || math.IsInf(e, 0) {
			return fmt.Errorf("biasvar: the error of row %d overflows at %s = %g; end the ladder before that step", r.data.IDs()[row], s.axis.Name, s.axis.Values[step])
		}
		central[0] += origin
		copy(p.termsAt(step), whole[:])
		p.lossVariance[step] = j.all.losses().scatter() / float64(s.rounds)
	}
	return nil
}

// squaredNoise returns E‖y − t‖² for a row.
func (s *sweeper) squaredNoise(row int) float64 {
	noise := 0.0
	if len(s.classes) > 0 {
		for _, p := range s.truth.Mean.RawRowView(row) {
			noise += p * (1 - p)
		}
	} else if s.truth.Variance != nil {
		noise = s.truth.Variance[row]
	}
	return noise
}
