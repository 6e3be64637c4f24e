package moda

import (
	"fmt"
	"math"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/cart"
)

// A Criterion says which stump is best. Below, S sums the residuals y − σ(H) on one
// side, and n counts its rows.
type Criterion int

// The criteria.
const (
	// Edge is |S_R − S_L|, the edge of the poster's weak learning assumption. In the
	// leaf of a tree it is the Kolmogorov-Smirnov statistic, whatever the loss.
	Edge Criterion = iota
	// Squares is S_L²/n_L + S_R²/n_R, the fall in loss that is sure when each side
	// has its own α.
	Squares
	// Impurity is the fall in the Bayes risk of the labels. It ignores the weights w,
	// so it suits only a [Tree], where it is the exact fall in loss. It is CART's Gini
	// index under square loss, and its entropy under log loss.
	Impurity
)

// Stumps is the weak learner of the tree-like architectures. It returns a constant in
// the first round, and after that the best test of one feature.
//
// A number is cut at a threshold, a category has one level set against the rest, and
// missing values go to whichever side is better. Of equally good stumps it takes the
// first feature and the lowest threshold.
type Stumps struct {
	// Criterion defaults to Edge.
	Criterion Criterion
}

// Learn implements [WeakLearner].
func (l Stumps) Learn(s *State, r Region) Hypothesis {
	if l.Criterion < Edge || l.Criterion > Impurity {
		s.Fail(fmt.Errorf("moda: unknown Criterion %d; use Edge, Squares or Impurity", l.Criterion))
		return nil
	}
	if s.Round() == 0 {
		return constant{}
	}
	b, ok := s.binned()
	if !ok {
		return nil
	}
	best, _ := s.search(b, r.rows, l.Criterion)
	if best < 0 {
		return nil
	}
	return b.stump(best, s.scratch)
}

// Sums of the rows' masses, which total 1, carry rounding errors. So a side lighter
// than tinySide counts as empty, and scores within tie of each other as equal.
const tinySide, tie = 1e-9, 1e-12

// sums holds a sum over a region, and its part on the left of each cut.
type sums struct {
	left []float64
	all  float64
}

// A tally is the last region that search saw.
type tally struct {
	histogram   []float64 // of mass, by bin
	value, mass sums
	positives   []float64 // mass·y, by row
}

// sum adds up the values of some rows, using the histogram as scratch.
func (b *bins) sum(into *sums, histogram []float64, rows []int, values []float64) {
	if into.left == nil {
		into.left = make([]float64, len(b.cuts))
	}
	b.fill(histogram, rows, values)
	into.all = b.lefts(into.left, histogram)
}

// leastSide returns the least mass on a side of a stump.
func (s *State) leastSide() float64 { return max(tinySide, s.options.MinLeaf/s.total-tie) }

// search returns the best cut of some rows and its score, or −1 if none scores.
func (s *State) search(b *bins, rows []int, c Criterion) (best int, score float64) {
	if s.scratch == nil {
		s.scratch = &tally{histogram: make([]float64, len(b.lo))}
		for i, y := range s.y {
			s.scratch.positives = append(s.scratch.positives, s.mass[i]*y)
		}
	}
	t, values := s.scratch, s.residual
	if c == Impurity {
		values = t.positives
	}
	b.sum(&t.value, t.histogram, rows, values)
	b.sum(&t.mass, t.histogram, rows, s.mass)
	if c == Squares {
		return bestSquares(t.value, t.mass, s.leastSide())
	}
	risk := func(positive, n float64) float64 { return n * s.options.Loss.BayesRisk(min(max(positive/n, 0), 1)) }
	best = -1
	least := s.leastSide()
	before := risk(t.value.all, t.mass.all)
	for k, left := range t.value.left {
		right, nLeft, nRight := t.value.all-left, t.mass.left[k], t.mass.all-t.mass.left[k]
		if nLeft < least || nRight < least {
			continue
		}
		gain := math.Abs(right - left)
		if c == Impurity {
			gain = before - risk(clean(left, nLeft), nLeft) - risk(clean(right, nRight), nRight)
		}
		if gain > score+tie {
			best, score = k, gain
		}
	}
	return best, score
}

// clean makes a side exactly pure if only rounding keeps it from being so. Some Bayes
// risks are infinitely steep there.
func clean(positive, n float64) float64 {
	switch {
	case positive < tie:
		return 0
	case positive > n-tie:
		return n
	}
	return positive
}

// bestSquares is search for Squares. Its score is the square root of the criterion,
// which is in the units of a residual.
func bestSquares(residual, mass sums, least float64) (best int, score float64) {
	best = -1
	bar := above(0)
	for k, nLeft := range mass.left {
		left, right, nRight := residual.left[k], residual.all-residual.left[k], mass.all-nLeft
		if cross := left*left*nRight + right*right*nLeft; cross > bar*nLeft*nRight && nLeft >= least && nRight >= least {
			best = k
			score = math.Sqrt(cross / (nLeft * nRight))
			bar = above(score)
		}
	}
	return best, score
}

// above returns the square that a rival's must exceed for it to beat this score.
func above(score float64) float64 { return (score + 10*tie) * (score + 10*tie) }

// A stump says yes to the rows that its rule sends left.
type stump struct{ cart.Rule }

// known is the threshold that sets the known values against the missing.
const known = math.MaxFloat64

// stump turns a cut into a test, with its threshold midway between the region's rows.
func (b *bins) stump(index int, t *tally) *stump {
	k := b.cuts[index]
	c, bin := b.columns[k.feature], int(k.bin)
	h := &stump{cart.Rule{Feature: k.feature, Threshold: known}}
	if c.categorical {
		if bin != c.missing {
			h.Threshold, h.Level = b.lo[bin], true
		}
		return h
	}
	next := bin + 1
	for next < c.missing && t.histogram[next] == 0 {
		next++
	}
	if t.histogram[bin] == 0 || next == c.missing {
		return h
	}
	h.Threshold = cart.Threshold(b.hi[bin], b.lo[next], 0.5)
	h.MissingLeft = k.missingLeft
	if t.histogram[c.missing] == 0 { // with nothing to learn from, follow the majority
		h.MissingLeft = 2*t.mass.left[index] > t.mass.all+tie
	}
	return h
}

func (h *stump) At(x []float64) float64 { return answer(h.GoesLeft(x)) }

func (h *stump) describe(s rml.Schema) string {
	switch f := s.Features[h.Feature]; {
	case h.Level:
		return f.Name + " = " + f.Levels[int(h.Threshold)]
	case h.Threshold == known:
		return f.Name + " is known"
	default:
		return f.Name + " ≤ " + minus(fmt.Sprintf("%.5g", h.Threshold))
	}
}
