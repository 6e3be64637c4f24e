package review

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/random"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// A Case is what was thought of a row before any was checked.
type Case struct {
	Suspicion float64
	// Agreement is how far the base models bear the label out, from 0 to 1.
	Agreement float64
	// Label is the row's class, and Rival the likeliest other. Rows with the same pair may
	// share a mistake.
	Label, Rival int
}

// maxChecked bounds the rows that are learned from, whose cube is the cost.
const maxChecked = 1000

// Prior variances of the corrections to the log odds that a label is wrong.
const (
	shiftVariance, slopeVariance           = 1, 0.3 // for all rows
	labelShiftVariance, labelSlopeVariance = 1, 0.1 // for those of one label
)

// amplitudes scale the prior variance of the correction that depends on the features. They go from
// errors that ignore the features to errors that follow a rule, and the evidence weighs them.
var amplitudes = []float64{0, 1, 6, 24}

// Learn returns the chance that each label is wrong, given the outcomes of the checked rows. The
// points are the rows' features.
//
// It is Gaussian process classification by Laplace's approximation (Rasmussen and Williams,
// chapter 3), whose prior mean is the log odds of the suspicion. So a few checks shift the
// suspicions a little, and many can overrule them. It models the outcome given all that was known
// of a row, so it is not misled if rows were checked for being suspect.
func Learn(ctx context.Context, cases []Case, points simd.Matrix, outcomes []Outcome) ([]float64, error) {
	checked := slices.DeleteFunc(random.New(0, "checked", 0).Perm(len(cases)),
		func(i int) bool { return outcomes[i] == Unchecked })
	checked = checked[:min(len(checked), maxChecked)]
	k := newKernel(cases, points, checked)
	plainWeights, localWeights, err := k.fit(ctx, outcomes)
	if err != nil {
		return nil, err
	}
	const block = 256
	chances := make([]float64, 0, len(cases))
	for rows := range slices.Chunk(ints.UpTo(len(cases)), block) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		plain, local := k.covariances(rows)
		for at, i := range rows {
			correction := simd.Dot(plain.Row(at), plainWeights) + simd.Dot(local.Row(at), localWeights)
			chances = append(chances, logistic(k.priorMeans[i]+correction))
		}
		rml.ReportProgress(ctx, rml.Progress{Task: "learning from verified labels", Done: len(chances), Total: len(cases)})
	}
	return chances, nil
}

// A kernel gives the prior covariances between any rows and the checked ones.
type kernel struct {
	cases                  []Case
	checked                []int
	priorMeans             []float64
	suspicions, agreements []float64 // as standardised log odds
	points, checkedPoints  simd.Matrix
	norms                  []float64 // squared distances from the mean point
	variance               float64   // the mean of those
}

func newKernel(cases []Case, points simd.Matrix, checked []int) *kernel {
	const leastSuspicion, leastAgreement = 0.003, 0.01 // nearer to certainty, differences mean little
	k := &kernel{cases: cases, checked: checked, points: points, checkedPoints: points.Pick(checked)}
	_, width := points.Dims()
	centre := simd.New(1, width)
	for i, c := range cases {
		k.priorMeans = append(k.priorMeans, logOdds(c.Suspicion, leastSuspicion))
		k.agreements = append(k.agreements, logOdds(c.Agreement, leastAgreement))
		simd.Axpy(1/float64(len(cases)), points.Row(i), centre.Row(0))
	}
	k.suspicions, k.agreements = standardised(k.priorMeans), standardised(k.agreements)
	k.norms = make([]float64, len(cases))
	simd.SquaredDistances(simd.View(len(cases), 1, k.norms), points.Rows(0, len(cases)), centre)
	k.variance = stat.Mean(k.norms, nil) + tiny
	return k
}

// tiny keeps a constant from being divided by zero.
const tiny = 1e-9

// covariances returns two parts. The plain one recalibrates suspicion, for all rows and for each
// label. The local one is a linear and a Gaussian kernel on the features.
func (k *kernel) covariances(rows []int) (plain, local simd.Matrix) {
	plain, local = simd.New(len(rows), len(k.checked)), simd.New(len(rows), len(k.checked))
	simd.SquaredDistances(local, k.points.Pick(rows), k.checkedPoints)
	gaussian := make([]float64, len(k.checked))
	for at, i := range rows {
		plainRow, localRow := plain.Row(at), local.Row(at)
		simd.Exp(gaussian, -1/(2*k.variance), localRow)
		for c, j := range k.checked {
			slopes := k.suspicions[i]*k.suspicions[j] + k.agreements[i]*k.agreements[j]
			plainRow[c] = shiftVariance + slopeVariance*slopes
			if k.cases[i].Label == k.cases[j].Label {
				plainRow[c] += labelShiftVariance + labelSlopeVariance*slopes
			}
			dot := (k.norms[i] + k.norms[j] - localRow[c]) / (2 * k.variance)
			localRow[c] = kinship(k.cases[i], k.cases[j]) * (gaussian[c] + dot/2)
		}
	}
	return plain, local
}

