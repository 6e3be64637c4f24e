package svm

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

// A pair is the rows of two classes, ready for a machine to be fitted to them.
type pair struct {
	ladder
	k         *gram
	negatives int // the rows before this have y = −1, and the rest +1
}

func (p pair) y(i int) float64 {
	if i < p.negatives {
		return -1
	}
	return 1
}

// largestNu returns the bound on ν for two classes of these weights.
func largestNu(a, b float64) float64 { return 2 * min(a, b) / (a + b) }

// A solution is a fitted machine. All but the summary is divided by the margin ρ.
type solution struct {
	Machine
	beta      []float64
	intercept float64
	decisions []float64 // at every row, even those of weight zero
}

// Gradients are sums of kernel values. As shares of the largest of those, these are
// the least gap that rounding allows, and the least ρ that counts as a margin.
const (
	leastGap    = 1e-14
	leastMargin = 1e-11
)

// solve fits a machine with one value of the ladder's parameter.
func (p pair) solve(ctx context.Context, value float64, weights []float64) (solution, error) {
	n, total := len(weights), floats.Sum(weights)
	q := &dual{
		k: p.k, beta: make([]float64, n), low: make([]float64, n), high: make([]float64, n), gradient: make([]float64, n),
	}
	cost := value
	switch p.form {
	case lambdaForm:
		cost = value / total
	case nuForm:
		cost = 1 / total
	}
	for i, w := range weights {
		bound := p.y(i) * cost * w
		q.low[i], q.high[i] = min(0, bound), max(0, bound)
	}
	if p.form == nuForm {
		nu := min(value, largestNu(floats.Sum(weights[:p.negatives]), floats.Sum(weights[p.negatives:])))
		return p.solveNu(ctx, q, nu, weights)
	}

	margin := 1 + p.shift
	for i := range q.gradient {
		q.gradient[i] = margin * p.y(i)
	}
	q.groups = []group{{to: n}}
	tolerance := func() float64 { return margin * max(p.options.Tolerance, leastGap) }
	converged, err := q.solve(ctx, tolerance, p.options.MaxSteps)
	for i := range q.gradient {
		q.gradient[i] -= margin * p.y(i)
	}
	return p.summarise(q, converged, margin, q.groups[0].level(), weights), err
}

// solveNu gives each class a total α of ν/2, which the steps then keep.
func (p pair) solveNu(ctx context.Context, q *dual, nu float64, weights []float64) (solution, error) {
	q.groups = []group{{to: p.negatives}, {from: p.negatives, to: len(weights)}}
	for _, g := range q.groups {
		for i, left := g.from, nu/2; i < g.to && left > snap*nu; i++ {
			alpha := min(left, q.high[i]-q.low[i])
			q.beta[i] = p.y(i) * alpha
			left -= alpha
		}
	}
	if err := p.k.apply(ctx, q.gradient, q.beta); err != nil {
		return solution{}, err
	}
	// A free row lies on the margin, so its gradient is b − yρ.
	margin := func() float64 { return (q.groups[0].level() - q.groups[1].level()) / 2 }
	scale := nu * floats.Max(p.k.diagonal)
	tolerance := func() float64 { return max(p.options.Tolerance*margin(), leastGap*scale) }
	converged, err := q.solve(ctx, tolerance, p.options.MaxSteps)

	var s solution
	if rho := margin(); rho > leastMargin*scale {
		s = p.summarise(q, converged, rho, q.groups[0].level()-rho, weights)
		s.Objective -= nu * rho
	} else {
		s = p.majority(weights)
	}
	s.Nu, s.Steps = nu, q.steps
	if !converged {
		s.Stop = StepLimit
	}
	return s, err
}

// summarise reads the solution from q, whose gradient is −Kβ.
func (p pair) summarise(q *dual, converged bool, margin, intercept float64, weights []float64) solution {
	s := solution{
		beta: make([]float64, len(weights)), intercept: intercept / margin, decisions: make([]float64, len(weights)),
	}
	square := max(0, -floats.Dot(q.beta, q.gradient))
	s.Machine = Machine{Norm: math.Sqrt(square), Margin: margin, Objective: square / 2, Steps: q.steps, Stop: StepLimit}
	if converged {
		s.Stop = Converged
	}
	for i, w := range weights {
		f := intercept - q.gradient[i]
		s.beta[i], s.decisions[i] = q.beta[i]/margin, f/margin
		s.Objective += (q.high[i] - q.low[i]) * max(0, margin-p.y(i)*f)
		s.Loss += w * Hinge(p.y(i)*s.decisions[i], 0, 0)
		if q.beta[i] != 0 {
			s.Support++
		}
	}
	s.Loss /= floats.Sum(weights)
	return s
}

// majority returns the machine with w = 0, which favours the heavier class everywhere.
func (p pair) majority(weights []float64) solution {
	negative, positive := floats.Sum(weights[:p.negatives]), floats.Sum(weights[p.negatives:])
	s := solution{
		Machine:   Machine{Loss: 2 * min(negative, positive) / (negative + positive), Stop: NoMargin},
		intercept: math.Copysign(1, positive-negative), decisions: make([]float64, len(weights)),
	}
	floats.AddConst(s.intercept, s.decisions)
	return s
}
