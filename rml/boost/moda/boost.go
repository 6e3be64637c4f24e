package moda

import (
	"fmt"
	"math"
)

// vanished is the mean weight below which nothing is left to learn.
const vanished = 1e-9

// boost is Algorithm 1. The state starts with H₀ = 0 and its weights, which is Step 1.
func (l Learner) boost(s *State) Stop {
	refused := 0
	for region := range l.Oracle.Regions(s) { // Step 2.1: Xₜ ← AEO
		if s.failed() {
			break
		}
		h := l.Weak.Learn(s, region) // Step 2.2: hₜ ← WL
		step := s.measure(region, h)
		if step.Edge < l.MinEdge && !s.opening(step) { // the weak learning assumption fails here
			refused++
			if refused > len(s.x)+100 {
				break
			}
			continue
		}
		refused = 0
		s.solve(step)  // Step 2.3: αₜ
		s.update(step) // Step 2.4: Hₜ and its weights

		switch {
		case s.meanWeight < vanished:
			return WeightsVanished
		case s.heldOut != nil && s.Round()-s.heldOut.best >= l.Patience:
			return Stalled
		case s.Round() == l.Rounds:
			return RoundLimit
		}
	}
	if refused > 0 {
		return NoEdge
	}
	return NoRegion
}

// A move is a step in the making.
type move struct {
	Step
	term  term
	sides []side // one, or two for a split
}

// A side is some rows that share an α, with the hypothesis at each.
type side struct {
	rows []int
	h    []float64
}

// opening reports whether m is the root of a tree. That is never shrunk, and is taken
// even if the classes balance and it has no edge.
func (s *State) opening(m *move) bool { return s.Round() == 0 && m.term.intercept() }

// measure evaluates h on the region, and finds the edge of the weak learning
// assumption and the u of the oracle's compliance.
func (s *State) measure(region Region, h Hypothesis) *move {
	m := &move{term: term{region.place, h, [2]float64{}}, sides: make([]side, 1, 2)}
	if h == nil {
		return m
	}
	m.Split = splits(h)
	m.sides = m.sides[:m.term.sides()]
	var sums [2]float64
	var size, weight, largest float64
	for _, i := range region.rows {
		k, v := m.term.at(s.x[i])
		if math.IsNaN(v) || math.IsInf(v, 0) {
			s.Fail(fmt.Errorf("moda: a weak hypothesis is %g at row %d; make it finite, also where a feature is missing",
				v, s.data.IDs()[i]))
			return m
		}
		m.sides[k].rows, m.sides[k].h = append(m.sides[k].rows, i), append(m.sides[k].h, v)
		sums[k] += s.residual[i] * v
		size += s.mass[i]
		weight += math.Abs(s.residual[i])
		largest = max(largest, math.Abs(v))
	}
	if weight > 0 && largest > 0 {
		// Each side of a split takes the sign that suits it.
		m.Edge = (math.Abs(sums[0]) + math.Abs(sums[1])) / largest / weight
		m.J = weight / size * weight * s.total
		m.U = weight / size * weight / (s.meanWeight * s.meanWeight)
	}
	m.Share, m.MeanWeight = size, s.meanWeight
	return m
}

// solve finds the α of each side, and the fall in loss that the theorem promises.
func (s *State) solve(m *move) {
	m.Length = s.options.Shrinkage
	if s.opening(m) {
		m.Length = 1
	}
	for k, side := range m.sides {
		alpha, capped := s.root(side)
		if !(math.Abs(alpha) < 1e200) {
			s.Fail(fmt.Errorf("moda: round %d needs α = %g, as its hypothesis is nearly zero; rescale the features",
				s.Round()+1, alpha))
			return
		}
		m.term.alpha[k] = m.Length * alpha
		m.Capped = m.Capped || capped
	}
	if m.Capped {
		m.Length *= 1 - delta*delta
	}
	m.Alpha = m.term.alpha
	m.Promise = m.Length * s.options.Loss.Kappa() / 2 * m.Edge * m.Edge * m.U * m.MeanWeight * m.MeanWeight
}

// update adds the term to H, and reweighs the rows of its region.
func (s *State) update(m *move) {
	for k, side := range m.sides {
		for n, i := range side.rows {
			s.setScore(i, s.score[i]+m.term.alpha[k]*side.h[n])
		}
	}
	m.Loss, m.Error = s.tally()
	s.terms = append(s.terms, m.term)
	s.last = m.sides
	if s.heldOut != nil {
		m.HeldOut = s.heldOut.add(s)
	}
	s.trace.Steps = append(s.trace.Steps, m.Step)
	s.advance(1)
}
