package linear

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// Logistic minimises −Σ wᵢ ln p(yᵢ | xᵢ) + ½·Penalty·‖w‖² over any number of
// classes. Two classes share one vector of weights, and more have one each. A
// class with no training row gets probability zero. For regression use [Ridge].
type Logistic struct {
	// Penalty is 1/C in scikit-learn's terms. The default is 1. It cannot be
	// zero, as separable rows would then have no best model.
	Penalty float64
	// Degree is the degree of the polynomial. The default is 1.
	Degree int
	// Unscaled leaves numbers in their own units.
	Unscaled bool
	// NoIntercept fixes the intercept at zero.
	NoIntercept bool
}

func (l Logistic) step() step {
	return step{logistic, shape{cmp.Or(l.Degree, 1), l.Unscaled, l.NoIntercept}, cmp.Or(l.Penalty, 1)}
}

// Fit returns a [*Model].
func (l Logistic) Fit(ctx context.Context, d *rml.Dataset) (rml.Model, error) {
	return l.step().Fit(ctx, d)
}

// Penalties returns the ladder that is l with each of the penalties. It runs from
// the largest, which is the simplest model, and starts each fit from the last.
func (l Logistic) Penalties(penalties ...float64) rml.Ladder {
	return newPath(logistic, l.step().shape, penalties)
}

// Degrees returns the ladder that is l with each degree from first to last. Here
// degree 0 is a constant.
func (l Logistic) Degrees(first, last int) rml.Ladder { return degrees(l.step(), first, last) }

func solveLogistic(ctx context.Context, g *design, intercept bool, penalties []float64) (staged, error) {
	if g.schema.Task() != rml.Classification {
		return nil, fmt.Errorf("linear: Logistic needs classes, and %q is a number; "+
			"use linear.Ridge, or read the label with rml.As(rml.Classification)", g.schema.Label)
	}
	if slices.Contains(penalties, 0) {
		return nil, errors.New("linear: Logistic needs a positive penalty; for next to none, use 1e-6")
	}
	l := newLikelihood(g, intercept)
	w := make([]float64, len(l.free)*g.basis.size())
	models := make(staged, len(penalties))
	for step, penalty := range penalties {
		if err := l.minimise(ctx, w, penalty); err != nil {
			return nil, err
		}
		models[step] = g.model(l.coefficients(w), softmaxLink, l.norm(w))
	}
	return models, nil
}

// A likelihood is the objective of logistic regression. Its parameters w have a
// row of terms for each free class.
type likelihood struct {
	*design
	// Classes that are not free have a fixed score: 0 for the first of two, and
	// −∞ for one with no rows, which is where its intercept would drift.
	free      []int
	fixed     []float64 // by class
	intercept bool
}

func newLikelihood(g *design, intercept bool) *likelihood {
	free, fixed := g.classes(intercept)
	return &likelihood{g, free, fixed, intercept}
}

// classes returns the free classes and the fixed scores of a [likelihood].
func (g *design) classes(intercept bool) (free []int, fixed []float64) {
	fixed = make([]float64, g.schema.Outputs())
	seen := make([]bool, len(fixed))
	for i := range g.weights {
		seen[int(g.data.Label(i))] = true
	}
	for k := range seen {
		if seen[k] || !intercept {
			free = append(free, k)
		} else {
			fixed[k] = math.Inf(-1)
		}
	}
	if len(free) <= 2 {
		free = free[1:]
	}
	return free, fixed
}

// blockRows is how many rows stay in the cache between two products.
const blockRows = 128

// eachBlock calls visit with the terms of some rows, from first on, and their scores under w.
func (l *likelihood) eachBlock(w []float64, visit func(first int, x, scores simd.Matrix)) {
	byTerm := l.coefficients(w).T().Clone()
	buffer := simd.New(blockRows, len(l.fixed))
	for first := 0; first < len(l.weights); first += blockRows {
		end := min(first+blockRows, len(l.weights))
		x, scores := l.x.Rows(first, end), buffer.Rows(0, end-first)
		simd.Mul(scores, x, byTerm)
		visit(first, x, scores)
	}
}

