package gbdt

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml/internal/simd"
	"github.com/rml-notebooks/robustml/rml/loss"
)

var errNotFinite = errors.New("the loss or its slope is not finite; check its formula, or lower Rate")

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

const (
	// nudge is the step of the difference that measures a loss's curvature. It is wide enough
	// to bear a slope that is itself a difference.
	nudge = 1e-3
	// leastMiss stands for a smaller 1 − p, which has no digits left, when a slope is divided by it.
	leastMiss = 1e-15
	// leastResidual does so for a residual. Under absolute error, a row that is fitted exactly
	// would otherwise pin its leaf.
	leastResidual = 0.01
)

// derivatives has those of the loss, for one copy of each row.
type derivatives struct {
	*scored
	team                *team
	gradients, hessians [][]float64 // by score and row
	// sizes has, by score and block of rows, the weighted sums of |gradient| and of hessian.
	sizes [][]size
}

type size struct{ gradient, hessian float64 }

func newDerivatives(s *scored, t *team) *derivatives {
	d := &derivatives{scored: s, team: t}
	for _, scores := range s.scores {
		d.gradients = append(d.gradients, make([]float64, len(scores)))
		d.hessians = append(d.hessians, make([]float64, len(scores)))
		d.sizes = append(d.sizes, make([]size, blocks(len(scores))))
	}
	return d
}

// A lossOf gives the loss of each row.
type lossOf func(row int) loss.Objective

// compute finds them at the present scores, times the weights omega. A nil loss is the plain one,
// and nil weights are all 1.
func (d *derivatives) compute(o lossOf, omega []float64) {
	d.team.eachBlock(len(d.targets), func(from, to int) {
		plain := o == nil
		switch {
		case plain && d.classes == 0:
			d.leastSquares(from, to)
		case plain && d.classes == 2:
			d.logistic(from, to)
		case plain:
			d.softmax(from, to)
		case d.classes == 0:
			d.ofResiduals(o, from, to)
		default:
			d.ofClasses(o, from, to)
		}
		for k := range d.scores {
			g, h := d.gradients[k][from:to], d.hessians[k][from:to]
			if omega != nil {
				floats.Mul(g, omega[from:to])
				floats.Mul(h, omega[from:to])
			}
			d.sizes[k][from/blockRows] = d.size(g, h, d.weights[from:to])
		}
	})
}

func (d *derivatives) size(g, h, weights []float64) size {
	if d.uniform {
		return size{floats.Norm(g, 1), floats.Sum(h)}
	}
	s := size{hessian: simd.Dot(weights, h)}
	for i, w := range weights {
		s.gradient += w * math.Abs(g[i])
	}
	return s
}

func (d *derivatives) leastSquares(from, to int) {
	floats.SubTo(d.gradients[0][from:to], d.scores[0][from:to], d.targets[from:to])
	for i := from; i < to; i++ {
		d.hessians[0][i] = 1
	}
}

// logistic is cross-entropy for two classes.
func (d *derivatives) logistic(from, to int) {
	g, h := d.gradients[0][from:to], d.hessians[0][from:to]
	simd.Exp(g, -1, d.scores[0][from:to])
	targets := d.targets[from:to]
	for i, odds := range g {
		p := 1 / (1 + odds)
		g[i] = p - targets[i]
		h[i] = p * (1 - p)
	}
}

// softmax is cross-entropy for more.
func (d *derivatives) softmax(from, to int) {
	var room [2][blockRows]float64
	top, total := room[0][:to-from], room[1][:to-from]
	copy(top, d.scores[0][from:])
	for _, scores := range d.scores[1:] {
		for i, s := range scores[from:to] {
			top[i] = max(top[i], s)
		}
	}
	for k, scores := range d.scores {
		g := floats.SubTo(d.gradients[k][from:to], scores[from:to], top)
		simd.Exp(g, 1, g)
		floats.Add(total, g)
	}
	overlap := d.overlap()
	for k := range d.scores {
		g, h := d.gradients[k][from:to], d.hessians[k][from:to]
		for i, y := range d.targets[from:to] {
			p := g[i] / total[i]
			g[i] = p - float64(bit(int(y) == k))
			h[i] = overlap * p * (1 - p)
		}
	}
}

// overlap is Friedman's (2001) K/(K − 1). With a tree for each of K classes, raising one score
// and lowering the others do the same work, and the steps would be too long by this factor.
func (d *derivatives) overlap() float64 { return float64(len(d.scores)) / float64(d.classes-1) }

// ofResiduals is any loss for a number.
func (d *derivatives) ofResiduals(o lossOf, from, to int) {
	score, gradient := make([]float64, 1), make([]float64, 1)
	slope := func(row int, s float64) float64 {
		score[0] = s
		o(row).Eval(gradient, score, d.targets[row])
		return gradient[0]
	}
	for i := from; i < to; i++ {
		s, y := d.scores[0][i], d.targets[i]
		g := slope(i, s)
		// The difference is taken away from the label, and so does not cross a kink there.
		step := math.Copysign(nudge*max(1, math.Abs(s-y)), s-y)
		d.gradients[0][i] = g
		weight := math.Abs(g) / max(math.Abs(s-y), leastResidual)
		d.hessians[0][i] = max(weight, math.Abs((slope(i, s+step)-g)/step))
	}
}

// ofClasses is any loss for classes. Its own curvature is read from how each slope changes
// with the greatest score, which takes one more evaluation however many classes there are.
func (d *derivatives) ofClasses(o lossOf, from, to int) {
	scores, p := make([]float64, d.classes), make([]float64, d.classes)
	gradient, nudged := make([]float64, d.classes), make([]float64, d.classes)
	overlap, unscored := d.overlap(), d.classes-len(d.scores)
	for i := from; i < to; i++ {
		d.row(scores, i)
		copy(p, scores)
		simd.Softmax(p)
		y, top := d.targets[i], floats.MaxIdx(scores)
		o(i).Eval(gradient, scores, y)
		scores[top] += nudge
		o(i).Eval(nudged, scores, y)
		weight := floats.Norm(gradient, 1) / (2 * max(1-p[int(y)], leastMiss)) // 1 under cross-entropy
		for k := range d.scores {
			class := k + unscored
			curvature := math.Abs(nudged[class]-gradient[class]) / nudge
			d.gradients[k][i] = gradient[class]
			d.hessians[k][i] = overlap * max(weight*p[class]*max(1-p[class], leastMiss), curvature)
		}
	}
}
