package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/limit"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
	"github.com/rml-notebooks/robustml/rml/loss"
)

// A Norm measures the size of a perturbation.
type Norm int

// The norms.
const (
	LInf Norm = iota // the largest change to any feature
	L2               // the Euclidean length of the change
)

// A Skip names the rows that an adversary leaves alone, as §5.3 proposes.
type Skip int

// The choices. Rows are judged by their plain loss before any perturbation.
const (
	SkipNone Skip = iota
	SkipHard      // rows whose loss is above the threshold
	SkipEasy      // rows whose loss is not
)

// An Adversary moves a row, by no more than a radius, to raise its plain loss (Eq 47-48).
// It moves numbers and not categories. The zero value does nothing.
//
// For a linear model with two classes or a number as its label, it finds the worst
// point exactly. For other models it climbs the gradient, and keeps the worst point
// that it meets, so the true worst may be worse.
type Adversary struct {
	// Radius is ε. It is in standard deviations of the model's training features, or in
	// their own units if the learner was Unscaled.
	Radius float64
	// Norm is LInf by default.
	Norm Norm
	// Steps is 1 by default, which is the fast gradient method of Goodfellow et al.
	// (FGSM). More make it projected gradient descent (PGD), which starts at the row and
	// takes steps of 2.5·Radius/Steps.
	Steps int
	// Skip is SkipNone by default.
	Skip Skip
	// Threshold is η, the loss that divides easy rows from hard. The default is ln 2,
	// where the label has even odds.
	Threshold float64
}

// Predict returns what a model from this package predicts once each row of d has been
// perturbed against its label. Any rml.Metric can score the result.
func (a Adversary) Predict(ctx context.Context, model rml.Model, d *rml.Dataset) (*rml.Predictions, error) {
	m, ok := model.(*Model)
	if !ok {
		return nil, fmt.Errorf("train: an adversary needs the gradients of a *train.Model, and this is a %T; "+
			"fit a train.Learner", model)
	}
	if m.empty() {
		return nil, errEmpty
	}
	if err := a.check(); err != nil {
		return nil, err
	}
	attack, err := a.start(m.coding, passRows)
	if err != nil {
		return nil, err
	}
	if _, err := d.Training(); err != nil {
		return nil, err
	}
	s := d.Schema()
	labels := d.Labels()
	if s.Task() != m.coding.Schema.Task() {
		return nil, fmt.Errorf("train: the model does %v but the labels are for %v; read the rows with model.Schema().Read",
			m.coding.Schema.Task(), s.Task())
	}
	for i, label := range labels {
		if m.coding.classes() {
			label = float64(slices.Index(m.coding.Schema.Classes, s.Classes[int(label)]))
		}
		labels[i], ok = m.coding.target(label)
		if !ok || m.coding.constant() {
			labels[i] = math.NaN() // no move could change this row's loss
		}
	}
	return m.predict(ctx, d, func(p *pass, x simd.Matrix) {
		p.forward(x)
		attack.perturb(p, labels[:p.rows])
		labels = labels[p.rows:]
	})
}

// Accuracy returns the accuracy of [Adversary.Predict].
func (a Adversary) Accuracy(ctx context.Context, model rml.Model, d *rml.Dataset) (float64, error) {
	p, err := a.Predict(ctx, model, d)
	if err != nil {
		return 0, err
	}
	return rml.Accuracy(p, d)
}

func (a Adversary) check() error {
	switch {
	case !(a.Radius >= 0) || a.Radius > limit.Magnitude:
		return fmt.Errorf("train: the adversary's Radius is %g; use a number from 0 to %g", a.Radius, limit.Magnitude)
	case a.Norm != LInf && a.Norm != L2:
		return fmt.Errorf("train: there is no norm %d; use train.LInf or train.L2", a.Norm)
	case a.Steps < 0 || a.Steps > 1000:
		return fmt.Errorf("train: the adversary's Steps is %d; use from 1 to 1000", a.Steps)
	case a.Skip < SkipNone || a.Skip > SkipEasy:
		return fmt.Errorf("train: there is no skip %d; use train.SkipHard or train.SkipEasy", a.Skip)
	case !(a.Threshold >= 0):
		return fmt.Errorf("train: the adversary's Threshold is %g; use a positive loss", a.Threshold)
	case a.Threshold != 0 && a.Skip == SkipNone:
		return errors.New("train: the adversary has a Threshold but skips no rows; set Skip too")
	}
	return nil
}

