package linear

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/batch"
)

// Ridge minimises Σ wᵢ‖yᵢ − f(xᵢ)‖² + Penalty·‖β‖². The zero value is ordinary
// least squares; where that has many solutions, it takes the one of least norm.
//
// Classes are fitted as one-hot targets, and the fitted values are projected onto
// the nearest probabilities.
type Ridge struct {
	// Penalty is scikit-learn's alpha.
	Penalty float64
	// Degree is the degree of the polynomial. The default is 1.
	Degree int
	// Unscaled leaves numbers in their own units.
	Unscaled bool
	// NoIntercept fixes the intercept at zero.
	NoIntercept bool
}

func (r Ridge) shape() shape { return shape{cmp.Or(r.Degree, 1), r.Unscaled, r.NoIntercept} }

// Fit returns a [*Model].
func (r Ridge) Fit(ctx context.Context, d *rml.Dataset) (rml.Model, error) {
	return step{ridge, r.shape(), r.Penalty}.Fit(ctx, d)
}

// Penalties returns the ladder that is r with each of the penalties. It runs from
// the largest, which is the simplest model. One factorisation serves every step.
func (r Ridge) Penalties(penalties ...float64) rml.Ladder {
	return newPath(ridge, r.shape(), penalties)
}

// Degrees returns the ladder that is r with each degree from first to last. Here
// degree 0 is a constant.
func (r Ridge) Degrees(first, last int) rml.Ladder {
	return degrees(step{ridge, r.shape(), r.Penalty}, first, last)
}

// solveRidge solves for every penalty λ with one singular value decomposition.
// If √W·X = U·S·Vᵀ, then β = V·diag(s/(s² + λ))·Uᵀ·√W·y. Not forming XᵀX keeps
// polynomials of high degree accurate.
func solveRidge(g *design, intercept bool, penalties []float64) (rml.Models, error) {
	y, means := g.targets(intercept)
	for i, w := range g.weights {
		g.x.Set(i, 0, 0) // the intercept is the mean target
		floats.Scale(math.Sqrt(w), g.x.RawRowView(i))
		floats.Scale(math.Sqrt(w), y.RawRowView(i))
	}
	var svd mat.SVD
	if !svd.Factorize(g.x, mat.SVDThin) {
		return nil, errors.New("linear: the terms could not be factorised; lower the degree or let the features be scaled")
	}
	var u, v, projected mat.Dense
	svd.UTo(&u)
	svd.VTo(&v)
	projected.Mul(y.T(), &u)
	singular := svd.Values(nil)

	l := identityLink
	if g.schema.Task() == rml.Classification {
		l = simplexLink
	}
	models := make(rml.Models, len(penalties))
	for step, penalty := range penalties {
		gains, freedom := make([]float64, len(singular)), 0.0
		if intercept {
			freedom++
		}
		for j, s := range singular {
			if s > 1e-12*singular[0] { // anything less is rounding
				gains[j] = 1 / (s + penalty/s)
				freedom += s * gains[j]
			}
		}
		var shrunk, coefficients mat.Dense
		shrunk.Apply(func(_, j int, p float64) float64 { return p * gains[j] }, &projected)
		coefficients.Mul(&shrunk, v.T())
		coefficients.SetCol(0, means)
		models[step] = g.model(&coefficients, l, freedom)
	}
	return models, nil
}

// checkScales refuses terms so unlike in size that the smaller would be lost as rounding.
func (g *design) checkScales() error {
	least, most := math.Inf(1), 0.0
	for j := 1; j < g.basis.size(); j++ {
		if size := mat.Norm(g.x.ColView(j), 2); size > 0 {
			least, most = min(least, size), max(most, size)
		}
	}
	if most > 1e10*least {
		return fmt.Errorf("linear: one term varies %.0e times as much as another; let the features be scaled", most/least)
	}
	return nil
}

// targets returns a row of outputs for each label, less the means that it also
// returns. Those are zero unless centre is set.
func (g *design) targets(centre bool) (y *mat.Dense, means []float64) {
	y, means = mat.NewDense(g.data.Len(), g.schema.Outputs(), nil), make([]float64, g.schema.Outputs())
	for i, w := range g.weights {
		k, v := batch.Target(g.schema.Task(), g.data.Label(i))
		y.Set(i, k, v)
		if centre {
			means[k] += v * w / g.total
		}
	}
	for i := range g.weights {
		floats.Sub(y.RawRowView(i), means)
	}
	return y, means
}