// kinship is how much an error in one row says of a nearby one. It may be negative: if a dog
// proves to be a cat, the cats near it are the likelier to be right.
func kinship(a, b Case) float64 {
	const anyLabel, sameLabel, perClass = 0.2, 0.5, 0.25
	same := func(x, y int) float64 {
		if x == y {
			return 1
		}
		return 0
	}
	return anyLabel + sameLabel*same(a.Label, b.Label) +
		perClass*(same(a.Label, b.Label)+same(a.Rival, b.Rival)-same(a.Label, b.Rival)-same(a.Rival, b.Label))
}

// fit returns the checked rows' weights in each part of the kernel, averaged over the amplitudes.
func (k *kernel) fit(ctx context.Context, outcomes []Outcome) (plainWeights, localWeights []float64, err error) {
	plain, local := k.covariances(k.checked)
	wrong := make([]float64, len(k.checked))
	for c, i := range k.checked {
		if outcomes[i] == Wrong {
			wrong[c] = 1
		}
	}
	weights, evidence := make([][]float64, len(amplitudes)), make([]float64, len(amplitudes))
	for a, amplitude := range amplitudes {
		covariance := plain.Clone()
		simd.Axpy(amplitude, local.Data(), covariance.Data())
		weights[a], evidence[a], err = laplace(ctx, covariance, ints.Pick(k.priorMeans, k.checked), wrong)
		if err != nil {
			return nil, nil, err
		}
	}
	simd.Softmax(evidence)
	plainWeights, localWeights = make([]float64, len(wrong)), make([]float64, len(wrong))
	for a, amplitude := range amplitudes {
		simd.Axpy(evidence[a], weights[a], plainWeights)
		simd.Axpy(evidence[a]*amplitude, weights[a], localWeights)
	}
	return plainWeights, localWeights, nil
}

// laplace finds the weights a for which means + K·a are the likeliest log odds, by Newton's method,
// and the logarithm of the marginal likelihood. It is Algorithm 3.1 of Rasmussen and Williams.
func laplace(ctx context.Context, k simd.Matrix, means, y []float64) (a []float64, evidence float64, err error) {
	const (
		steps, halvings = 30, 20
		tolerance       = 1e-3 // a gain in log posterior too small to change a ranking
	)
	n := len(y)
	times := func(v []float64) []float64 {
		product := make([]float64, n)
		for i := range product {
			product[i] = simd.Dot(k.Row(i), v)
		}
		return product
	}
	logPosterior := func(a []float64) (sum float64) {
		for i, f := range times(a) {
			sum += math.Log(logistic((2*y[i]-1)*(means[i]+f))) - a[i]*f/2
		}
		return sum
	}
	a = make([]float64, n)
	best := logPosterior(a)
	system := simd.New(n, n)
	roots, next := make([]float64, n), make([]float64, n)
	for range steps {
		if err := ctx.Err(); err != nil {
			return nil, 0, err
		}
		for i, f := range times(a) {
			p := logistic(means[i] + f)
			roots[i] = math.Sqrt(p * (1 - p))
			next[i] = p*(1-p)*f + y[i] - p
		}
		for i, root := range roots {
			floats.Scale(root, floats.MulTo(system.Row(i), k.Row(i), roots))
			system.Row(i)[i]++
		}
		factor, ok := simd.Factorise(system)
		if !ok {
			return nil, 0, errors.New("audit: the verified rows could not be learned from; check their features")
		}
		solved := floats.MulTo(make([]float64, n), roots, times(next))
		factor.Solve(simd.View(n, 1, solved))
		floats.Sub(next, floats.MulTo(solved, solved, roots))
		for h := 0; h < halvings && !(logPosterior(next) >= best); h++ {
			floats.Scale(0.5, floats.AddTo(next, next, a))
		}
		gain := logPosterior(next) - best
		copy(a, next)
		best += gain
		evidence = best - factor.LogDeterminant()/2
		if gain < tolerance {
			break
		}
	}
	return a, evidence, nil
}

func logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

func logOdds(p, least float64) float64 { return math.Log((p + least) / (1 - p + least)) }

func standardised(x []float64) []float64 {
	mean, deviation := stat.PopMeanStdDev(x, nil)
	z := slices.Clone(x)
	floats.AddConst(-mean, z)
	floats.Scale(1/(deviation+tiny), z)
	return z
}