// An attack is an adversary at work on one goroutine. Nil is no adversary.
type attack struct {
	Adversary
	plain loss.Objective
	// free is 1 at each place of an encoded row that may move, and otherwise 0.
	free []float64
	// These have a row for each row of a pass.
	shift, point, worst []float64
	most                []float64 // the harm at the worst point
	moving              []int     // the rows that are not left alone
}

func (a Adversary) start(c coding, capacity int) (*attack, error) {
	if a.Radius == 0 {
		return nil, nil
	}
	var free []float64
	for j, f := range c.Schema.Features {
		if f.Categorical() || c.Encoder[j].Scale == 0 {
			free = append(free, make([]float64, max(1, len(f.Levels)))...)
		} else {
			free = append(free, 1)
		}
	}
	if !slices.ContainsFunc(c.Schema.Features, func(f rml.Feature) bool { return !f.Categorical() }) {
		return nil, errors.New("train: an adversary moves numbers, and every feature is a category; leave it out")
	}
	a.Steps, a.Threshold = cmp.Or(a.Steps, 1), cmp.Or(a.Threshold, math.Ln2)
	cells := capacity * len(free)
	return &attack{
		Adversary: a, plain: plainLoss(c.classes()), free: free,
		shift: make([]float64, cells), point: make([]float64, cells), worst: make([]float64, cells),
		most: make([]float64, capacity),
	}, nil
}

// perturb follows p.forward, and moves the pass to the worst point found near each of
// its rows, for the row's target. A row whose target is NaN stays where it is.
func (a *attack) perturb(p *pass, targets []float64) {
	if a == nil {
		return
	}
	a.moving = a.moving[:0]
	for i, y := range targets {
		if !math.IsNaN(y) && !a.skips(p, i, y) {
			a.moving = append(a.moving, i)
			a.most[i] = harm(p, i, y)
		}
	}
	steps := a.Steps
	if len(p.layers) == 1 && p.width() == 1 {
		steps = 1 // the gradient points the same way everywhere, so one full step is exact
	}
	stride := a.Radius * min(1, 2.5/float64(steps))
	x := p.value(0).Data()
	width := len(a.free)
	shift, point, worst := a.shift[:len(x)], a.point[:len(x)], a.worst[:len(x)]
	clear(shift)
	copy(worst, x)
	for range steps {
		gradient := p.inputGradient().Data()
		for _, i := range a.moving {
			a.climb(row(shift, width, i), row(gradient, width, i), stride)
		}
		floats.AddTo(point, x, shift)
		p.forward(simd.View(p.rows, width, point))
		for _, i := range a.moving {
			h := harm(p, i, targets[i])
			if h >= a.most[i] {
				a.most[i] = h
				copy(row(worst, width, i), row(point, width, i))
			}
		}
	}
	p.forward(simd.View(p.rows, width, worst))
}

// skips reports whether row i of the pass is of the kind that is left alone.
func (a *attack) skips(p *pass, i int, y float64) bool {
	return a.Skip != SkipNone && (p.eval(a.plain, i, y) > a.Threshold) == (a.Skip == SkipHard)
}

// harm returns a quantity that rises and falls with the plain loss of row i, and sets
// its gradient. Unlike that of the loss, this does not vanish where the model is sure.
func harm(p *pass, i int, y float64) float64 {
	if p.twoClasses {
		p.gradient[i] = 1 - 2*y
		return p.gradient[i] * p.outputs[i]
	}
	scores := p.scores(i)
	gradient := row(p.gradient, p.width(), i)
	if len(scores) == 1 {
		r := scores[0] - y
		gradient[0] = math.Copysign(1, r)
		return math.Abs(r)
	}
	odds := loss.LogOdds(gradient, scores, int(y))
	floats.Scale(-1, gradient)
	return -odds
}

// climb moves a shift a stride uphill, and then back inside the radius.
func (a *attack) climb(shift, gradient []float64, stride float64) {
	if a.Norm == LInf {
		free, radius := a.free, a.Radius
		for j, g := range gradient {
			if g == 0 {
				continue
			}
			s := shift[j] + free[j]*math.Copysign(stride, g)
			if math.Abs(s) > radius {
				s = math.Copysign(radius, s)
			}
			shift[j] = s
		}
		return
	}
	floats.Mul(gradient, a.free)
	steepness := math.Sqrt(floats.Dot(gradient, gradient))
	if steepness > 0 {
		floats.AddScaled(shift, stride/steepness, gradient)
	}
	length := math.Sqrt(floats.Dot(shift, shift))
	if length > a.Radius {
		floats.Scale(a.Radius/length, shift)
	}
}
