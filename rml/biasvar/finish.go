package biasvar

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/floats"
)

func (s *sweeper) newResult() *Result {
	cells := s.rows * s.steps
	r := &Result{
		data: s.data, axis: s.axis, loss: s.loss,
		replicates: s.rounds * s.folds, folds: s.folds, groups: s.groups, rare: s.rare,
		omega:        slices.Repeat([]float64{1}, s.rows),
		complexity:   s.meanComplexity(),
		training:     s.meanTraining(),
		terms:        make([]float64, cells*len(terms{})),
		lossVariance: make([]float64, cells),
		central:      make([]float64, cells*s.outputs),
		deviations:   s.moments.Data()[:0],
	}
	if s.copiesDeviations() {
		r.deviations = make([]float64, 0, cells*noiseTerm*s.groups)
	}
	return r
}

// copiesDeviations reports whether the result's deviations get memory of their own. Otherwise the
// result keeps all that of the moments, which is a waste if it needs only a small part. A larger
// copy would add much to the sweep's peak.
func (t *tally) copiesDeviations() bool {
	const smallPart = 4 // a quarter, as with 11 classes
	return t.passes > 1 || smallPart*noiseTerm <= t.outputs+1
}

// finish turns the moments of a pass into the result's terms and deviations. It uses them up.
func (s *sweeper) finish(ctx context.Context) error {
	if s.result == nil {
		s.result = s.newResult()
	}
	r := s.result
	var team errgroup.Group
	team.SetLimit(s.workers)
	bounds := s.bounds()
	errs := make([]error, len(bounds)-1) // so that the first row's is the one returned
	for i := range errs {
		team.Go(func() (err error) {
			j := newJackknife(&s.tally)
			for row := bounds[i]; row < bounds[i+1] && err == nil; row++ {
				err = cmp.Or(ctx.Err(), s.fill(r, row, j))
			}
			errs[i] = err
			return err
		})
	}
	if team.Wait() != nil {
		return cmp.Or(errs...)
	}
	// Close the gaps between the rows' deviations, which fill has written over their moments.
	from, to := s.span()
	for held := range to - from {
		r.deviations = append(r.deviations, s.moments.Row(held)[:s.steps*noiseTerm*s.groups]...)
	}
	return nil
}

// meanComplexity returns nil if any model did not give its complexity.
func (s *sweeper) meanComplexity() []float64 {
	if floats.HasNaN(s.complexity) {
		return nil
	}
	for step := range s.complexity {
		s.complexity[step] /= float64(s.rounds * s.folds)
	}
	return s.complexity
}

// fill works out the figures of one row. It writes its deviations over its moments.
func (s *sweeper) fill(r *Result, row int, j *jackknife) error {
	t := s.truth.Mean.RawRowView(row)
	noise := s.squaredNoise(row)
	from, _ := s.span()
	held := row - from
	j.load(held)
	each := noiseTerm * s.groups
	for step := range s.steps {
		var whole terms
		deviations := s.moments.Row(held)[step*each:][:each]
		central := r.central[(step*s.rows+row)*s.outputs:][:s.outputs]
		if s.loss == Squared {
			whole = j.squared(deviations, step, noise)
			for k, residual := range j.mean {
				central[k] = t[k] + residual
				if len(s.classes) > 0 {
					central[k] = max(0, central[k]) // which rounding could upset
				}
			}
		} else {
			decompose := func(mean []float64) terms { return s.loss.decompose(central, mean, t) }
			whole = j.estimate(deviations, step, decompose)
		}
		if !(math.Abs(whole[errorTerm]) <= math.MaxFloat64) {
			return fmt.Errorf("biasvar: the error of row %d overflows at %s = %g; end the ladder before that step",
				r.data.IDs()[row], s.axis.Name, s.axis.Values[step])
		}
		cell := row*s.steps + step
		copy(r.terms[cell*len(whole):], whole[:])
		r.lossVariance[cell] = s.losses.At(held, 2*step+1) / float64(s.rounds)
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
