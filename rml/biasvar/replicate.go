package biasvar

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
)

// A replicate is what the models of one training set say.
type replicate struct {
	scored      []int
	predictions []blas64.General // by step
	complexity  []float64        // by step; NaN if the model does not say
}

func (s *sweeper) fit(ctx context.Context, round, fold int) (r replicate, err error) {
	// The caller could not recover from a panic on a worker's goroutine.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the learner or generator panicked; fit it once outside the sweep to see where: %v", cause)
		}
	}()
	if err := ctx.Err(); err != nil {
		return r, err
	}
	train, scored, err := s.draw(round, fold)
	if err != nil {
		return r, err
	}
	test, err := s.data.Subset(scored)
	if err != nil {
		return r, err
	}
	staged, err := s.ladder.Fit(ctx, train)
	if err != nil {
		return r, err
	}
	all, err := staged.Predict(ctx, test)
	if err != nil {
		return r, err
	}
	if len(all) != s.steps {
		return r, fmt.Errorf("the ladder has %d steps but predicted %d; return one for each", s.steps, len(all))
	}
	r = replicate{scored, make([]blas64.General, s.steps), slices.Repeat([]float64{math.NaN()}, s.steps)}
	for step, p := range all {
		if !sound(p, len(scored)) {
			if err := p.Check(test); err != nil {
				return r, fmt.Errorf("at %s = %g: %w", s.axis.Name, s.axis.Values[step], err)
			}
		}
		r.predictions[step] = p.Values.RawMatrix()
		if !slices.Equal(p.Classes, s.classes) {
			return r, fmt.Errorf("the model predicts the classes %q, not %q; keep every class of the schema, in order", p.Classes, s.classes)
		}
		if m, ok := staged.Model(step).(rml.Measured); ok {
			r.complexity[step] = m.Complexity()
		}
	}
	return r, nil
}

// sound is a quicker [rml.Predictions.Check]. It may doubt what that would accept.
func sound(p *rml.Predictions, rows int) bool {
	if p == nil || p.Values == nil {
		return false
	}
	m := p.Values.RawMatrix()
	if m.Rows != rows || m.Cols != max(1, len(p.Classes)) || m.Stride != m.Cols {
		return false
	}
	values := m.Data[:rows*m.Cols]
	if len(p.Classes) == 0 {
		return math.Abs(floats.Sum(values)) <= math.MaxFloat64
	}
	var signs uint64
	for ; len(values) > 0; values = values[m.Cols:] {
		sum := 0.0
		for _, v := range values[:m.Cols] {
			sum, signs = sum+v, signs|math.Float64bits(v)
		}
		if !(math.Abs(sum-1) <= 1e-7) {
			return false
		}
	}
	return !math.Signbit(math.Float64frombits(signs))
}

// add takes a replicate into a group that holds this many earlier rounds.
func (s *sweeper) add(group, earlier, fold int, r replicate) {
	if u := join(float64(earlier), 1); len(s.classes) == 0 {
		s.addNumbers(s.cells[group], u, r)
	} else {
		s.addClasses(s.cells[group], u, r)
	}
	floats.Add(s.complexity[group][fold*s.steps:][:s.steps], r.complexity)
}

// addNumbers tallies each prediction as its distance from the truth. Rounding is then
// small beside the error however large the labels are, and so is its effect on the
// merging of shards.
func (s *sweeper) addNumbers(cells []float64, u union, r replicate) {
	const width = 2 * lossWidth
	for i, row := range r.scored {
		t, run := s.truth.Mean.At(row, 0), cells[row*s.steps*width:]
		for step := range r.predictions {
			p, c := &r.predictions[step], (*[width]float64)(run[step*width:])
			miss := p.Data[i*p.Stride] - t
			c[0], c[1] = u.addNumber(c[0], c[1], miss)
			c[2], c[3] = u.addNumber(c[2], c[3], miss*miss)
		}
	}
}

func (s *sweeper) addClasses(cells []float64, u union, r replicate) {
	k, width := s.outputs, s.width()
	embedded := make([]float64, k)
	for i, row := range r.scored {
		t, run := s.truth.Mean.RawRowView(row), cells[row*s.steps*width:]
		for step := range r.predictions {
			p, c := &r.predictions[step], run[step*width:][:width]
			v, loss := p.Data[i*p.Stride:][:k], 0.0
			if s.loss == Squared { // the usual loss needs no call
				loss = squaredDistance(v, t)
			} else {
				s.loss.embed(embedded, v)
				v, loss = embedded, s.loss.of(embedded, t)
			}
			u.add(c[:k+1], v)
			c[k+1], c[k+2] = u.addNumber(c[k+1], c[k+2], loss)
		}
	}
}