// evaluate returns the objective per unit of weight, and sets its gradient.
func (l *likelihood) evaluate(gradient, w []float64, penalty float64) float64 {
	terms := l.basis.size()
	loss := 0.0
	slopes := simd.New(terms, len(l.fixed))
	var own, logSums [blockRows]float64 // the score of a row's class, and ln Σ exp(score)
	l.eachBlock(w, func(first int, x, scores simd.Matrix) {
		rows, _ := x.Dims()
		for i := range rows {
			own[i] = scores.At(i, int(l.data.Label(first+i)))
		}
		simd.SoftmaxRows(scores.Data(), len(l.fixed), logSums[:])
		for i, weight := range l.weights[first:][:rows] {
			loss += weight * (logSums[i] - own[i])
			p := scores.Row(i)
			p[int(l.data.Label(first+i))]-- // which makes p the derivative of the row's loss in each score
			if weight != 1 {
				floats.Scale(weight, p)
			}
		}
		simd.MulAdd(slopes, x.T(), scores)
	})
	for f, k := range l.free {
		simd.Copy(simd.View(1, terms, gradient[f*terms:]), slopes.Cols(k, k+1).T())
	}
	for j, v := range w {
		if j%terms != 0 {
			loss += penalty * v * v / 2
			gradient[j] += penalty * v
		}
	}
	floats.Scale(1/l.total, gradient)
	return loss / l.total
}

// The optimiser aims at the first bound on each entry of the gradient, and must reach the second.
const (
	wantedGradient   = 1e-8
	acceptedGradient = 1e-5
)

// minimise moves w to the minimum by L-BFGS. It works in the units of a [preconditioner], so
// that terms of very different sizes converge alike and one tolerance suits them all.
func (l *likelihood) minimise(ctx context.Context, w []float64, penalty float64) error {
	if len(w) == 0 {
		return nil
	}
	start := slices.Clone(w)
	units := l.precondition(start, penalty)
	// The optimiser asks for the value and the gradient at each point separately.
	var (
		last     []float64
		value    float64
		gradient = make([]float64, len(w))
	)
	visit := func(z []float64) float64 {
		if !slices.Equal(z, last) {
			last = append(last[:0], z...)
			units.apply(w, z)
			floats.Add(w, start)
			value = l.evaluate(gradient, w, penalty)
			units.applyTranspose(gradient)
		}
		return value
	}
	problem := optimize.Problem{
		Func: visit,
		Grad: func(dst, z []float64) {
			visit(z)
			copy(dst, gradient)
		},
		Status: func() (optimize.Status, error) { return optimize.NotTerminated, ctx.Err() },
	}
	settings := optimize.Settings{
		GradientThreshold: wantedGradient,
		MajorIterations:   20000,
		Converger:         optimize.NeverTerminate{},
	}
	result, err := optimize.Minimize(problem, make([]float64, len(w)), &settings, &optimize.LBFGS{Store: 30})
	if result == nil || ctx.Err() != nil {
		return cmp.Or(ctx.Err(), err)
	}
	// A line search also gives up when rounding hides any further gain, so judge
	// the result by its gradient and not by err.
	visit(result.X)
	if !(floats.Norm(gradient, math.Inf(1)) < acceptedGradient) {
		return fmt.Errorf("linear: logistic regression did not converge at penalty %g; "+
			"raise the penalty or lower the degree", penalty)
	}
	return nil
}

// coefficients returns w with a row for every class.
func (l *likelihood) coefficients(w []float64) simd.Matrix {
	terms := l.basis.size()
	all := simd.New(len(l.fixed), terms)
	for k, score := range l.fixed {
		all.Row(k)[0] = score
	}
	for f, k := range l.free {
		copy(all.Row(k), w[f*terms:])
	}
	return all
}

// norm returns the length of the part of w that is penalised.
func (l *likelihood) norm(w []float64) (norm float64) {
	for row := range slices.Chunk(w, l.basis.size()) {
		norm = math.Hypot(norm, floats.Norm(row[1:], 2))
	}
	return norm
}
