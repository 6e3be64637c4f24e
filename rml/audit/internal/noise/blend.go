package noise

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// A blend gives class k the chance softmax(Σ_f weight_f·score_f(k) + offset_k). Each
// opinion gives two scores, its value and the logarithm of that, so the blend also
// calibrates. Weights are never negative.
type blend struct {
	opinions         []*mat.Dense
	scales           []float64 // that give each score a variance of 1
	weights, offsets []float64

	scores  simd.Matrix // of a sample: a row for each row and class
	chances *mat.Dense  // of that sample
}

// Penalties on half the squares of the weights, of their distances from their mean,
// and of the offsets.
const (
	sizePenalty, spreadPenalty, offsetPenalty = 0.3, 16, 2
)

func newBlend(opinions []*mat.Dense, sample []int) *blend {
	_, classes := opinions[0].Dims()
	n := 2 * len(opinions)
	b := &blend{
		opinions: opinions, scales: slices.Repeat([]float64{1}, n),
		weights: slices.Repeat([]float64{1 / float64(n)}, n), offsets: make([]float64, classes),
		scores: simd.New(len(sample)*classes, n),
	}
	for i, row := range sample {
		b.score(b.scores.Rows(i*classes, (i+1)*classes), row)
	}
	squares := simd.New(n, n)
	simd.MulAdd(squares, b.scores.T(), b.scores)
	for f := range b.scales {
		b.scales[f] = 1 / (math.Sqrt(squares.At(f, f)/float64(len(sample)*classes)) + 1e-9)
	}
	for i := range len(sample) * classes {
		floats.Mul(b.scores.Row(i), b.scales)
	}
	b.chances = b.ofSample(b.weights, b.offsets)
	return b
}

// score fills a row of dst for each class with the scores of one row, centred over
// the classes.
func (b *blend) score(dst simd.Matrix, row int) {
	const floor = 0.03 // one model's certainty is no proof
	for f, opinion := range b.opinions {
		values := opinion.RawRowView(row)
		var sum, sumOfLogs float64
		for k, v := range values {
			log := math.Log(max(0, v) + floor)
			dst.Row(k)[2*f], dst.Row(k)[2*f+1] = v, log
			sum, sumOfLogs = sum+v, sumOfLogs+log
		}
		for k := range values {
			s := dst.Row(k)[2*f:]
			s[0] = (s[0] - sum/float64(len(values))) * b.scales[2*f]
			s[1] = (s[1] - sumOfLogs/float64(len(values))) * b.scales[2*f+1]
		}
	}
}

func softmax(dst []float64, scores simd.Matrix, weights, offsets []float64) {
	for k := range dst {
		dst[k] = offsets[k] + simd.Dot(scores.Row(k), weights)
	}
	simd.Softmax(dst)
}

func (b *blend) ofSample(weights, offsets []float64) *mat.Dense {
	rows, _ := b.scores.Dims()
	classes := len(offsets)
	chances := mat.NewDense(rows/classes, classes, nil)
	for i := range rows / classes {
		softmax(chances.RawRowView(i), b.scores.Rows(i*classes, (i+1)*classes), weights, offsets)
	}
	return chances
}

// predict sets dst to the chances for every row.
func (b *blend) predict(dst *mat.Dense) {
	rows, classes := dst.Dims()
	scores := simd.New(classes, len(b.weights))
	for i := range rows {
		b.score(scores, i)
		softmax(dst.RawRowView(i), scores, b.weights, b.offsets)
	}
}

// improve takes a Newton step towards the chances that the rows' labels imply, as long
// a one as raises the penalised likelihood.
func (b *blend) improve(implied *mat.Dense, logLikelihood func(chances *mat.Dense) float64) {
	weightStep, offsetStep := b.newton(implied)
	before := logLikelihood(b.chances) - penalty(b.weights, b.offsets)
	for _, length := range []float64{2, 1, 0.5, 0.1} { // EM understeps
		weights := floats.AddScaledTo(make([]float64, len(b.weights)), b.weights, length, weightStep)
		offsets := floats.AddScaledTo(make([]float64, len(b.offsets)), b.offsets, length, offsetStep)
		for f, w := range weights {
			weights[f] = max(0, w)
		}
		if chances := b.ofSample(weights, offsets); logLikelihood(chances)-penalty(weights, offsets) >= before {
			b.weights, b.offsets, b.chances = weights, offsets, chances
			return
		}
	}
}

func penalty(weights, offsets []float64) float64 {
	squares, sum := floats.Dot(weights, weights), floats.Sum(weights)
	return (sizePenalty*squares + spreadPenalty*(squares-sum*sum/float64(len(weights))) + offsetPenalty*floats.Dot(offsets, offsets)) / 2
}

// newton returns a step for the weights and one for the offsets. That of the offsets
// uses a diagonal bound on their curvature, since there may be hundreds of them.
func (b *blend) newton(implied *mat.Dense) (weightStep, offsetStep []float64) {
	rows, classes := b.chances.Dims()
	n := len(b.weights)
	slope, mean := make([]float64, n), make([]float64, n)
	offsetStep = floats.ScaleTo(make([]float64, classes), -offsetPenalty, b.offsets)
	offsetCurvature := slices.Repeat([]float64{offsetPenalty}, classes)
	deviations := simd.New(rows*classes, n)
	for i := range rows {
		chances, scores := b.chances.RawRowView(i), b.scores.Rows(i*classes, (i+1)*classes)
		clear(mean)
		for k, q := range chances {
			simd.Axpy(q, scores.Row(k), mean)
		}
		for k, q := range chances {
			gap, root, deviation := implied.At(i, k)-q, math.Sqrt(q), deviations.Row(i*classes+k)
			for f, s := range scores.Row(k) {
				slope[f] += gap * s
				deviation[f] = root * (s - mean[f])
			}
			offsetStep[k] += gap
			offsetCurvature[k] += 2 * q * (1 - q)
		}
	}
	floats.Div(offsetStep, offsetCurvature)

	curvature, average := simd.New(n, n), floats.Sum(b.weights)/float64(n)
	simd.MulAdd(curvature, deviations.T(), deviations)
	for f, w := range b.weights {
		slope[f] -= sizePenalty*w + spreadPenalty*(w-average)
		floats.AddConst(-spreadPenalty/float64(n), curvature.Row(f))
		curvature.Row(f)[f] += sizePenalty + spreadPenalty
		if w == 0 && slope[f] < 0 {
			curvature.Row(f)[f] = 1e100 // holds it at zero
		}
	}
	if factor, ok := simd.Factorise(curvature); ok {
		factor.Solve(simd.View(n, 1, slope))
	}
	return slope, offsetStep
}

func (b *blend) shares() []float64 {
	shares := make([]float64, len(b.opinions))
	for f, w := range b.weights {
		shares[f/2] += w / max(floats.Sum(b.weights), 1e-100)
	}
	return shares
}
