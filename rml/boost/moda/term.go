package moda

import (
	"math"
	"slices"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/encode"
)

// A Hypothesis is a weak hypothesis, hₜ. It must never change, and must be safe for
// concurrent use. A model that holds one of your own cannot be stored.
type Hypothesis interface {
	// At returns a finite number for the features x, of which any may be NaN.
	At(x []float64) float64
}

// A Func is a function as a hypothesis.
type Func func(x []float64) float64

// At returns f(x).
func (f Func) At(x []float64) float64 { return f(x) }

// A Split is a hypothesis that asks a question. Each answer gets an α of its own, as
// if it were a round with h = 1, and becomes a node of a tree-like model.
type Split func(x []float64) bool

// At returns −1 for yes, which is the left side, and +1 for no.
func (f Split) At(x []float64) float64 { return answer(f(x)) }

func answer(yes bool) float64 {
	if yes {
		return -1
	}
	return 1
}

func splits(h Hypothesis) bool {
	switch h.(type) {
	case *stump, Split:
		return true
	}
	return false
}

// constant is the hypothesis h = 1.
type constant struct{}

func (constant) At([]float64) float64 { return 1 }

// A term is one round's addition to H.
type term struct {
	place place
	h     Hypothesis
	alpha [2]float64 // by side
}

func (t *term) sides() int {
	if splits(t.h) {
		return 2
	}
	return 1
}

// intercept reports whether t is a constant on the whole space.
func (t *term) intercept() bool { return t.h == Hypothesis(constant{}) && t.place.everywhere() }

// at returns the side that x is on, and what that side's α multiplies.
func (t *term) at(x []float64) (side int, h float64) {
	h = t.h.At(x)
	switch {
	case !splits(t.h):
		return 0, h
	case h < 0:
		return 0, 1
	}
	return 1, 1
}

// A place says which points are in a region. The zero value is the whole space.
type place struct {
	// Branches makes it the points that take any of these.
	Branches []branch `json:",omitempty"`
	// Prototype makes it the points that have this neighbour, counting from 1.
	Prototype int `json:",omitzero"`
	test      func(x []float64) bool
}

func (p place) everywhere() bool { return len(p.Branches) == 0 && p.Prototype == 0 && p.test == nil }

// A branch is one side of an earlier term.
type branch struct{ Term, Side int }

// A space is what the terms of a model need in order to read a row.
type space struct {
	Schema     rml.Schema
	Encoder    encode.Encoder
	Prototypes *prototypes `json:",omitempty"`
}

// A point is a row on its way through the terms.
type point struct {
	space *space
	x     []float64
	took  []int8 // the side of each term so far, or −1 outside its region
	near  []int  // its neighbours, once they are needed
}

// reset turns to a new row. A level that training never saw becomes a missing value.
func (p *point) reset(s *space, x []float64) {
	p.space = s
	p.x = append(p.x[:0], x...)
	p.took = p.took[:0]
	p.near = nil
	for j, c := range s.Encoder {
		if len(c.Shares) > 0 && !math.IsNaN(x[j]) && c.Shares[int(x[j])] == 0 {
			p.x[j] = math.NaN()
		}
	}
}

// pass returns what the next term adds to H, and whether its region has the point.
func (p *point) pass(t *term) (value float64, inside bool) {
	if !p.in(&t.place) {
		p.took = append(p.took, -1)
		return 0, false
	}
	side, h := t.at(p.x)
	p.took = append(p.took, int8(side))
	return t.alpha[side] * h, true
}

func (p *point) in(r *place) bool {
	switch {
	case r.test != nil:
		return r.test(p.x)
	case r.Prototype > 0:
		if p.near == nil {
			p.near = p.space.Prototypes.nearest(p.x)
		}
		return slices.Contains(p.near, r.Prototype-1)
	}
	for _, b := range r.Branches {
		if int(p.took[b.Term]) == b.Side {
			return true
		}
	}
	return len(r.Branches) == 0
}
