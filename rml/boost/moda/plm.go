package moda

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
)

// A PLM is a partition-linear model: the score H that one run learned for one class.
// It never changes, and is safe for concurrent use.
type PLM struct {
	space *space
	class int
	share float64 // of the class, among the training rows
	terms []term
	trace Trace
}

func (h *PLM) empty() bool { return h == nil || h.space == nil }

// Class returns the name of the positive class.
func (h *PLM) Class() string {
	if h.empty() {
		return ""
	}
	return h.space.Schema.Classes[h.class]
}

// Rounds returns the number of terms in H.
func (h *PLM) Rounds() int { return len(cmp.Or(h, new(PLM)).terms) }

// Trace returns the record of the run.
func (h *PLM) Trace() Trace {
	h = cmp.Or(h, new(PLM))
	t := h.trace
	t.Steps = slices.Clone(t.Steps)
	return t
}

// After returns H as it was after some rounds, or h itself if it has no more.
func (h *PLM) After(rounds int) *PLM {
	h = cmp.Or(h, new(PLM))
	rounds = max(rounds, 0)
	if rounds >= len(h.terms) {
		return h
	}
	early := *h
	early.terms, early.trace.Steps, early.trace.Stop = h.terms[:rounds], h.trace.Steps[:rounds], RoundLimit
	return &early
}

// Scores returns H at each row of d. The posterior is the loss's inverse link of it.
func (h *PLM) Scores(ctx context.Context, d *rml.Dataset) ([]float64, error) {
	scores := make([]float64, d.Len())
	return scores, h.follow(ctx, d, func(i, _ int, score float64, _ bool) { scores[i] = score })
}

// Covered reports whether each row of d is in any region. Under [Neighbours] a row
// may be in none, and then its score is 0.
func (h *PLM) Covered(ctx context.Context, d *rml.Dataset) ([]bool, error) {
	covered := make([]bool, d.Len())
	return covered, h.follow(ctx, d, func(i, _ int, _ float64, inside bool) { covered[i] = covered[i] || inside })
}

// MarginErrors returns the share of the rows of d that have y*·H ≤ θ, after each
// round from 0 to the last. It is what [Trace.Bound] bounds.
func (h *PLM) MarginErrors(ctx context.Context, d *rml.Dataset, theta float64) ([]float64, error) {
	if h.empty() {
		return nil, errEmpty
	}
	d, err := d.Training()
	if err != nil {
		return nil, err
	}
	class := slices.Index(d.Schema().Classes, h.Class())
	if class < 0 {
		return nil, fmt.Errorf("moda: the data has no class %q; give data like that which the model was fitted on", h.Class())
	}
	if math.IsNaN(theta) {
		return nil, errors.New("moda: the margin θ is NaN; use a number, such as 0")
	}
	y := labels(d, class)
	shares := make([]float64, len(h.terms)+1)
	total := floats.Sum(d.Weights())
	err = h.follow(ctx, d, func(i, round int, score float64, _ bool) {
		if (2*y[i]-1)*score <= theta {
			shares[round] += d.Weight(i)
		}
	})
	for round := range shares {
		shares[round] /= total
	}
	return shares, err
}

// follow calls visit with the score of each row of d after each round, from 0, and with
// whether the row is in that round's region.
func (h *PLM) follow(ctx context.Context, d *rml.Dataset, visit func(row, round int, score float64, in bool)) error {
	if h.empty() {
		return errEmpty
	}
	d, err := h.space.Schema.Align(d)
	if err != nil {
		return err
	}
	var p point
	for i := 0; i < d.Len() && ctx.Err() == nil; i++ {
		p.reset(h.space, d.Row(i))
		score := 0.0
		visit(i, 0, 0, false)
		for t := range h.terms {
			v, inside := p.pass(&h.terms[t])
			score += v
			visit(i, t+1, score, inside)
		}
		if math.IsNaN(score) {
			return fmt.Errorf("moda: the score of row %d is NaN; "+
				"make each weak hypothesis finite, also where a feature is missing", d.IDs()[i])
		}
	}
	return ctx.Err()
}

// Coefficients returns the θ and b of a [Linear] model, H(x) = θ·x + b, in the units of
// the features. A number has one coefficient, and a category one for each level.
func (h *PLM) Coefficients() (theta []float64, intercept float64, err error) {
	if h.empty() {
		return nil, 0, errEmpty
	}
	theta = make([]float64, h.space.Encoder.Width())
	for _, t := range h.terms {
		a, ok := t.h.(affine)
		if !ok {
			return nil, 0, errors.New("moda: only a linear model has coefficients; " +
				"fit with the oracle moda.Linear and its own weak learner")
		}
		for _, c := range a {
			weight := t.alpha[0] * c.Scale
			if c.Feature < 0 {
				intercept += weight
			} else {
				theta[h.space.Encoder[:c.Feature].Width()+max(c.Level, 0)] += weight
				intercept -= weight * c.Shift
			}
		}
	}
	return theta, intercept, nil
}

// Walk describes a tree-like model to viz.Diagram. It has a node for each question, and
// one for what each answer adds to H. Nodes are numbered as they are given, from 0.
// The labels do not say where missing values go.
func (h *PLM) Walk(node func(label string, question bool), arc func(from, to int, label string)) error {
	if h.empty() {
		return errEmpty
	}
	count := 0
	add := func(label string, question bool) int {
		node(label, question)
		count++
		return count - 1
	}
	answers := make([][2]int, len(h.terms))
	for n, t := range h.terms {
		if n == 0 && t.intercept() {
			add(signed(t.alpha[0]), false)
			continue
		}
		if !splits(t.h) || t.place.Prototype > 0 || t.place.test != nil {
			return errors.New("moda: only a model made of splits can be drawn; " +
				"fit with Tree, AlternatingTree or BranchingProgram")
		}
		if n == 0 {
			add("0", false)
		}
		text := "your split"
		if s, ok := t.h.(*stump); ok {
			text = s.describe(h.space.Schema)
		}
		question := add(fmt.Sprintf("%d: %s", n+1, text), true)
		if t.place.everywhere() {
			arc(0, question, "")
		}
		for _, b := range t.place.Branches {
			arc(answers[b.Term][b.Side], question, "")
		}
		for k, word := range []string{"yes", "no"} {
			answers[n][k] = add(signed(t.alpha[k]), false)
			arc(question, answers[n][k], word)
		}
	}
	return nil
}

func signed(v float64) string { return minus(fmt.Sprintf("%+.3g", v)) }

// minus gives a number a true minus sign.
func minus(number string) string { return strings.ReplaceAll(number, "-", "−") }
