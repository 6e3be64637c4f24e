package train

import (
	"math"
	"slices"

	"github.com/rml-notebooks/robustml/rml/internal/batch"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
	"github.com/rml-notebooks/robustml/rml/loss"
)

// passRows is how many rows go through a network together, unless it takes a whole table.
const passRows = batch.BlockRows

// A pass takes a few rows through a network and back. Each of its matrices has a row
// for each of them.
type pass struct {
	network
	// values[k] is the input of layer k, and slopes[k] the derivative of the loss by it.
	values, slopes []simd.Matrix
	// outputs and gradient are the numbers in the last of each.
	outputs, gradient []float64
	// Two classes share one output, which is the score of the second. That of the first
	// is fixed at 0. A loss sees both, in pair, and writes to pairGradient.
	twoClasses         bool
	pair, pairGradient [2]float64

	ones           []float64 // the input of an intercept, for each row
	rows, capacity int       // in use, and at most
}

func newPass(n network, scores, capacity int) *pass {
	p := &pass{network: n, twoClasses: scores == 2, ones: slices.Repeat([]float64{1}, capacity), capacity: capacity}
	for _, size := range n.sizes {
		p.values = append(p.values, simd.New(capacity, size))
		p.slopes = append(p.slopes, simd.New(capacity, size))
	}
	last := len(n.layers)
	p.outputs, p.gradient = p.values[last].Data(), p.slopes[last].Data()
	return p
}

func (p *pass) value(k int) simd.Matrix { return p.values[k].Rows(0, p.rows) }
func (p *pass) slope(k int) simd.Matrix { return p.slopes[k].Rows(0, p.rows) }

// width returns the number of outputs for each row.
func (p *pass) width() int { return p.sizes[len(p.layers)] }

// scores returns those of row i, which hold until the next call.
func (p *pass) scores(i int) []float64 {
	if p.twoClasses {
		p.pair[1] = p.outputs[i]
		return p.pair[:]
	}
	return row(p.outputs, p.width(), i)
}

// row returns row i of a table of this width. In a loop over short rows, it costs much
// less than [simd.Matrix.Row].
func row(table []float64, width, i int) []float64 { return table[i*width:][:width:width] }

// eval returns the loss of row i for the target y, and sets the row's gradient.
func (p *pass) eval(objective loss.Objective, i int, y float64) float64 {
	if !p.twoClasses {
		return objective.Eval(row(p.gradient, p.width(), i), p.scores(i), y)
	}
	value := objective.Eval(p.pairGradient[:], p.scores(i), y)
	p.gradient[i] = p.pairGradient[1]
	return value
}

// evalAll is eval for every row.
func (p *pass) evalAll(losses []float64, objective loss.Objective, targets []float64) {
	if _, plain := objective.(loss.CrossEntropy); plain && p.twoClasses {
		logistic(losses, p.gradient[:p.rows], p.outputs[:p.rows], targets)
		return
	}
	for i, y := range targets {
		losses[i] = p.eval(objective, i, y)
	}
}

// logistic is [loss.CrossEntropy] for many rows of two classes. It takes their
// exponentials together, and has no branch on a row's label or score, which the
// processor could not predict.
func logistic(losses, slopes, outputs, targets []float64) {
	// With a for the log odds against the label, the loss is max(a, 0) + ln(1 + e), where
	// e = exp(−|a|). Its slope by a is exp(min(a, 0))/(1 + e).
	for i, z := range outputs {
		against := (1 - 2*targets[i]) * z
		losses[i] = math.Abs(against)
		slopes[i] = min(against, 0)
	}
	simd.Exp(losses, -1, losses)
	simd.Exp(slopes, 1, slopes)
	for i, z := range outputs {
		sign, e := 1-2*targets[i], losses[i]
		sum := 1 + e
		lost := e - (sum - 1) // to rounding; with it, math.Log does the work of the slower Log1p
		losses[i] = max(sign*z, 0) + math.Log(sum) + lost/sum
		slopes[i] *= sign / sum
	}
}

// weigh scales each row's gradient, and returns the sum of the scaled losses. A row whose
// scale is zero counts for nothing, even if its loss is not finite.
func (p *pass) weigh(losses, scales []float64) (sum float64) {
	width := p.width()
	for i, scale := range scales {
		gradient := row(p.gradient, width, i)
		if scale == 0 {
			clear(gradient)
			continue
		}
		sum += scale * losses[i]
		for k := range gradient {
			gradient[k] *= scale
		}
	}
	return sum
}

// forward sets the outputs of the encoded rows x.
func (p *pass) forward(x simd.Matrix) {
	p.values[0] = x
	p.rows, _ = x.Dims()
	for k, l := range p.layers {
		out := p.value(k + 1)
		l.apply(out, p.value(k), p.ones[:p.rows])
		if k+1 < len(p.layers) {
			simd.ReLUMask(out.Data(), out.Data()) // the rectifier, max(0, ·)
		}
	}
}

// backward adds the derivative by each parameter to sum. It follows forward, once a
// loss has set the gradient.
func (p *pass) backward(sum network) {
	for k, l := range slices.Backward(sum.layers) {
		slopes := p.slope(k + 1)
		simd.MulAdd(l.matrix(), slopes.T(), p.value(k))
		ones := p.ones[:p.rows]
		if len(l.intercepts) == 1 {
			l.intercepts[0] += simd.Dot(ones, slopes.Data())
		} else {
			simd.MulAdd(asRow(l.intercepts), asRow(ones), slopes)
		}
		if k > 0 {
			p.descend(k)
		}
	}
}

// inputGradient returns the derivative by the encoded rows, in the place of backward.
func (p *pass) inputGradient() simd.Matrix {
	for k := range slices.Backward(p.layers) {
		p.descend(k)
	}
	return p.slope(0)
}

// descend carries the slopes from the output of layer k to its input.
func (p *pass) descend(k int) {
	simd.Mul(p.slope(k), p.slope(k+1), p.layers[k].matrix())
	if k > 0 {
		simd.ReLUMask(p.slope(k).Data(), p.value(k).Data())
	}
}
