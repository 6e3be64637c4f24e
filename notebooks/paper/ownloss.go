package paper

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"github.com/rml-notebooks/robustml/rml"
)

// OwnLoss fits P(second class) = σ(w·x) under a loss that is written in a cell. It
// is for the book's generators: two classes, and features that are numbers of like
// scale, centred on zero, with none missing.
type OwnLoss struct {
	// Loss is a smooth function of the probability given to a row's label.
	Loss func(p float64) float64
	// Penalty multiplies ½‖w‖², which is added to the sum of the losses.
	Penalty float64
}

// Fit descends from w = 0 to a local minimum. The model's complexity is ‖w‖.
func (l OwnLoss) Fit(ctx context.Context, d *rml.Dataset) (rml.Model, error) {
	d, err := d.Training()
	if err != nil {
		return nil, err
	}
	s := d.Schema()
	plain := len(s.Classes) == 2 && !floats.HasNaN(d.Matrix().RawMatrix().Data)
	for _, f := range s.Features {
		plain = plain && !f.Categorical()
	}
	if !plain || l.Loss == nil || !(l.Penalty > 0) {
		return nil, errors.New("paper: OwnLoss needs a Loss, a positive Penalty, two classes, and numeric features with none missing")
	}

	problem := optimize.Problem{
		Func:   func(w []float64) float64 { return l.objective(make([]float64, len(w)), w, d) },
		Grad:   func(gradient, w []float64) { l.objective(gradient, w, d) },
		Status: func() (optimize.Status, error) { return optimize.NotTerminated, ctx.Err() },
	}
	result, err := optimize.Minimize(problem, make([]float64, len(s.Features)), &optimize.Settings{GradientThreshold: 1e-6}, nil)
	// A line search may give up at the minimum itself, so the gradient is the judge.
	if result == nil || result.Gradient == nil || !(floats.Norm(result.Gradient, 2) < 1e-3) {
		return nil, cmp.Or(ctx.Err(), errors.Join(fmt.Errorf("paper: found no minimum at penalty %g; use a smooth loss or a larger penalty", l.Penalty), err))
	}
	w := result.X
	return measured{rml.NewModel(s, func(out, x []float64) {
		out[1] = sigmoid(floats.Dot(w, x))
		out[0] = 1 - out[1]
	}), floats.Norm(w, 2)}, nil
}

// objective returns the penalised loss at w, and sets its gradient.
func (l OwnLoss) objective(gradient, w []float64, d *rml.Dataset) float64 {
	// The margin is bounded so that the loss never sees a probability of 0 or 1.
	loss := func(margin float64) float64 { return l.Loss(sigmoid(min(max(margin, -300), 30))) }
	sum := l.Penalty * floats.Dot(w, w) / 2
	floats.ScaleTo(gradient, l.Penalty, w)
	for i := range d.Len() {
		sign := 2*d.Label(i) - 1
		margin := sign * floats.Dot(w, d.Row(i))
		sum += d.Weight(i) * loss(margin)
		floats.AddScaled(gradient, d.Weight(i)*sign*fd.Derivative(loss, margin, &fd.Settings{Formula: fd.Central}), d.Row(i))
	}
	return sum
}

func sigmoid(z float64) float64 { return 1 / (1 + math.Exp(-z)) }

type measured struct {
	rml.Model
	norm float64
}

func (m measured) Complexity() float64 { return m.norm }
