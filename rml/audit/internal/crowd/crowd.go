// Package crowd infers true classes from the votes of several annotators, by the model of Dawid and
// Skene (1979): each annotator has a confusion matrix, and they err independently given the class.
//
// Few annotators give enough labels to fill a matrix. So each is shrunk towards the model of Hovy
// et al. (2013), in which an annotator either knows the class or guesses by habit, and that skill is
// shrunk towards the crowd's. A row is left out of the counts by which it is judged, so that a vote
// cannot vouch for itself.
package crowd

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// A Vote is a label that an annotator gave.
type Vote struct{ Annotator, Class int }

// A Poll is the votes on some rows.
type Poll struct {
	Annotators, Classes int
	Votes               [][]Vote    // by row
	Known               map[int]int // the true classes of some rows
}

// A Fit is what a poll shows.
type Fit struct {
	Posterior *mat.Dense // the chance of each true class, for every row
	Shares    []float64  // of the true classes
}

// A fitter is a fit in the making.
type fitter struct {
	Fit
	poll       Poll
	annotators []annotator
	skill      float64 // of the whole crowd

	// A row's prior is softmax(offsets + trust·scores).
	scores  *mat.Dense // the logarithms of the features' probabilities, or zeros
	offsets []float64
	trust   float64
}

// An annotator is the expected counts of one's votes.
type annotator struct {
	votes  float64
	excess float64     // right votes, less those that guessing would get
	sizes  []float64   // by true class
	counts [][]float64 // by label, then true class; nil for a label that was never given
	habit  []float64   // the chance of each label in a guess
}

// The strengths of the priors, as numbers of votes.
const (
	skillVotes = 4
	habitVotes = 4
	crowdVotes = 10
)

// matrixVotes are the strengths to try for the prior on each row of a confusion matrix.
var matrixVotes = []float64{1000, 100, 20, 5}

// usualSkill is the prior's chance that an annotator knows a row's class.
const usualSkill = 0.7

// Fit fits the model by expectation-maximisation. Predictions, which may be nil, are out-of-fold
// probabilities from the rows' features. They are the prior, as far as the votes bear them out.
// The confusion matrices are freed by steps, and the step that best predicts left-out rows is kept.
func (p Poll) Fit(ctx context.Context, predictions *mat.Dense) (*Fit, error) {
	const (
		rounds = 25
		floor  = 1e-3 // under a prediction, since a model's certainty is no proof
	)
	f := &fitter{
		Fit: Fit{Posterior: p.tally()}, poll: p, trust: 0.5,
		scores: mat.NewDense(len(p.Votes), p.Classes, nil), offsets: make([]float64, p.Classes),
	}
	if predictions != nil {
		f.scores.Apply(func(_, _ int, v float64) float64 { return math.Log(v + floor) }, predictions)
	}
	var best Fit
	highest := math.Inf(-1)
	for _, strength := range matrixVotes {
		var logLikelihood float64
		for range rounds {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			f.fitPrior()
			f.count()
			logLikelihood = f.infer(strength)
		}
		if logLikelihood > highest {
			highest = logLikelihood
			best = Fit{Posterior: mat.DenseCopyOf(f.Posterior), Shares: f.Shares}
		}
	}
	return &best, nil
}

// tally returns a first guess at the posterior. It is a vote in which an annotator counts for less,
// the more that one label fills their votes.
func (p Poll) tally() *mat.Dense {
	const doubt = 0.2 // the part of each row's guess that is just the shares of the labels
	said := mat.NewDense(p.Annotators, p.Classes, nil)
	for _, votes := range p.Votes {
		for _, v := range votes {
			said.RawRowView(v.Annotator)[v.Class]++
		}
	}
	weights := make([]float64, p.Annotators)
	shares := slices.Repeat([]float64{1}, p.Classes)
	for a := range weights {
		labels := said.RawRowView(a)
		weights[a] = 1 - floats.Max(labels)/(floats.Sum(labels)+1)
		floats.AddScaled(shares, weights[a], labels)
	}
	normalise(shares)
	guess := mat.NewDense(len(p.Votes), p.Classes, nil)
	for i, votes := range p.Votes {
		row := guess.RawRowView(i)
		for _, v := range votes {
			row[v.Class] += weights[v.Annotator]
		}
		if len(votes) > 0 {
			floats.Scale((1-doubt)/floats.Sum(row), row)
		}
		floats.AddScaled(row, doubt, shares)
		normalise(row)
	}
	return guess
}

func normalise(chances []float64) { floats.Scale(1/floats.Sum(chances), chances) }

