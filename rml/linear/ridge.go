package linear

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/batch"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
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
// That is of √W·X, and the targets are √W·y.
func solveRidge(g *design, intercept bool, penalties []float64) (staged, error) {
	y, means := g.targets(intercept)
	for i, w := range g.weights {
		g.x.Row(i)[0] = 0 // the intercept is the mean target
		if w != 1 {
			floats.Scale(math.Sqrt(w), g.x.Row(i))
			floats.Scale(math.Sqrt(w), y.Row(i))
		}
	}
	svd, err := newSpectrum(g.x, y, floats.Min(penalties))
	if err != nil {
		return nil, err
	}

	l := identityLink
	if g.schema.Task() == rml.Classification {
		l = simplexLink
	}
	beta, freedom := svd.solve(penalties)
	if intercept {
		floats.AddConst(1, freedom)
	}
	models := make(staged, len(penalties))
	for step := range models {
		coefficients := simd.New(len(means), g.basis.size())
		for k, mean := range means {
			at := k*len(penalties) + step
			simd.Copy(coefficients.Rows(k, k+1), beta.Cols(at, at+1).T())
			coefficients.Row(k)[0] = mean
		}
		models[step] = g.model(coefficients, l, freedom[step])
	}
	return models, nil
}

// sizes returns the length of each term's column, but for the intercept.
func (g *design) sizes() (sizes []float64) {
	x := mat.NewDense(len(g.weights), g.basis.size(), g.x.Data())
	for j := 1; j < g.basis.size(); j++ {
		sizes = append(sizes, mat.Norm(x.ColView(j), 2))
	}
	return sizes
}

// checkScales refuses terms so unlike in size that the smaller would be lost as rounding.
func checkScales(sizes []float64) error {
	least, most := math.Inf(1), 0.0
	for _, size := range sizes {
		if size > 0 {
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
func (g *design) targets(centre bool) (y simd.Matrix, means []float64) {
	task, outputs := g.schema.Task(), g.schema.Outputs()
	values, means := make([]float64, len(g.weights)*outputs), make([]float64, outputs)
	for i, w := range g.weights {
		k, v := batch.Target(task, g.data.Label(i))
		values[i*outputs+k] = v
		if centre {
			means[k] += v * w / g.total
		}
	}
	for k, mean := range means {
		for at := k; at < len(values); at += outputs {
			values[at] -= mean
		}
	}
	return simd.View(len(g.weights), outputs, values), means
}
