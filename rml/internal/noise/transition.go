package noise

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// transitions is the transition matrix as each row sees it: the probability T(z→y) of the
// row's label y under each true class z.
type transitions struct {
	labels        []int
	probabilities *mat.Dense
	ratePrior     BetaPrior
	symmetric     bool // symmetric noise: every flip is as likely as any other
}

func newTransitions(labels []int, classes int, ratePrior BetaPrior, symmetric bool) *transitions {
	rate := ratePrior.start
	t := &transitions{labels, mat.NewDense(len(labels), classes, nil), ratePrior, symmetric}
	for i, y := range labels {
		floats.AddConst(rate/float64(classes-1), t.probabilities.RawRowView(i))
		t.probabilities.Set(i, y, 1-rate)
	}
	return t
}

// anchor guesses the flips of each class from the labels of the rows that the base models most
// take for it. The sample has the row of the predictions for each label.
func (t *transitions) anchor(outOfFold []*mat.Dense, sample []int) {
	const surest = 0.7 // of as many rows as have the label; more would reach into other classes
	_, classes := t.probabilities.Dims()
	sizes := make([]float64, classes)
	for _, y := range t.labels {
		sizes[y]++
	}
	doubts, order := make([]float64, len(sample)), make([]int, len(sample))
	for z, size := range sizes {
		clear(doubts)
		for _, predictions := range outOfFold {
			for i, row := range sample {
				doubts[i] -= predictions.At(row, z)
			}
		}
		floats.ArgsortStable(doubts, order)
		counts := slices.Repeat([]float64{t.ratePrior.start / float64(classes-1)}, classes) // one imaginary row
		counts[z] = 1 - t.ratePrior.start
		for _, i := range order[:int(surest*size)] {
			counts[t.labels[i]]++
		}
		counts[z] = max(counts[z], floats.Sum(counts)-counts[z]) // most labels of a class are right
		floats.Scale(1/floats.Sum(counts), counts)
		for i, y := range t.labels {
			t.probabilities.Set(i, z, counts[y])
		}
	}
}

func (t *transitions) logLikelihood(prior *mat.Dense) (sum float64) {
	for i := range t.labels {
		sum += math.Log(floats.Dot(prior.RawRowView(i), t.probabilities.RawRowView(i)))
	}
	return sum
}

// posterior is the E-step: the probability of each true class, given the label.
func (t *transitions) posterior(prior *mat.Dense) *mat.Dense {
	return t.weigh(mat.DenseCopyOf(t.probabilities), prior)
}

// posteriorInPlace is posterior in the memory of the transitions, which only maximise restores.
func (t *transitions) posteriorInPlace(prior *mat.Dense) *mat.Dense {
	return t.weigh(t.probabilities, prior)
}

// weigh turns likelihoods p into posteriors, by Bayes' rule.
func (t *transitions) weigh(p, prior *mat.Dense) *mat.Dense {
	for i := range t.labels {
		row := p.RawRowView(i)
		floats.Mul(row, prior.RawRowView(i))
		floats.Scale(1/floats.Sum(row), row)
	}
	return p
}

// maximise is the M-step. It counts the expected flips between each pair of classes, and
// shrinks their rates towards the mean rate. A row's own count is left out, so it cannot
// accuse itself.
func (t *transitions) maximise(posterior *mat.Dense) {
	_, classes := posterior.Dims()
	flips := mat.NewDense(classes, classes, nil) // by label, then true class
	sizes := make([]float64, classes)            // of the true classes
	for i, y := range t.labels {
		floats.Add(flips.RawRowView(y), posterior.RawRowView(i))
		floats.Add(sizes, posterior.RawRowView(i))
	}
	for k := range classes {
		flips.Set(k, k, 0)
	}
	rate := t.ratePrior.rate(mat.Sum(flips), float64(len(t.labels))) / float64(classes-1) // for each pair
	// so large that every pair has the mean rate
	shape := 1e6
	if !t.symmetric {
		shape = gammaShape(flips, sizes, rate)
	}

	right := make([]float64, classes)
	for z, size := range sizes {
		wrong := (mat.Sum(flips.ColView(z)) + shape*float64(classes-1)) / (size + shape/rate)
		right[z] = max(0.5, 1-wrong) // or a class and its flips could change places
	}
	for i, y := range t.labels {
		row, counts, own := t.probabilities.RawRowView(i), flips.RawRowView(y), posterior.RawRowView(i)
		for z, size := range sizes {
			row[z] = (max(0, counts[z]-own[z]) + shape) / (size + shape/rate)
		}
		row[y] = right[y]
	}
}

// gammaShape says how alike the pairs' rates are, as the shape of a gamma distribution
// over them. It is large if any class may become any other, and small if only a few
// pairs are confused. Counts are then negative binomial, and the answer is the
// geometric mean of a grid of shapes, weighted by their likelihood.
func gammaShape(flips *mat.Dense, sizes []float64, rate float64) float64 {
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
				if count := flips.At(y, z); count > 1e-4 { // a smaller one adds next to nothing
					logs[s] += logGamma(count+shape) - base + count*odds
				}
			}
		}
	}
	total := floats.LogSumExp(logs)
	mean := 0.0
	for s, shape := range shapes {
		mean += math.Exp(logs[s]-total) * math.Log(shape)
	}
	return math.Exp(mean)
}
