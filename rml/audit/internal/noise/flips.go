// Package noise finds the wrong labels that best explain what the models said.
package noise

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/rml/internal/ints"
)

// Flips explains class labels in two steps. A row's true class z is drawn from a blend
// q(z) of the opinions, and is then recorded as y with a chance T(z→y) that does not
// depend on the features. So the chance of z, once y is known, is in proportion to
// q(z)·T(z→y). Where classes overlap, q is split and a surprising label needs no flip
// to explain it. That is how an ambiguous row is told from a wrong one.
type Flips struct {
	Prior     *mat.Dense // q, for every row
	Posterior *mat.Dense // the chance of each true class, for every labelled row
	Shares    []float64  // each opinion's share in the blend
	// Gain is how much likelier the opinions make the labels than the sizes of the classes
	// alone do, as a logarithm.
	Gain float64
}

// A Belief is what is expected of the rate of errors before any label is seen. Where
// classes overlap the labels say little about that rate, and it would drift to zero.
type Belief struct {
	errors, rows float64 // imaginary ones
	start        float64 // where the search for the rate starts
}

// The beliefs.
var (
	Often  = Belief{3, 15, 0.2}    // of classes: whoever audits them expects some to be wrong
	Seldom = Belief{0.1, 50, 0.02} // of numbers
)

func (b Belief) rate(errors, rows float64) float64 { return (errors + b.errors) / (rows + b.rows) }

// rounds is the number of rounds of expectation and maximisation.
const rounds = 30

// FitFlips fits the blend and the chances of flips together. The labels are those of the
// opinions' first rows.
func FitFlips(ctx context.Context, opinions []*mat.Dense, labels []int, belief Belief) (*Flips, error) {
	n, classes := opinions[0].Dims()

	// The blend has few parameters, so a sample of a long table fits it as well.
	sample := ints.Spread(ints.UpTo(len(labels)), max(1000, 30_000/classes))
	b, c := newBlend(opinions, sample), newChannel(ints.Pick(labels, sample), classes, belief)
	for range rounds {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		b.improve(c.posterior(b.chances), c.logLikelihood)
		c.learn(c.posterior(b.chances))
	}

	f := &Flips{Prior: mat.NewDense(n, classes, nil), Shares: b.shares()}
	b.predict(f.Prior)
	if len(sample) < len(labels) {
		c = newChannel(labels, classes, belief)
		for range rounds / 2 {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			c.learn(c.posterior(f.Prior))
		}
	}
	f.Posterior, f.Gain = c.posterior(f.Prior), c.logLikelihood(f.Prior)-blindLogLikelihood(labels, classes)
	return f, nil
}

// blindLogLikelihood is that of drawing each label by the sizes of the classes.
func blindLogLikelihood(labels []int, classes int) float64 {
	shares := make([]float64, classes)
	for _, y := range labels {
		shares[y] += 1 / float64(len(labels))
	}
	return -float64(len(labels)) * stat.Entropy(shares)
}

// A channel holds the chance T(z→y) of each row's label y under each true class z.
type channel struct {
	labels  []int
	chances *mat.Dense
	belief  Belief
}

func newChannel(labels []int, classes int, belief Belief) *channel {
	rate := belief.start
	c := &channel{labels, mat.NewDense(len(labels), classes, nil), belief}
	for i, y := range labels {
		floats.AddConst(rate/float64(classes-1), c.chances.RawRowView(i))
		c.chances.Set(i, y, 1-rate)
	}
	return c
}

func (c *channel) logLikelihood(prior *mat.Dense) (sum float64) {
	for i := range c.labels {
		sum += math.Log(floats.Dot(prior.RawRowView(i), c.chances.RawRowView(i)))
	}
	return sum
}

func (c *channel) posterior(prior *mat.Dense) *mat.Dense {
	p := mat.DenseCopyOf(c.chances)
	for i := range c.labels {
		row := p.RawRowView(i)
		floats.Mul(row, prior.RawRowView(i))
		floats.Scale(1/floats.Sum(row), row)
	}
	return p
}

// learn counts the expected flips between each pair of classes, and shrinks their rates
// towards the mean rate. A row's own count is left out, so it cannot accuse itself.
func (c *channel) learn(posterior *mat.Dense) {
	_, classes := posterior.Dims()
	flips := mat.NewDense(classes, classes, nil) // by label, then true class
	sizes := make([]float64, classes)            // of the true classes
	for i, y := range c.labels {
		floats.Add(flips.RawRowView(y), posterior.RawRowView(i))
		floats.Add(sizes, posterior.RawRowView(i))
	}
	for k := range classes {
		flips.Set(k, k, 0)
	}
	rate := c.belief.rate(mat.Sum(flips), float64(len(c.labels))) / float64(classes-1) // for each pair
	shape := evenness(flips, sizes, rate)

	right := make([]float64, classes)
	for z, size := range sizes {
		wrong := (mat.Sum(flips.ColView(z)) + shape*float64(classes-1)) / (size + shape/rate)
		right[z] = max(0.5, 1-wrong) // or a class and its flips could change places
	}
	for i, y := range c.labels {
		row, counts, own := c.chances.RawRowView(i), flips.RawRowView(y), posterior.RawRowView(i)
		for z, size := range sizes {
			row[z] = (max(0, counts[z]-own[z]) + shape) / (size + shape/rate)
		}
		row[y] = right[y]
	}
}

// evenness says how alike the pairs' rates are, as the shape of a gamma distribution
// over them. It is large if any class may become any other, and small if only a few
// pairs are confused. Counts are then negative binomial, and the answer is the
// geometric mean of a grid of shapes, weighted by their likelihood.
func evenness(flips *mat.Dense, sizes []float64, rate float64) float64 {
	shapes := []float64{0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 100}
	logGamma := func(x float64) float64 { v, _ := math.Lgamma(x); return v }
	logs := make([]float64, len(shapes))
	for s, shape := range shapes {
		base := logGamma(shape)
		for z, size := range sizes {
			mean := size * rate
			logs[s] -= float64(len(sizes)-1) * shape * math.Log1p(mean/shape)
			odds := math.Log(mean / (shape + mean))
			for y := range sizes {
				if count := flips.At(y, z); count > 1e-4 {
					logs[s] += logGamma(count+shape) - base + count*odds
				}
			}
		}
	}
	total, mean := floats.LogSumExp(logs), 0.0
	for s, shape := range shapes {
		mean += math.Exp(logs[s]-total) * math.Log(shape)
	}
	return math.Exp(mean)
}
