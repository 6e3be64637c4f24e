package noise

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
)

// certain returns the posterior that is sure of each row's true class.
func certain(classes int, truth []int) *mat.Dense {
	p := mat.NewDense(len(truth), classes, nil)
	for i, z := range truth {
		p.Set(i, z, 1)
	}
	return p
}

func TestPosteriorIsBayesRule(t *testing.T) {
	transitions := newTransitions([]int{0}, 3, BetaPrior{start: 0.2}, true)
	prior := mat.NewDense(1, 3, []float64{0.1, 0.6, 0.3})
	const evidence = 0.1*0.8 + 0.6*0.1 + 0.3*0.1
	fixture.Near(t, "posterior", 1e-12, transitions.posterior(prior).RawRowView(0), 8.0/17, 6.0/17, 3.0/17)
	fixture.Near(t, "log likelihood", 1e-12, []float64{transitions.logLikelihood(prior)}, math.Log(evidence))
}

// Of 3,000 rows in three classes, 300 of the first are labelled as the second.
func TestTransitionsAreTheRatesOfFlips(t *testing.T) {
	truth := slices.Repeat([]int{0, 1, 2}, 1000)
	labels := slices.Clone(truth)
	for i := 0; i < 900; i += 3 {
		labels[i] = 1
	}
	const rate = (300.0 + 3) / (3000 + 15) // the mean under Beta(3, 12)
	for symmetric, want := range map[bool][]float64{
		false: {0.3, 1, 0, 0.7},
		true:  {rate / 2, 1 - rate, rate / 2, 1 - rate},
	} {
		transitions := newTransitions(labels, 3, ClassErrors, symmetric)
		transitions.maximise(certain(3, truth))
		p := transitions.probabilities
		got := []float64{p.At(1, 0), p.At(1, 1), p.At(1, 2), p.At(900, 0)}
		if !floats.EqualApprox(got, want, 2e-3) {
			t.Errorf("symmetric %v: 0→1, 1→1, 2→1 and 0→0 are %.4f, want %.4f", symmetric, got, want)
		}
	}
}

func TestARowIsNoEvidenceOfItsOwnFlip(t *testing.T) {
	truth := slices.Repeat([]int{0, 1, 2}, 100)
	labels := slices.Clone(truth)
	labels[0] = 1
	transitions := newTransitions(labels, 3, ClassErrors, false)
	transitions.maximise(certain(3, truth))
	// To the flipped row, 0→1 is as unheard of as 2→1. To the next row, it has happened once.
	p := transitions.probabilities
	if math.Abs(p.At(0, 0)-p.At(0, 2)) > 1e-15 || p.At(1, 0) <= p.At(1, 2) {
		t.Errorf("the flipped row has %v, and the next %v", p.RawRowView(0), p.RawRowView(1))
	}
}

func TestAClassKeepsAtLeastHalfOfItsLabels(t *testing.T) {
	truth := slices.Repeat([]int{0, 1}, 100)
	labels := slices.Repeat([]int{1}, 200)
	labels[0] = 0
	transitions := newTransitions(labels, 2, ClassErrors, false)
	transitions.maximise(certain(2, truth))
	fixture.Near(t, "0→0", 0, []float64{transitions.probabilities.At(0, 0)}, 0.5)
}

func TestGammaShapeRecoversThatOfTheRates(t *testing.T) {
	const classes, size, rate = 30, 1000, 0.01
	rng := rand.New(rand.NewPCG(1, 2))
	for _, shape := range []float64{0.2, 1, 10} {
		flips := mat.NewDense(classes, classes, nil)
		flips.Apply(func(y, z int, _ float64) float64 {
			if y == z {
				return 0
			}
			mean := distuv.Gamma{Alpha: shape, Beta: shape / (size * rate), Src: rng}.Rand()
			return distuv.Poisson{Lambda: mean, Src: rng}.Rand()
		}, flips)
		if got := gammaShape(flips, slices.Repeat([]float64{size}, classes), rate); math.Abs(math.Log(got/shape)) > 0.3 {
			t.Errorf("the shape is %v, and %.2f was found", shape, got)
		}
	}
}

// world draws true classes from known probabilities, which favour one of three more as
// sharpness grows.
func world(rows int, sharpness float64, rng *rand.Rand) (probabilities *mat.Dense, truth []int) {
	probabilities = mat.NewDense(rows, 3, nil)
	for i := range rows {
		q := probabilities.RawRowView(i)
		for k := range q {
			q[k] = math.Exp(sharpness * rng.NormFloat64())
		}
		floats.Scale(1/floats.Sum(q), q)
		truth = append(truth, int(distuv.NewCategorical(q, rng).Rand()))
	}
	return probabilities, truth
}

