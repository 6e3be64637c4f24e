package noise

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// A stacker is a multinomial logistic regression on the base models' out-of-fold predictions.
// It gives class k the probability softmax(Σ_f weight_f·score_f(k) + offset_k). Each base
// model gives two scores, its prediction and the logarithm of that, so the stacker also
// calibrates. Weights are never negative.
type stacker struct {
	outOfFold        []*mat.Dense
	scales           []float64 // that give each score a variance of 1
	weights, offsets []float64

	scores        simd.Matrix // of a sample: a row for each row and class
	deviations    simd.Matrix // room for newton, of the same shape
	probabilities *mat.Dense  // of that sample
}

// A Stacker is what a stacker has learned.
type Stacker struct{ Scales, Weights, Offsets []float64 }

// Suits reports whether s can stack so many base models over so many classes.
func (s Stacker) Suits(models, classes int) bool {
	return len(s.Scales) == 2*models && len(s.Weights) == 2*models && len(s.Offsets) == classes
}

// Predict returns the probabilities that the base models' predictions give.
func (s Stacker) Predict(predictions []*mat.Dense) *mat.Dense {
	rows, classes := predictions[0].Dims()
	probabilities := mat.NewDense(rows, classes, nil)
	(&stacker{outOfFold: predictions, scales: s.Scales, weights: s.Weights, offsets: s.Offsets}).predict(probabilities)
	return probabilities
}

// Only returns s for some of its base models. The others should have no weight.
func (s Stacker) Only(models []int) Stacker {
	var scores []int
	for _, f := range models {
		scores = append(scores, 2*f, 2*f+1)
	}
	return Stacker{ints.Pick(s.Scales, scores), ints.Pick(s.Weights, scores), s.Offsets}
}

// Penalties on half the squares of the weights, of their distances from their mean,
// and of the offsets.
const (
	sizePenalty, spreadPenalty, offsetPenalty = 0.3, 16, 2
)

func newStacker(outOfFold []*mat.Dense, sample []int) *stacker {
	_, classes := outOfFold[0].Dims()
	n := 2 * len(outOfFold)
	st := &stacker{
		outOfFold: outOfFold, scales: slices.Repeat([]float64{1}, n),
		weights: slices.Repeat([]float64{1 / float64(n)}, n), offsets: make([]float64, classes),
		scores: simd.New(len(sample)*classes, n), deviations: simd.New(len(sample)*classes, n),
	}
	for i, row := range sample {
		st.score(st.scores.Rows(i*classes, (i+1)*classes), row)
	}
	squares := simd.New(n, n)
	simd.MulAdd(squares, st.scores.T(), st.scores)
	for f := range st.scales {
		st.scales[f] = 1 / (math.Sqrt(squares.At(f, f)/float64(len(sample)*classes)) + 1e-9)
	}
	for i := range len(sample) * classes {
		floats.Mul(st.scores.Row(i), st.scales)
	}
	st.probabilities = st.ofSample(st.weights, st.offsets)
	return st
}

// score fills a row of dst for each class with the scores of one row, centred over
// the classes.
func (st *stacker) score(dst simd.Matrix, row int) {
	const floor = 0.03 // one model's certainty is no proof
	for f, predictions := range st.outOfFold {
		values := predictions.RawRowView(row)
		var sum, sumOfLogs float64
		for k, v := range values {
			log := math.Log(max(0, v) + floor)
			dst.Row(k)[2*f], dst.Row(k)[2*f+1] = v, log
			sum += v
			sumOfLogs += log
		}
		for k := range values {
			s := dst.Row(k)[2*f:]
			s[0] = (s[0] - sum/float64(len(values))) * st.scales[2*f]
			s[1] = (s[1] - sumOfLogs/float64(len(values))) * st.scales[2*f+1]
		}
	}
}

// classProbabilities sets dst to the probabilities that one row's scores give.
func classProbabilities(dst []float64, scores simd.Matrix, weights, offsets []float64) {
	for k := range dst {
		dst[k] = offsets[k] + simd.Dot(scores.Row(k), weights)
	}
	simd.Softmax(dst)
}

func (st *stacker) ofSample(weights, offsets []float64) *mat.Dense {
	rows, _ := st.scores.Dims()
	classes := len(offsets)
	probabilities := mat.NewDense(rows/classes, classes, nil)
	for i := range rows / classes {
		classProbabilities(probabilities.RawRowView(i), st.scores.Rows(i*classes, (i+1)*classes), weights, offsets)
	}
	return probabilities
}

