package moda

import (
	"context"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/encode"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
)

// An Oracle is the architecture emulation oracle, AEO. Several runs may use it at once.
type Oracle interface {
	// Regions yields the region of each round, and may end when it has none to
	// offer. When yield returns, s has moved on by one round, unless the weak
	// learner had no edge there. The run also stops after a hundred more such
	// refusals in a row than there are rows.
	Regions(s *State) iter.Seq[Region]
}

// A WeakLearner finds hypotheses. Several runs may use it at once.
type WeakLearner interface {
	// Learn returns a hypothesis that agrees, or disagrees, with the weighted labels
	// in the region. It returns nil if it has none.
	Learn(s *State, r Region) Hypothesis
}

// A Region is a part of the feature space, Xₜ. A [State] makes it.
type Region struct {
	place
	rows []int
}

// Rows returns the training rows in the region. The caller must not change them.
func (r Region) Rows() []int { return r.rows }

// A State is a run in progress, as an oracle or a weak learner sees it.
type State struct {
	*sample
	ctx     context.Context
	options Learner
	advance func(rounds int)
	err     error

	class int
	share float64 // of the class, among the training rows

	// By row: the label as 0 or 1, H, mass·y*·w, and mass times the loss.
	y, score, residual, cost []float64
	meanWeight               float64

	terms   []term
	last    []side // of the latest term
	trace   Trace
	heldOut *heldOut

	line    []onLine // scratch for root
	scratch *tally   // scratch for stumps
}

func newState(ctx context.Context, data *sample, l Learner, class int, advance func(int)) *State {
	n := len(data.x)
	s := &State{sample: data, ctx: ctx, options: l, advance: advance, class: class}
	s.y = labels(data.data, class)
	s.score = make([]float64, n)
	s.residual = make([]float64, n)
	s.cost = make([]float64, n)
	for i := range n {
		s.setScore(i, 0)
	}
	s.share = min(1, floats.Dot(s.mass, s.y))
	s.trace.Loss = l.Loss
	s.trace.Initial, _ = s.tally()
	if data.held != nil {
		s.heldOut = newHeldOut(s)
	}
	return s
}

// labels returns 1 for each row of the class, and 0 for the rest.
func labels(d *rml.Dataset, class int) []float64 {
	y := make([]float64, d.Len())
	for i := range y {
		if int(d.Label(i)) == class {
			y[i] = 1
		}
	}
	return y
}

// Data returns the training rows.
func (s *State) Data() *rml.Dataset { return s.data }

// Round returns the number of rounds so far.
func (s *State) Round() int { return len(s.terms) }

// Score returns H at row i.
func (s *State) Score(i int) float64 { return s.score[i] }

// Residual returns y − σ(H) at row i. That is the poster's weight w, with the sign of
// the label. The row counts Data().Weight(i) times.
func (s *State) Residual(i int) float64 {
	return (2*s.y[i] - 1) * s.options.Loss.Weight(s.y[i], s.score[i])
}

// Everywhere returns the whole space.
func (s *State) Everywhere() Region { return Region{rows: s.all} }

// Where returns the region of the points x that pass a test. The model keeps the
// test, so it must never change its answer, and the model cannot be stored.
func (s *State) Where(test func(x []float64) bool) Region {
	return Region{place{test: test}, slices.DeleteFunc(slices.Clone(s.all), func(i int) bool { return !test(s.x[i]) })}
}

// Fail ends the run with an error.
func (s *State) Fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

func (s *State) failed() bool {
	s.Fail(s.ctx.Err())
	return s.err != nil
}

// offer yields a region, and reports whether the run took a step there and goes on.
func (s *State) offer(yield func(Region) bool, r Region) bool {
	round := s.Round()
	return yield(r) && s.Round() > round
}

// newest returns a region for each side of the latest term.
func (s *State) newest() []Region {
	regions := make([]Region, len(s.last))
	for k, side := range s.last {
		regions[k] = Region{place{Branches: []branch{{s.Round() - 1, k}}}, side.rows}
	}
	return regions
}

func (s *State) setScore(i int, score float64) {
	s.score[i] = score
	s.residual[i] = s.mass[i] * s.Residual(i)
	s.cost[i] = s.mass[i] * s.options.Loss.Dual(s.y[i], score)
}

// tally notes the mean weight, and returns the mean loss and the share of errors.
func (s *State) tally() (cost, wrong float64) {
	var weight float64
	for i, r := range s.residual {
		weight += math.Abs(r)
		cost += s.cost[i]
		if (2*s.y[i]-1)*s.score[i] <= 0 {
			wrong += s.mass[i]
		}
	}
	s.meanWeight = weight
	return cost, wrong
}

func (s *State) result(stop Stop) *PLM {
	s.trace.Stop = stop
	h := &PLM{space: s.space, class: s.class, share: s.share, terms: s.terms, trace: s.trace}
	if s.heldOut != nil {
		h.terms = h.terms[:s.heldOut.best]
	}
	return h
}

// A sample is the training rows, and what the runs for all the classes derive from them.
type sample struct {
	*space
	data, held *rml.Dataset
	x          [][]float64
	all        []int
	mass       []float64 // each row's share of the total weight
	total      float64

	bins    lazy[*bins]
	design  lazy[*design]
	reaches lazy[[][]int]
}

func newSample(split rml.Split) *sample {
	d := split.Train
	s := &sample{data: d, held: split.Test, all: ints.UpTo(d.Len()), mass: d.Weights()}
	s.space = &space{Schema: d.Schema(), Encoder: encode.Fit(d, true)}
	s.total = floats.Sum(s.mass)
	for i := range s.mass {
		s.x = append(s.x, d.Row(i))
		s.mass[i] /= s.total
	}
	return s
}