func (f *fitter) logPrior(dst []float64, row int) {
	floats.AddScaledTo(dst, f.offsets, f.trust, f.scores.RawRowView(row))
}

// fitPrior moves the prior towards the posterior: the offsets by a step of iterative scaling, and
// the trust by one of Newton's method.
func (f *fitter) fitPrior() {
	const longestStep = 0.2
	found := slices.Repeat([]float64{1}, f.poll.Classes)
	expected := slices.Clone(found)
	prior := make([]float64, f.poll.Classes)
	var gradient, hessian float64
	for i, votes := range f.poll.Votes {
		if _, known := f.poll.Known[i]; len(votes) == 0 && !known {
			continue
		}
		f.logPrior(prior, i)
		simd.Softmax(prior)
		posterior, scores := f.Posterior.RawRowView(i), f.scores.RawRowView(i)
		floats.Add(found, posterior)
		floats.Add(expected, prior)
		mean := floats.Dot(prior, scores)
		gradient += floats.Dot(posterior, scores) - mean
		for z, score := range scores {
			hessian += prior[z] * (score - mean) * (score - mean)
		}
	}
	for z := range f.offsets {
		f.offsets[z] += math.Log(found[z] / expected[z])
	}
	step := max(-longestStep, min(gradient/(hessian+1), longestStep))
	f.trust = max(0, min(f.trust+step, 1))
	normalise(found)
	f.Shares = found
}

// count takes each annotator's counts under the posterior.
func (f *fitter) count() {
	classes := f.poll.Classes
	f.annotators = make([]annotator, f.poll.Annotators)
	for j := range f.annotators {
		f.annotators[j] = annotator{sizes: make([]float64, classes), counts: make([][]float64, classes)}
	}
	var total, excess float64
	for i, votes := range f.poll.Votes {
		posterior := f.Posterior.RawRowView(i)
		for _, v := range votes {
			a := &f.annotators[v.Annotator]
			if a.counts[v.Class] == nil {
				a.counts[v.Class] = make([]float64, classes)
			}
			floats.Add(a.counts[v.Class], posterior)
			floats.Add(a.sizes, posterior)
			a.votes++
			a.excess += f.excess(posterior, v.Class)
			total++
			excess += f.excess(posterior, v.Class)
		}
	}
	f.skill = (excess + crowdVotes*usualSkill) / (total + crowdVotes)
	for j := range f.annotators {
		a := &f.annotators[j]
		skill := f.shrink(a.excess, a.votes)
		a.habit = make([]float64, classes)
		for y, share := range f.Shares {
			guesses := floats.Sum(a.counts[y]) - skill*a.sizes[y]
			a.habit[y] = max(0, guesses) + habitVotes*share
		}
		normalise(a.habit)
	}
}

// excess is (P(y) − π(y)) / (1 − Σπ²) for a vote y, whose mean is the annotator's skill, whatever
// their habit. It is Cohen's κ for one who guesses by the shares π.
func (f *fitter) excess(posterior []float64, y int) float64 {
	return (posterior[y] - f.Shares[y]) / (1 - floats.Dot(f.Shares, f.Shares))
}

// shrink returns the skill that so many votes show.
func (f *fitter) shrink(excess, votes float64) float64 {
	const most = 0.99 // nobody is beyond doubt
	return max(0, min((excess+skillVotes*f.skill)/(votes+skillVotes), most))
}

// infer revises the posterior by Bayes' rule. It returns the log-likelihood of the votes on the rows
// whose class is not known, with each row left out in turn.
func (f *fitter) infer(strength float64) (logLikelihood float64) {
	next := make([]float64, f.poll.Classes)
	for i, votes := range f.poll.Votes {
		own := f.Posterior.RawRowView(i)
		if class, known := f.poll.Known[i]; known {
			clear(own)
			own[class] = 1
			continue
		}
		f.logPrior(next, i)
		logLikelihood -= floats.LogSumExp(next)
		for _, v := range votes {
			a := &f.annotators[v.Annotator]
			skill := f.shrink(a.excess-f.excess(own, v.Class), a.votes-1)
			for z, count := range a.counts[v.Class] {
				usual := (1 - skill) * a.habit[v.Class]
				if z == v.Class {
					usual += skill
				}
				next[z] += math.Log((max(0, count-own[z]) + strength*usual) / (a.sizes[z] - own[z] + strength))
			}
		}
		logLikelihood += floats.LogSumExp(next)
		simd.Softmax(next)
		copy(own, next)
	}
	return logLikelihood
}
