package svm

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// A dual is the problem that both kinds of machine come down to:
//
//	maximise t·β − ½βᵀKβ, with low ≤ β ≤ high and a fixed sum of β in each group.
//
// Here βᵢ = yᵢαᵢ, so that f(x) = Σβᵢ·k(xᵢ, x) + b. A soft margin has one group, and a
// ν-SVM has one for each class. Each step moves some β from one row of a group to
// another, and the optimum is reached when no row that can rise has a steeper
// gradient than one that can fall.
type dual struct {
	k               *gram
	beta, low, high []float64
	gradient        []float64 // t − Kβ
	groups          []group
	// These are 0, or −Inf for a row that cannot rise or cannot fall. Adding them hides
	// such rows, and spares the inner loops a branch that is hard to predict.
	rise, fall []float64
	difference []float64 // of two columns
	steps      int
}

// A group is a run of rows.
type group struct {
	from, to    int
	steepest    int     // the row that has the top gradient
	top, bottom float64 // over the rows that can rise, and those that can fall
}

// level returns the gradient that the group's free rows share at the optimum. With no
// free row any value in the gap would do.
func (g group) level() float64 {
	switch {
	case math.IsInf(g.top, 0):
		return g.bottom
	case math.IsInf(g.bottom, 0):
		return g.top
	}
	return (g.top + g.bottom) / 2
}

const (
	shrinkEvery = 1000  // steps
	flat        = 1e-12 // the curvature that stands in for none, between equal rows
	snap        = 1e-12 // a β this near a bound, as a share of its range, is on it
)

// solve steps until the gap is within the tolerance or it has taken maxSteps, and
// reports whether it converged.
func (p *dual) solve(ctx context.Context, tolerance func() float64, maxSteps int) (bool, error) {
	p.rise, p.fall = make([]float64, len(p.beta)), make([]float64, len(p.beta))
	p.difference = make([]float64, len(p.beta))
	for i, b := range p.beta {
		p.set(i, b)
	}
	for due := p.steps + shrinkEvery; ; {
		if err := ctx.Err(); err != nil {
			return false, err
		}
		g := p.survey()
		gap := g.top - g.bottom
		switch {
		case !(gap > tolerance()):
			return true, nil
		case p.steps >= maxSteps:
			return false, nil
		case p.steps < due:
			p.step(g)
			continue
		}
		if err := p.shrink(ctx, max(tolerance(), gap/100), maxSteps); err != nil {
			return false, err
		}
		due = p.steps + shrinkEvery
	}
}

func (p *dual) set(i int, beta float64) {
	near := snap * (p.high[i] - p.low[i])
	p.rise[i], p.fall[i] = 0, 0
	// A range can be vast and β tiny, so nearness to zero is judged by the old β.
	if math.Abs(beta) <= snap*math.Abs(p.beta[i]) {
		beta = 0
	}
	if beta >= p.high[i] || p.high[i] > 0 && beta >= p.high[i]-near {
		beta = p.high[i]
		p.rise[i] = math.Inf(-1)
	}
	if beta <= p.low[i] || p.low[i] < 0 && beta <= p.low[i]+near {
		beta = p.low[i]
		p.fall[i] = math.Inf(-1)
	}
	p.beta[i] = beta
}

// survey finds each group's extremes, and returns the group with the widest gap.
func (p *dual) survey() (widest group) {
	for at := range p.groups {
		g := &p.groups[at]
		gradient := p.gradient[g.from:g.to]
		top, steepest := simd.ArgMax(1, gradient, p.rise[g.from:g.to])
		depth, _ := simd.ArgMax(-1, gradient, p.fall[g.from:g.to])
		g.steepest, g.top, g.bottom = g.from+steepest, top, -depth
		if at == 0 || g.top-g.bottom > widest.top-widest.bottom {
			widest = *g
		}
	}
	return widest
}

// step raises the steepest row of g, and lowers the row that gains most with it.
func (p *dual) step(g group) {
	i := g.steepest
	ki := p.k.at(i)
	j, move := p.partner(g, ki)
	move = min(move, p.high[i]-p.beta[i], p.beta[j]-p.low[j])
	p.set(i, p.beta[i]+move)
	p.set(j, p.beta[j]-move)
	simd.Axpy(-move, floats.AddScaledTo(p.difference, ki, -1, p.k.at(j)), p.gradient)
	p.steps++
}

// partner returns the row with the largest slope²/curvature against the steepest,
// whose column is ki, and the best move if there were no bounds.
func (p *dual) partner(g group, ki []float64) (j int, move float64) {
	gradient := p.gradient[g.from:g.to]
	n, own := len(gradient), p.k.diagonal[g.steepest]
	fall, diagonal, column := p.fall[g.from:][:n], p.k.diagonal[g.from:][:n], ki[g.from:][:n]
	least, best := flat*own+0x1p-500, 0.0
	for r, v := range gradient {
		slope, curvature := g.top-v+fall[r], own+diagonal[r]-2*column[r]
		if square := slope * math.Abs(slope); square > best*curvature {
			curvature = max(curvature, least)
			if square > best*curvature {
				j, move, best = r, slope/curvature, square/curvature
			}
		}
	}
	return g.from + j, move
}

// shrink solves the smaller problem without the rows that are held firmly against a
// bound, if that leaves at most half. Such rows seldom move again, and if one must, the
// caller's next survey finds it.
func (p *dual) shrink(ctx context.Context, tolerance float64, maxSteps int) error {
	var rows []int
	small := dual{steps: p.steps}
	for _, g := range p.groups {
		from := len(rows)
		for i := g.from; i < g.to; i++ {
			if p.gradient[i]+p.rise[i] >= g.bottom || p.gradient[i]-p.fall[i] <= g.top {
				rows = append(rows, i)
			}
		}
		small.groups = append(small.groups, group{from: from, to: len(rows)})
	}
	if 2*len(rows) > len(p.beta) {
		return nil
	}
	small.k = p.k.subset(rows)
	small.beta = ints.Pick(p.beta, rows)
	small.gradient = ints.Pick(p.gradient, rows)
	small.low, small.high = ints.Pick(p.low, rows), ints.Pick(p.high, rows)
	if _, err := small.solve(ctx, func() float64 { return tolerance }, maxSteps); err != nil {
		return err
	}
	change := slices.Clone(p.beta)
	for at, i := range rows {
		p.set(i, small.beta[at])
	}
	p.steps = small.steps
	return p.k.apply(ctx, p.gradient, floats.SubTo(change, p.beta, change))
}