// predict sets dst to the probabilities for every row.
func (st *stacker) predict(dst *mat.Dense) {
	rows, classes := dst.Dims()
	scores := simd.New(classes, len(st.weights))
	for i := range rows {
		st.score(scores, i)
		classProbabilities(dst.RawRowView(i), scores, st.weights, st.offsets)
	}
}

// improve takes a Newton step towards the posterior of the rows' true classes, as long
// a one as raises the penalised likelihood.
func (st *stacker) improve(posterior *mat.Dense, logLikelihood func(probabilities *mat.Dense) float64) {
	weightStep, offsetStep := st.newton(posterior)
	before := logLikelihood(st.probabilities) - penalty(st.weights, st.offsets)
	for _, length := range []float64{2, 1, 0.5, 0.1} { // EM understeps
		weights := floats.AddScaledTo(make([]float64, len(st.weights)), st.weights, length, weightStep)
		offsets := floats.AddScaledTo(make([]float64, len(st.offsets)), st.offsets, length, offsetStep)
		for f, w := range weights {
			weights[f] = max(0, w)
		}
		probabilities := st.ofSample(weights, offsets)
		if logLikelihood(probabilities)-penalty(weights, offsets) >= before {
			st.weights, st.offsets, st.probabilities = weights, offsets, probabilities
			return
		}
	}
}

func penalty(weights, offsets []float64) float64 {
	squares := floats.Dot(weights, weights)
	sum := floats.Sum(weights)
	return (sizePenalty*squares + spreadPenalty*(squares-sum*sum/float64(len(weights))) +
		offsetPenalty*floats.Dot(offsets, offsets)) / 2
}

// nearZero is the weight below which one that is falling counts as at its bound, as in the
// projected Newton method of Bertsekas (1982). Were it left free, the others would make up
// for a fall that the bound then stops, and no length of step would gain.
const nearZero = 0.02

// newton returns a step for the weights and one for the offsets. That of the offsets
// uses a diagonal bound on their Hessian, since there may be hundreds of them.
func (st *stacker) newton(posterior *mat.Dense) (weightStep, offsetStep []float64) {
	rows, classes := st.probabilities.Dims()
	n := len(st.weights)
	gradient, mean := make([]float64, n), make([]float64, n)
	offsetStep = floats.ScaleTo(make([]float64, classes), -offsetPenalty, st.offsets)
	offsetHessian := slices.Repeat([]float64{offsetPenalty}, classes)
	for i := range rows {
		probabilities := st.probabilities.RawRowView(i)
		scores := st.scores.Rows(i*classes, (i+1)*classes)
		clear(mean)
		for k, q := range probabilities {
			simd.Axpy(q, scores.Row(k), mean)
		}
		for k, q := range probabilities {
			gap := posterior.At(i, k) - q
			root := math.Sqrt(q)
			deviation := st.deviations.Row(i*classes + k)
			for f, s := range scores.Row(k) {
				gradient[f] += gap * s
				deviation[f] = root * (s - mean[f])
			}
			offsetStep[k] += gap
			offsetHessian[k] += 2 * q * (1 - q)
		}
	}
	floats.Div(offsetStep, offsetHessian)

	hessian := simd.New(n, n)
	average := floats.Sum(st.weights) / float64(n)
	simd.MulAdd(hessian, st.deviations.T(), st.deviations)
	for f, w := range st.weights {
		gradient[f] -= sizePenalty*w + spreadPenalty*(w-average)
		floats.AddConst(-spreadPenalty/float64(n), hessian.Row(f))
		hessian.Row(f)[f] += sizePenalty + spreadPenalty
		if w < nearZero && gradient[f] < 0 { // its step is then −w, whatever the others do
			hessian.Row(f)[f] = 1e100
			gradient[f] = -w * 1e100
		}
	}
	if factor, ok := simd.Factorise(hessian); ok {
		factor.Solve(simd.View(n, 1, gradient))
	}
	return gradient, offsetStep
}

func (st *stacker) shares() []float64 {
	shares := make([]float64, len(st.outOfFold))
	for f, w := range st.weights {
		shares[f/2] += w / max(floats.Sum(st.weights), 1e-100)
	}
	return shares
}
