package train

import (
	"slices"

	"github.com/rml-notebooks/robustml/rml/internal/batch"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
	"github.com/rml-notebooks/robustml/rml/loss"
)

// passRows is the most rows that go through a network together.
const passRows = batch.BlockRows

// A pass takes a few rows through a network and back. Each of its matrices has a row
// for each of them.
type pass struct {
	network
	// values[k] is the input of layer k, and slopes[k] the derivative of the loss by it.
	values, slopes []simd.Matrix
	// scores and gradient are what a loss reads and writes. They end with the network's
	// outputs. Two classes share one output, so the first has a score fixed at 0.
	scores, gradient simd.Matrix
	rows             int // in use
}

func newPass(n network, scores int) *pass {
	p := &pass{network: n, scores: simd.New(passRows, scores), gradient: simd.New(passRows, scores)}
	last := len(n.layers)
	for _, size := range n.sizes[:last] {
		p.values, p.slopes = append(p.values, simd.New(passRows, size)), append(p.slopes, simd.New(passRows, size))
	}
	fixed := scores - n.sizes[last]
	p.values, p.slopes = append(p.values, p.scores.Cols(fixed, scores)), append(p.slopes, p.gradient.Cols(fixed, scores))
	return p
}

func (p *pass) value(k int) simd.Matrix { return p.values[k].Rows(0, p.rows) }
func (p *pass) slope(k int) simd.Matrix { return p.slopes[k].Rows(0, p.rows) }

// eval returns the loss of row i for the target y, and sets the row's gradient.
func (p *pass) eval(objective loss.Objective, i int, y float64) float64 {
	return objective.Eval(p.gradient.Row(i), p.scores.Row(i), y)
}

// forward sets the scores of the encoded rows x.
func (p *pass) forward(x simd.Matrix) {
	p.values[0] = x
	p.rows, _ = x.Dims()
	for k, l := range p.layers {
		out := p.value(k + 1)
		l.apply(out, p.value(k))
		if k+1 < len(p.layers) {
			simd.Gate(out.Data(), out.Data()) // the rectifier, max(0, ·)
		}
	}
}

// backward adds the derivative by each parameter to sum. It follows forward, once a
// loss has set the gradient.
func (p *pass) backward(sum network) {
	for k, l := range slices.Backward(sum.layers) {
		slopes := p.slope(k + 1)
		simd.MulAdd(l.matrix(), slopes.T(), p.value(k))
		for i := range p.rows {
			simd.Axpy(1, slopes.Row(i), l.intercepts)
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
		simd.Gate(p.slope(k).Data(), p.value(k).Data())
	}
}
