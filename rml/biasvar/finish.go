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

// result turns the moments into terms and their deviations. It uses up the tally.
func (s *sweeper) result(ctx context.Context) (*Result, error) {
	cells := s.rows * s.steps
	r := &Result{
		data: s.data, axis: s.axis, loss: s.loss,
		replicates: s.rounds * s.folds, folds: s.folds, groups: s.groups, rare: s.rare,
		omega:        slices.Repeat([]float64{1}, s.rows),
		complexity:   s.meanComplexity(),
		terms:        make([]float64, cells*len(terms{})),
		lossVariance: make([]float64, cells),
		central:      make([]float64, cells*s.outputs),
	}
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
		return nil, cmp.Or(errs...)
	}
	r.deviations = s.packDeviations()
	return r, nil
}

// packDeviations closes the gaps between the rows' deviations, which fill has written over their
// moments. The result would keep all of that memory, so it gets a copy if it needs only a small
// part. A larger copy would add much to the sweep's peak.
func (s *sweeper) packDeviations() []float64 {
	const smallPart = 4 // a quarter, as with 11 classes
	all := s.moments.Data()
	each := s.steps * noiseTerm * s.groups
	packed := all[:0]
	if smallPart*s.rows*each <= len(all) {
		packed = make([]float64, 0, s.rows*each)
	}
	for row := range s.rows {
		packed = append(packed, s.moments.Row(row)[:each]...)
	}
	return slices.Clip(packed)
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
	j.load(row)
	each := noiseTerm * s.groups
	for step := range s.steps {
		var whole terms
		deviations := s.moments.Row(row)[step*each:][:each]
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
		r.lossVariance[cell] = s.losses.At(row, 2*step+1) / float64(s.rounds)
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