// The second model is always wrong, so only a negative weight could make use of it.
func TestStackerReachesThePenalisedOptimum(t *testing.T) {
	const rows = 2000
	rng := rand.New(rand.NewPCG(1, 2))
	good, truth := world(rows, 2, rng)
	contrary := mat.NewDense(rows, 3, nil)
	for i, z := range truth {
		contrary.Set(i, (z+1+rng.IntN(2))%3, 1)
	}
	logLikelihood := func(p *mat.Dense) (sum float64) {
		for i, z := range truth {
			sum += math.Log(p.At(i, z))
		}
		return sum
	}
	st := newStacker([]*mat.Dense{good, contrary}, ints.UpTo(rows))
	for range 100 {
		st.improve(certain(3, truth), logLikelihood)
	}
	fixture.Near(t, "shares", 1e-9, st.shares(), 1, 0)
	gradient := fd.Gradient(nil, func(x []float64) float64 {
		return logLikelihood(st.ofSample(x[:4], x[4:])) - penalty(x[:4], x[4:])
	}, slices.Concat(st.weights, st.offsets), &fd.Settings{Formula: fd.Central})
	fixture.Near(t, "gradient", 1e-2, slices.Delete(gradient, 2, 4), 0, 0, 0, 0, 0)

	all := mat.NewDense(rows, 3, nil)
	st.predict(all)
	if !mat.EqualApprox(all, st.probabilities, 1e-12) || logLikelihood(all) < logLikelihood(good)-10 {
		t.Errorf("the log likelihood is %.0f, and that of the truth %.0f", logLikelihood(all), logLikelihood(good))
	}
}

// Past 10,000 rows the stacker is fitted to a sample.
func TestFlipsRecoverOneWayNoise(t *testing.T) {
	const rate = 0.3
	for _, rows := range []int{3000, 12_000} {
		rng := rand.New(rand.NewPCG(1, 2))
		q, labels := world(rows, 20, rng)
		for i, z := range labels {
			if z == 0 && rng.Float64() < rate {
				labels[i] = 1
			}
		}
		f := fixture.Must(FitFlips(t.Context(), []*mat.Dense{q}, labels, ClassErrors))
		shares := []float64{(1 - rate) / 3, (1 + rate) / 3, 1.0 / 3}
		var gap, gain float64
		for i, y := range labels {
			kept := []float64{1 - rate, 1, 1}[y] * q.At(i, y)
			flipped := []float64{0, rate, 0}[y] * q.At(i, 0)
			gap += math.Abs(f.Posterior.At(i, y)-kept/(kept+flipped)) / float64(rows)
			gain += math.Log((kept + flipped) / shares[y])
		}
		if gap > 0.01 || math.Abs(f.Gain/gain-1) > 0.05 || math.Abs(f.wrongShare(labels)-rate/3) > 0.015 {
			t.Errorf("%d rows: mean gap %.4f, gain %.0f for %.0f, share %.3f", rows, gap, f.Gain, gain, f.wrongShare(labels))
		}
	}
}

// Where classes are hardly told apart, the labels cannot show in which direction they flip.
func TestOverlapMakesTheNoiseSymmetric(t *testing.T) {
	q, labels := world(3000, 0.5, rand.New(rand.NewPCG(1, 2)))
	models := []*mat.Dense{q}
	got := fixture.Must(FitFlips(t.Context(), models, labels, ClassErrors))
	want := fixture.Must(fitFlips(t.Context(), models, labels, ClassErrors, true))
	if !mat.EqualApprox(got.Posterior, want.Posterior, 1e-12) {
		t.Errorf("with an overlap of %.2f, the flips were given a direction", got.overlap())
	}
	// Even where the symmetric fit finds no errors at all, it takes over as overlap grows.
	fixture.Near(t, "weights", 1e-12, []float64{symmetricWeight(0.25, 0), symmetricWeight(0.4, 0)}, 0, 1)
}

// Every second row of a table whose classes alternate would be a sample of one class.
func TestALongTableOfAlternatingClassesIsSampledFairly(t *testing.T) {
	const n = 30_000
	rng := rand.New(rand.NewPCG(1, 2))
	labels := slices.Repeat([]int{0, 1}, n/2)
	outOfFold := mat.NewDense(n, 2, nil)
	for i, y := range labels { // the true posterior of two normal classes, centred on ±1
		p := 1 / (1 + math.Exp(-2*(float64(2*y-1)+rng.NormFloat64())))
		outOfFold.SetRow(i, []float64{1 - p, p})
	}
	f := fixture.Must(fitFlips(t.Context(), []*mat.Dense{outOfFold}, labels, ClassErrors, false))
	fixture.Near(t, "share of the first class", 0.03, []float64{mat.Sum(f.Prior.ColView(0)) / n}, 0.5)
}

// A third of the first class is labelled as the second, and the base model has roughly learned that.
func TestFitDirectedFindsTheFlipsOfOnePair(t *testing.T) {
	truth := slices.Repeat([]int{0, 1, 2}, 60)
	labels, outOfFold := slices.Clone(truth), certain(3, truth)
	rng := rand.New(rand.NewPCG(1, 2))
	for i := 0; i < len(truth); i += 3 {
		flipped := 0.6 * rng.Float64()
		outOfFold.SetRow(i, []float64{1 - flipped, flipped, 0})
		if i%9 == 0 {
			labels[i] = 1
		}
	}
	f := fixture.Must(FitDirected(t.Context(), []*mat.Dense{outOfFold}, labels))
	fixture.Near(t, "wrong share", 0.02, []float64{f.wrongShare(labels)}, 1.0/9)
	if !mat.Equal(f.Stacker.Predict([]*mat.Dense{outOfFold}), f.Prior) {
		t.Error("the stacker does not give the prior")
	}
}
