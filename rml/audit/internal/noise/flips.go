// Package noise finds the wrong labels that best explain what the models said.
package noise

import (
	"context"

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
//
// Neighbouring grades of a scale overlap, and that can pass for flips between just those
// classes. The labels cannot tell the two apart. So there is a second fit, in which all
// flips are equally likely, and the answer is a mean of both.
func FitFlips(ctx context.Context, opinions []*mat.Dense, labels []int, belief Belief) (*Flips, error) {
	f, err := fitFlips(ctx, opinions, labels, belief, false)
	if err != nil {
		return nil, err
	}
	even, err := fitFlips(ctx, opinions, labels, belief, true)
	if err != nil {
		return nil, err
	}
	w := evenWeight(f.overlap(), even.wrongShare(labels)/max(f.wrongShare(labels), 1e-100))
	for _, pair := range [][2][]float64{
		{f.Prior.RawMatrix().Data, even.Prior.RawMatrix().Data},
		{f.Posterior.RawMatrix().Data, even.Posterior.RawMatrix().Data},
		{f.Shares, even.Shares},
	} {
		floats.Scale(1-w, pair[0])
		floats.AddScaled(pair[0], w, pair[1])
	}
	return f, nil
}

// evenWeight is the weight of the fit with even flips. It is small where classes are well
// apart, or where that fit finds a small part of the other's errors, as when they truly go
// one way. But where classes are hardly told apart at all, no direction can be believed.
func evenWeight(overlap, found float64) float64 {
	const some, much, most = 0.15, 0.25, 0.4 // overlap
	return min(1, max(2*found*(overlap/some)*(overlap/some), (overlap-much)/(most-much)))
}

// overlap is the share of rows whose true class is expected not to be the likeliest.
func (f *Flips) overlap() (share float64) {
	rows, _ := f.Prior.Dims()
	for i := range rows {
		share += (1 - floats.Max(f.Prior.RawRowView(i))) / float64(rows)
	}
	return share
}

func (f *Flips) wrongShare(labels []int) (share float64) {
	for i, y := range labels {
		share += (1 - f.Posterior.At(i, y)) / float64(len(labels))
	}
	return share
}

func fitFlips(ctx context.Context, opinions []*mat.Dense, labels []int, belief Belief, even bool) (*Flips, error) {
	n, classes := opinions[0].Dims()

	// The blend has few parameters, so a sample of a long table fits it as well.
	sample := ints.Spread(ints.UpTo(len(labels)), max(1000, 30_000/classes))
	b, c := newBlend(opinions, sample), newChannel(ints.Pick(labels, sample), classes, belief, even)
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
		c = newChannel(labels, classes, belief, even)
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
