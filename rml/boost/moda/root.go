package moda

import "math"

// delta is the share of its slope that the loss keeps after a capped step.
const delta = 1e-6

// root solves the equation of Step 2.3, which is an exact line search:
//
//	g(α) = Σ (yᵢ − σ(Hᵢ + α·hᵢ))·hᵢ = 0
//
// Where a bounded link gives many roots, it returns the one nearest to zero. Where h
// is right on every row and the link is unbounded, there is none. Then it solves
// g(α) = δ·g(0), and reports that the step was capped.
func (s *State) root(side side) (alpha float64, capped bool) {
	if alpha, ok := s.leafRoot(side); ok {
		return alpha, false
	}
	var slope, scale, largest float64
	for n, i := range side.rows {
		pull := s.residual[i] * side.h[n]
		slope += pull
		scale += math.Abs(pull)
		largest = max(largest, math.Abs(side.h[n]))
	}
	if math.Abs(slope) <= 1e-12*scale {
		return 0, false
	}
	// In these units h is at most 1, and the root is positive.
	unit := math.Copysign(largest, slope)
	l := s.options.Loss
	slope /= unit
	scale /= largest

	endless := [2]bool{math.IsInf(l.Link(0), 0), math.IsInf(l.Link(1), 0)}
	pure, squares := true, 0.0
	s.line = s.line[:0]
	for n, i := range side.rows {
		if h := side.h[n] / unit; h != 0 {
			p := onLine{s.y[i], s.score[i], h, s.mass[i] * (2*s.y[i] - 1) * h}
			s.line = append(s.line, p)
			squares += s.mass[i] * h * h
			pure = pure && p.pull >= 0
			capped = capped || endless[int(p.y)]
		}
	}
	// Aiming just above zero finds the near end of a flat stretch.
	target, tolerance := 1e-13*scale, 5e-14*scale
	capped = capped && pure
	if capped {
		target, tolerance = delta*slope, 1e-13*delta*slope
	}
	g := func(alpha float64) float64 {
		var sum float64
		for _, p := range s.line {
			sum += p.pull * l.Weight(p.y, p.score+alpha*p.h)
		}
		return sum - target
	}
	// No σ is steeper than 1/κ, so the root is no nearer than this first guess.
	return descend(g, slope-target, max(l.Kappa(), 1e-9)*slope/squares, tolerance) / unit, capped
}

// An onLine is a row in a line search. It adds pull times its weight to g.
type onLine struct{ y, score, h, pull float64 }

// leafRoot gives the root in closed form for a leaf: rows of both classes and one
// score, on which h is 1. It moves the posterior to the share of positives.
func (s *State) leafRoot(side side) (alpha float64, ok bool) {
	var size, positive float64
	for n, i := range side.rows {
		if side.h[n] != 1 || s.score[i] != s.score[side.rows[0]] {
			return 0, false
		}
		size += s.mass[i]
		positive += s.mass[i] * s.y[i]
	}
	if p := positive / size; p > 1e-9 && p < 1-1e-9 {
		return s.options.Loss.Link(p) - s.score[side.rows[0]], true
	}
	return 0, false
}

// descend finds where g, which never rises and has g(0) = start > 0, is within
// tolerance of zero. It takes secant steps while they stay in the bracket. If they
// are slow, as on a flat stretch, every other step doubles or bisects.
func descend(g func(float64) float64, start, guess, tolerance float64) float64 {
	lo, hi := 0.0, math.Inf(1)
	last, atLast, x := 0.0, start, max(guess, math.SmallestNonzeroFloat64)
	for n := 1; x > lo && x < hi; n++ {
		at := g(x)
		switch {
		case math.Abs(at) <= tolerance:
			return x
		case at > 0:
			lo = x
		default:
			hi = x
		}
		next := x - at*((x-last)/(at-atLast))
		if !(next > lo && next < min(hi, 64*x)) || n > 8 && n%2 == 1 {
			next = min(lo+(hi-lo)/2, 4*x)
		}
		last, atLast, x = x, at, next
	}
	return x
}
