package train

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml/internal/ints"
)

// A network is a chain of affine layers with a rectifier between each two. A linear
// model is a network of one layer. A gradient has the same shape, so it is one too.
type network struct {
	sizes      []int     // of the input, each hidden layer and the output
	parameters []float64 // layer after layer
	layers     []layer   // views of the parameters
}

type layer struct {
	weights    []float64 // a row for each output
	intercepts []float64
}

// unit returns the weights into output j.
func (l layer) unit(j int) []float64 {
	inputs := len(l.weights) / len(l.intercepts)
	return l.weights[j*inputs : (j+1)*inputs]
}

// countParameters returns the size of a network, or some size past MaxParameters.
func countParameters(sizes []int) int {
	count := 0
	for k := 1; k < len(sizes) && count <= MaxParameters; k++ {
		count += (sizes[k-1] + 1) * sizes[k]
	}
	return count
}

// newNetwork takes over the parameters. Nil means zeros.
func newNetwork(sizes []int, parameters []float64) network {
	if parameters == nil {
		parameters = make([]float64, countParameters(sizes))
	}
	n := network{sizes: sizes, parameters: parameters}
	for k, outputs := range sizes[1:] {
		weights := sizes[k] * outputs
		n.layers = append(n.layers, layer{parameters[:weights], parameters[weights : weights+outputs]})
		parameters = parameters[weights+outputs:]
	}
	return n
}

// randomise draws the hidden layers as Glorot and Bengio (2010) do. The last layer
// stays at zero, so that every run starts from even odds and no row starts out hard.
// So do the weights of inputs that are not live, which must not disturb the draws.
func (n network) randomise(rng *rand.Rand, live []int) {
	for _, l := range n.layers[:len(n.layers)-1] {
		bound := math.Sqrt(6 / float64(len(live)+len(l.intercepts)))
		for j := range l.intercepts {
			l.intercepts[j] = bound * (2*rng.Float64() - 1)
			for _, i := range live {
				l.unit(j)[i] = bound * (2*rng.Float64() - 1)
			}
		}
		live = ints.UpTo(len(l.intercepts))
	}
}

// norm returns ‖W‖, which leaves out the intercepts.
func (n network) norm() float64 {
	var norm float64
	for _, l := range n.layers {
		norm = math.Hypot(norm, floats.Norm(l.weights, 2))
	}
	return norm
}

// A pass takes one row at a time through a network and back.
type pass struct {
	network
	// values[k] is the input of layer k, and slopes[k] the derivative of the loss by it.
	values, slopes [][]float64
	// scores and gradient are what a loss reads and writes. They end with the network's
	// outputs. Two classes share one output, so the first has a score fixed at 0.
	scores, gradient []float64
}

func newPass(n network, scores int) *pass {
	p := &pass{network: n, scores: make([]float64, scores), gradient: make([]float64, scores)}
	last := len(n.layers)
	for _, size := range n.sizes[:last] {
		p.values, p.slopes = append(p.values, make([]float64, size)), append(p.slopes, make([]float64, size))
	}
	fixed := scores - n.sizes[last]
	p.values, p.slopes = append(p.values, p.scores[fixed:]), append(p.slopes, p.gradient[fixed:])
	return p
}

// forward sets the scores of the encoded row x.
func (p *pass) forward(x []float64) {
	p.values[0] = x
	for k, l := range p.layers {
		in, out, weights := p.values[k], p.values[k+1], l.weights
		for j, intercept := range l.intercepts {
			out[j] = intercept + floats.Dot(weights[:len(in)], in)
			weights = weights[len(in):]
		}
		if k+1 < len(p.layers) {
			for j, v := range out {
				out[j] = max(v, 0)
			}
		}
	}
}

// backward adds scale times the derivative by each parameter to sum. It follows
// forward, once a loss has set the gradient.
func (p *pass) backward(sum network, scale float64) {
	for k, l := range slices.Backward(sum.layers) {
		in := p.values[k]
		for j, slope := range p.slopes[k+1] {
			if slope != 0 {
				floats.AddScaled(l.weights[j*len(in):(j+1)*len(in)], scale*slope, in)
				l.intercepts[j] += scale * slope
			}
		}
		if k > 0 {
			p.descend(k)
		}
	}
}

// inputGradient returns the derivative by the encoded row, in the place of backward.
func (p *pass) inputGradient() []float64 {
	for k := range slices.Backward(p.layers) {
		p.descend(k)
	}
	return p.slopes[0]
}

// descend carries the slopes from the output of layer k to its input.
func (p *pass) descend(k int) {
	below := p.slopes[k]
	clear(below)
	for j, slope := range p.slopes[k+1] {
		if slope != 0 {
			floats.AddScaled(below, slope, p.layers[k].unit(j))
		}
	}
	if k > 0 {
		for i, v := range p.values[k] {
			if v == 0 {
				below[i] = 0
			}
		}
	}
}
