package moda

import "gonum.org/v1/gonum/floats"

// A heldOut follows the squared error of the posterior on the rows that are set aside
// for early stopping. The training loss would not do: after a capped step, one row on
// the wrong side can outweigh all the others.
type heldOut struct {
	points         []point
	y, mass, score []float64
	best           int // the round of least error, or 0 before the first
	least          float64
}

func newHeldOut(s *State) *heldOut {
	n := s.held.Len()
	h := &heldOut{points: make([]point, n), y: labels(s.held, s.class), mass: s.held.Weights(), score: make([]float64, n)}
	total := floats.Sum(h.mass)
	for i := range n {
		h.mass[i] /= total
		h.points[i].reset(s.space, s.held.Row(i))
	}
	return h
}

// add takes in the latest term, and returns the mean squared error.
func (h *heldOut) add(s *State) float64 {
	var cost float64
	for i := range h.points {
		v, _ := h.points[i].pass(&s.terms[s.Round()-1])
		h.score[i] += v
		miss := s.options.Loss.Weight(h.y[i], h.score[i])
		cost += h.mass[i] * miss * miss
	}
	if h.best == 0 || cost < h.least {
		h.best = s.Round()
		h.least = cost
	}
	return cost
}
