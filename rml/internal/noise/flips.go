// Package noise fits a model of label noise to the base models' out-of-fold predictions.
package noise

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/random"
)

// Flips explains class labels in two steps. A row's true class z is drawn from q(z), which
// stacks the base models. It is then recorded as y with a probability T(z→y), from a
// transition matrix that does not depend on the features. So the posterior of z is in
// proportion to q(z)·T(z→y). Where classes overlap, q is split and a surprising label needs
// no flip to explain it. That is how an ambiguous row is told from a wrong one.
type Flips struct {
	Prior     *mat.Dense // q, for every row
	Posterior *mat.Dense // the chance of each true class, for every labelled row
	Shares    []float64  // each base model's share in the stacker
	// Gain is how much likelier the base models make the labels than the sizes of the classes
	// alone do, as a logarithm.
	Gain float64
	// Stacker gives q for new rows. Only [FitDirected] sets it.
	Stacker Stacker
}

// A BetaPrior is the prior on the rate of errors, as pseudo-counts. Where
// classes overlap the labels say little about that rate, and it would drift to zero.
type BetaPrior struct {
	errors, rows float64 // the prior is Beta(errors, rows − errors)
	start        float64 // where the search for the rate starts
}

// The priors.
var (
	ClassErrors  = BetaPrior{3, 15, 0.2} // whoever audits classes expects some to be wrong
	NumberErrors = BetaPrior{0.1, 50, 0.02}
)

func (b BetaPrior) rate(errors, rows float64) float64 { return (errors + b.errors) / (rows + b.rows) }

// rounds is the number of rounds of expectation-maximisation (EM).
const rounds = 30

// settlingSteps lets the stacker suit a first guess at the transitions, before it revises them.
const settlingSteps = 5

// FitFlips fits the stacker and the transition matrix together, by EM. The labels are those
// of the first rows of the predictions.
//
// Neighbouring grades of a scale overlap, and that can pass for flips between just those
// classes. The labels cannot tell the two apart. So there is a second fit, with
// symmetric noise, and the answer is a mean of both.
func FitFlips(ctx context.Context, outOfFold []*mat.Dense, labels []int, ratePrior BetaPrior) (*Flips, error) {
	f, err := fitFlips(ctx, outOfFold, labels, ratePrior, false)
	if err != nil {
		return nil, err
	}
	symmetric, err := fitFlips(ctx, outOfFold, labels, ratePrior, true)
	if err != nil {
		return nil, err
	}
	w := symmetricWeight(f.overlap(), symmetric.wrongShare(labels)/max(f.wrongShare(labels), 1e-100))
	for _, pair := range [][2][]float64{
		{f.Prior.RawMatrix().Data, symmetric.Prior.RawMatrix().Data},
		{f.Posterior.RawMatrix().Data, symmetric.Posterior.RawMatrix().Data},
		{f.Shares, symmetric.Shares},
	} {
		floats.Scale(1-w, pair[0])
		floats.AddScaled(pair[0], w, pair[1])
	}
	return f, nil
}

// symmetricWeight is the weight of the fit with symmetric noise. It is small where classes are well
// apart, or where that fit finds a small part of the other's errors, as when they truly go
// one way. But where classes are hardly told apart at all, no direction can be believed.
func symmetricWeight(overlap, found float64) float64 {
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

func fitFlips(
	ctx context.Context, outOfFold []*mat.Dense, labels []int, ratePrior BetaPrior, symmetric bool,
) (*Flips, error) {
	return fitFrom(ctx, outOfFold, labels, ratePrior, symmetric, false)
}

// FitDirected is [FitFlips] for predicting. It makes only the fit in which flips may have a
// direction, since that direction is what moves the boundary between two classes. It starts from
// the rows that are surest of their class: from symmetric noise, EM may find that most pairs of
// classes have no flips, and conclude that none has.
func FitDirected(ctx context.Context, outOfFold []*mat.Dense, labels []int) (*Flips, error) {
	return fitFrom(ctx, outOfFold, labels, ClassErrors, false, true)
}

func fitFrom(
	ctx context.Context, outOfFold []*mat.Dense, labels []int, ratePrior BetaPrior, symmetric, anchored bool,
) (*Flips, error) {
	n, classes := outOfFold[0].Dims()

	// The stacker has few parameters, so a sample of a long table fits it as well. It is drawn
	// at random, since evenly spaced rows could keep step with the classes.
	sample := ints.Spread(random.New(0, "stacker", 0).Perm(len(labels)), max(1000, 30_000/classes))
	slices.Sort(sample)
	st := newStacker(outOfFold, sample)
	t := newTransitions(ints.Pick(labels, sample), classes, ratePrior, symmetric)
	if anchored {
		t.anchor(outOfFold, sample)
		for range settlingSteps {
			st.improve(t.posterior(st.probabilities), t.logLikelihood)
		}
	}
	for range rounds {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		st.improve(t.posterior(st.probabilities), t.logLikelihood)
		t.maximise(t.posteriorInPlace(st.probabilities))
	}

	f := &Flips{Prior: mat.NewDense(n, classes, nil), Shares: st.shares()}
	st.predict(f.Prior)
	if anchored {
		f.Stacker = Stacker{st.scales, st.weights, st.offsets}
	}
	if len(sample) < len(labels) {
		t = newTransitions(labels, classes, ratePrior, symmetric)
		for range rounds / 2 {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			t.maximise(t.posteriorInPlace(f.Prior))
		}
	}
	f.Gain = t.logLikelihood(f.Prior) - nullLogLikelihood(labels, classes)
	f.Posterior = t.posteriorInPlace(f.Prior)
	return f, nil
}

// nullLogLikelihood is that of drawing each label by the sizes of the classes.
func nullLogLikelihood(labels []int, classes int) float64 {
	shares := make([]float64, classes)
	for _, y := range labels {
		shares[y] += 1 / float64(len(labels))
	}
	return -float64(len(labels)) * stat.Entropy(shares)
}
