package linear

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/batch"
	"github.com/rml-notebooks/robustml/rml/internal/encode"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// FitInfluence is Fit that also gives package biasvar the exact effect of each row's weight.
//
// The fit θ makes the gradient of Σ wᵢℓᵢ + λR zero. Differentiating that condition gives
//
//	∂R/∂wᵢ = ∂ℓᵢ/∂λ = −vᵀ∇ℓᵢ, where v = H⁻¹∇R
//
// and H is the Hessian. So one solve serves every row.
func (p path) FitInfluence(ctx context.Context, d *rml.Dataset, step int) (rml.Staged, []float64, []float64, error) {
	g, models, err := p.fit(ctx, d)
	if err != nil {
		return nil, nil, nil, err
	}
	o, err := p.optimum(g, models[step], d)
	if err != nil {
		return nil, nil, nil, err
	}
	v, err := o.solve(ctx, p.penalties[step])
	if err != nil {
		return nil, nil, nil, err
	}
	lossSlopes, effects := o.differentiate(v)
	if p.method == ridge { // whose loss and R have no factor of a half
		floats.Scale(2, lossSlopes)
		floats.Scale(2, effects)
	}
	return models, lossSlopes, effects, nil
}

// An optimum is a fitted model as its rows see it. Its R is ½‖β‖², and its loss is log
// loss or half the squared error.
type optimum struct {
	path
	data    *rml.Dataset // with its rows of weight zero
	basis   basis
	centres []float64   // of the terms
	free    []int       // the outputs that have coefficients to fit
	x       simd.Matrix // by row and term
	beta    simd.Matrix // by free output and term
	// fitted has the probabilities, or ridge's values before any projection. It is by
	// row and output.
	fitted simd.Matrix
}

func (p path) optimum(g *design, m *Model, d *rml.Dataset) (*optimum, error) {
	terms, outputs := g.basis.size(), g.schema.Outputs()
	if err := encode.CheckSize(d.Len(), terms+outputs); err != nil {
		return nil, fmt.Errorf("linear: %w", err)
	}
	o := &optimum{path: p, data: d, basis: g.basis, centres: g.centres, free: ints.UpTo(outputs)}
	if p.method == logistic {
		o.free, _ = g.classes(!p.shape.noIntercept)
	}
	o.beta = simd.New(len(o.free), terms)
	for f, k := range o.free {
		copy(o.beta.Row(f), m.coefficients.Row(k))
	}

	o.x = g.x // The fit is done with it.
	if d.Len() > g.data.Len() {
		o.x = simd.New(d.Len(), terms)
	}
	for i := range d.Len() {
		o.basis.expand(o.x.Row(i), d.Row(i))
	}
	o.fitted = simd.New(d.Len(), outputs)
	simd.Mul(o.fitted, o.x, m.coefficients.T())
	if p.method == logistic {
		softmaxLink.apply(o.fitted)
	}
	return o, nil
}

// differentiate gives each row's derivatives, from v = H⁻¹∇R.
func (o *optimum) differentiate(v simd.Matrix) (lossSlopes, effects []float64) {
	n := o.data.Len()
	task := o.data.Schema().Task()
	lossSlopes, effects = make([]float64, n), make([]float64, n)
	sensitivity := o.basis.encoder.Sensitivity(!o.shape.unscaled)
	u, curved := make([]float64, len(o.free)), make([]float64, len(o.free))
	gradient := make([]float64, o.basis.size())
	for i := range n {
		x := o.x.Row(i)
		fitted := o.fitted.Row(i)
		weight := o.data.Weight(i)
		label, target := batch.Target(task, o.data.Label(i))
		for f := range u {
			u[f] = simd.Dot(v.Row(f), x)
		}
		o.curve(curved, fitted, u)
		clear(gradient) // of R, in this row's terms
		for f, k := range o.free {
			residual := fitted[k] // the derivative of the row's loss in this score
			if k == label {
				residual -= target
			}
			lossSlopes[i] -= residual * u[f]
			simd.Axpy(-weight*residual, v.Row(f), gradient)
			simd.Axpy(-weight*curved[f], o.beta.Row(f), gradient)
		}
		if weight > 0 {
			o.basis.backpropagate(gradient, x)
			sensitivity.Add(weight, o.data.Row(i), x[1:], gradient[1:])
		} else if o.method == logistic && fitted[label] == 0 {
			lossSlopes[i] = math.NaN()
		}
	}
	for i, slope := range lossSlopes {
		effects[i] = slope + sensitivity.Of(o.data.Row(i), o.x.Row(i)[1:])
	}
	return lossSlopes, effects
}

// curve sets dst to A·u, where A is the Hessian of a row's loss in its free scores.
func (o *optimum) curve(dst, fitted, u []float64) {
	if o.method == ridge {
		copy(dst, u)
		return
	}
	mean := 0.0
	for g, k := range o.free {
		mean += fitted[k] * u[g]
	}
	for f, k := range o.free {
		dst[f] = fitted[k] * (u[f] - mean)
	}
}

// backpropagate turns a gradient in the terms into one in the terms of degree 1, which are
// the encoded row. It undoes [basis.expand] by the chain rule.
func (b *basis) backpropagate(gradient, terms []float64) {
	for i, p := range slices.Backward(b.products[b.width:]) {
		slope := gradient[1+b.width+i]
		gradient[p.term] += slope * terms[1+p.place]
		gradient[1+p.place] += slope * terms[p.term]
	}
}
