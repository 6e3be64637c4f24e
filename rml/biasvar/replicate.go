package biasvar

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/prepared"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// A replicate is one training set, and what its models say.
type replicate struct {
	round, fold    int
	inGroup, inAll int         // how many rounds this process tallies before it
	deal           func() deal // shared by the folds of a round

	scored   []int
	forecast *prepared.Forecast // nil until it is fitted
}

func (s *sweeper) fit(ctx context.Context, r *replicate) (err error) {
	// The caller could not recover from a panic on a worker's goroutine.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the learner or generator panicked; fit it once outside the sweep to see where: %v", cause)
		}
	}()
	if err := ctx.Err(); err != nil {
		return err
	}
	var train *rml.Dataset
	if s.parts == nil {
		r.scored = ints.UpTo(s.rows)
		train, err = s.sample(r.round)
	} else {
		spare, ok := s.spare.Get().(*[2][]int)
		if !ok {
			spare = &[2][]int{make([]int, s.rows), make([]int, s.rows)}
		}
		defer s.spare.Put(spare)
		rows, scored := s.parts.draw(r.deal(), r.fold, *spare)
		r.scored, r.deal = slices.Clone(scored), nil
		if s.table != nil {
			if r.forecast = s.table.Fit(ctx, rows, r.scored); r.forecast != nil {
				return nil
			}
		}
		train, err = s.parts.data.Subset(rows)
	}
	if err == nil {
		r.forecast, err = s.forecast(ctx, train, r.scored)
	}
	return err
}

// forecast fits the ladder in the usual way, and checks what it predicts.
func (s *sweeper) forecast(ctx context.Context, train *rml.Dataset, scored []int) (*prepared.Forecast, error) {
	test, err := s.data.Subset(scored)
	if err != nil {
		return nil, err
	}
	staged, err := s.ladder.Fit(ctx, train)
	if err != nil {
		return nil, err
	}
	all, err := staged.Predict(ctx, test)
	if err != nil {
		return nil, err
	}
	if len(all) != s.steps {
		return nil, fmt.Errorf("the ladder has %d steps but predicted %d; return one for each", s.steps, len(all))
	}
	complexity := slices.Repeat([]float64{math.NaN()}, s.steps) // unless the models say
	for step, p := range all {
		if !sound(p, len(scored)) {
			if err := p.Check(test); err != nil {
				return nil, fmt.Errorf("at %s = %g: %w", s.axis.Name, s.axis.Values[step], err)
			}
		}
		if !slices.Equal(p.Classes, s.classes) {
			return nil, fmt.Errorf("the model predicts the classes %q, not %q; keep every class of the schema, in order", p.Classes, s.classes)
		}
		if m, ok := staged.Model(step).(rml.Measured); ok {
			complexity[step] = m.Complexity()
		}
	}
	predict := func(dst simd.Matrix, first int) { bundle(dst, all, first) }
	return &prepared.Forecast{Complexity: complexity, Size: len(scored) * s.steps * s.outputs, Predict: predict}, nil
}

// bundle lays the steps' predictions side by side, for the rows from first on.
func bundle(dst simd.Matrix, all []*rml.Predictions, first int) {
	rows, width := dst.Dims()
	out := dst.Data()
	for step, p := range all {
		m := p.Values.RawMatrix()
		for k := range m.Cols {
			from, to := first*m.Stride+k, k*len(all)+step
			for range rows {
				out[to] = m.Data[from]
				from, to = from+m.Stride, to+width
			}
		}
	}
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

// bandSize is how many predictions are made for a band of rows. Those and the band's
// moments stay in the nearest caches while it takes in a batch.
const bandSize = 2048

// add takes a batch into the moments of the rows from first up to end.
func (s *sweeper) add(ctx context.Context, batch []*replicate, first, end int) error {
	next := make([]int, len(batch)) // by replicate: a place in its scored rows
	for i, r := range batch {
		if r.forecast == nil {
			return nil // its fit has given the error
		}
		if next[i], _ = slices.BinarySearch(r.scored, first); first == 0 {
			floats.Add(s.complexity, r.forecast.Complexity)
		}
	}
	width := s.outputs * s.steps
	band := min(max(32, bandSize/width), end-first)
	predictions, losses := simd.New(band, simd.Padded(width)), simd.New(band, s.steps)
	truth := simd.View(s.rows, s.outputs, s.truth.Mean.RawMatrix().Data)
	for ; first < end && ctx.Err() == nil; first += band {
		last := min(first+band, end)
		if r := batch[0]; r.inAll == 0 && r.fold == 0 {
			s.touch(first, last)
		}
		for i, r := range batch {
			rows, n := r.scored[next[i]:], 0
			for n < len(rows) && rows[n] < last {
				n++
			}
			if n == 0 {
				continue
			}
			r.forecast.Predict(predictions.Rows(0, n), next[i])
			rows, next[i] = rows[:n], next[i]+n
			x, l := predictions.Rows(0, n).Cols(0, width), losses.Rows(0, n)
			s.loss.measure(l, x, truth, rows)
			join(r.inGroup, 1).add(s.group(r.round%s.groups), rows, x)
			join(r.inAll, 1).add(s.losses, rows, l)
		}
	}
	return ctx.Err()
}
