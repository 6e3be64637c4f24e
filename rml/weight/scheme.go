package weight

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// A Row is what a scheme knows of one training row at the start of an epoch. It must
// not change the slices.
type Row struct {
	// Index is the row's place among the rows of this fit, from 0. ID is its place in
	// the table that they came from.
	Index, ID int
	// Features and Label are as in rml.Dataset. Classes is 0 for regression.
	Features []float64
	Label    float64
	Classes  int
	// Copies is the row's weight in the data. The scheme's weight multiplies it.
	Copies float64

	// Loss is the row's plain loss now, whatever loss is being minimised: −ln p for
	// classes, and ½r² for a residual of r standard deviations of the label.
	Loss float64
	// Past holds the plain loss after each epoch so far. The last is Loss.
	Past []float64

	// Epoch counts the epochs that are over.
	Epoch int
	// Progress runs from 0 in the first weighted epoch to 1 in the last.
	Progress float64
}

// P returns exp(−Loss). For classes that is the probability given to the label.
func (r Row) P() float64 { return math.Exp(-r.Loss) }

// A Scheme is a rule for weighing rows. One scheme may serve many fits at once, so it
// keeps no state itself: that belongs to the Weigher of each fit.
type Scheme interface {
	// Start checks the options, and begins a fit to this many rows.
	Start(rows int) (Weigher, error)
}

// A Weigher sets a weight for each row. A fit calls it once an epoch, with the rows in
// the same order, and never makes two calls at once.
type Weigher func(weights []float64, rows []Row) error

// ErrVanished is the error when a scheme gives every row the weight zero.
var ErrVanished = errors.New("every weight is zero")

// Weigh calls w, and checks that the weights are finite, not negative, and not all zero.
func (w Weigher) Weigh(rows []Row) ([]float64, error) {
	if w == nil {
		return nil, errors.New("weight: the weigher is nil; return one from the scheme's Start")
	}
	weights := make([]float64, len(rows))
	if err := w(weights, rows); err != nil {
		return nil, err
	}
	for i, v := range weights {
		if !(v >= 0) || math.IsInf(v, 1) {
			return nil, fmt.Errorf("weight: row %d, whose loss is %.3g, was given the weight %g; "+
				"make the scheme return a finite number from 0 up", rows[i].ID, rows[i].Loss, v)
		}
	}
	if slices.ContainsFunc(weights, func(v float64) bool { return v > 0 }) {
		return weights, nil
	}
	least := math.Inf(1)
	for _, r := range rows {
		least = min(least, r.Loss)
	}
	return nil, fmt.Errorf("weight: %w, where the least loss is %.3g; "+
		"use a gentler scheme, or a pace that admits that row", ErrVanished, least)
}

// A Func is a scheme that weighs each row by itself. Fits may call it at the same
// time, so it must not change any variable outside it; for that, use [Stateful].
type Func func(Row) float64

// Start implements [Scheme].
func (f Func) Start(int) (Weigher, error) {
	if f == nil {
		return nil, errors.New("weight: the function is nil; give one that returns a row's weight")
	}
	return func(weights []float64, rows []Row) error {
		for i, r := range rows {
			weights[i] = f(r)
		}
		return nil
	}, nil
}

// byMiss returns the weigher that applies f to each row's 1 − P, which keeps its precision
// when it is tiny. Unlike a [Func], it does not copy the rows.
func byMiss(f func(miss, progress float64) float64) Weigher {
	return func(weights []float64, rows []Row) error {
		for i := range rows {
			weights[i] = f(-math.Expm1(-rows[i].Loss), rows[i].Progress)
		}
		return nil
	}
}

// Stateful is a scheme with a memory. It is called at the start of each fit, with the
// number of rows, and the variables that it declares belong to that fit alone.
type Stateful func(rows int) Func

// Start implements [Scheme].
func (s Stateful) Start(rows int) (Weigher, error) {
	if s == nil {
		return Func(nil).Start(rows)
	}
	return s(rows).Start(rows)
}

// Product is the scheme that multiplies the weights of several others.
type Product []Scheme

// Start implements [Scheme].
func (p Product) Start(rows int) (Weigher, error) {
	factors := make([]Weigher, len(p))
	for k, s := range p {
		if s == nil {
			return nil, fmt.Errorf("weight: scheme %d of the product is nil; leave it out", k)
		}
		var err error
		factors[k], err = s.Start(rows)
		if err != nil {
			return nil, err
		}
	}
	return func(weights []float64, rows []Row) error {
		for i := range weights {
			weights[i] = 1
		}
		for _, factor := range factors {
			ws, err := factor.Weigh(rows)
			if err != nil {
				return err
			}
			for i, w := range ws {
				weights[i] *= w
			}
		}
		return nil
	}, nil
}

// A Ramp is a parameter that moves in a straight line as training goes on.
type Ramp struct{ From, To float64 }

// Constant returns the ramp that stays at v.
func Constant(v float64) Ramp { return Ramp{v, v} }

// At returns the value at a [Row.Progress].
func (r Ramp) At(progress float64) float64 {
	if r.From == r.To {
		return r.From
	}
	return (1-progress)*r.From + progress*r.To
}

// within reports whether both ends are above low and no more than high.
func (r Ramp) within(low, high float64) bool {
	return min(r.From, r.To) > low && max(r.From, r.To) <= high
}
