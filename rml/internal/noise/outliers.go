package noise

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Outliers explains the residuals of a regression as a mixture. That of a right label
// follows Student's t, with a scale that differs from row to row. For a wrong one, it is
// the logarithm of the size that follows Student's t, which suits both errors of every
// size and one slip made again and again. Labels are in units of their own spread.
type Outliers struct {
	Wrong         []float64 // each row's chance of a wrong label
	Scale         float64   // of a right label's residual, where its width is 1
	LogLikelihood float64
}

// leastScale keeps a label that the features fix exactly from being accused for the
// sake of a model's own small errors.
const leastScale = 0.01

// FitOutliers fits the mixture. The scale of a row is in proportion to its width; with
// nil widths, all are alike.
func FitOutliers(residuals, widths []float64) Outliers {
	if widths == nil {
		widths = slices.Repeat([]float64{1}, len(residuals))
	}
	best := Outliers{LogLikelihood: math.Inf(-1)}
	for _, freedom := range []float64{3, 6, 20} {
		if o := fitOutliers(residuals, widths, freedom); !(o.LogLikelihood <= best.LogLikelihood) {
			best = o
		}
	}
	return best
}

func fitOutliers(residuals, widths []float64, freedom float64) Outliers {
	sizes := make([]float64, len(residuals))
	for i, r := range residuals {
		sizes[i] = math.Abs(r) / widths[i]
	}
	slices.Sort(sizes)
	o := Outliers{Wrong: make([]float64, len(residuals)), Scale: max(leastScale, 1.4*sizes[len(sizes)/2])}
	rate, n := NumberErrors.start, float64(len(residuals))
	// A typical error is at least the spread of the labels, and well clear of the noise.
	least := math.Log(max(1, 4*o.Scale))
	centre, spread := least, 1.0 // of the logarithms of the errors
	right, wrong := newStudent(freedom), newStudent(3)
	for range rounds {
		const prior = 3 // a pseudo-count of errors, like those that the search starts from
		squares, weights, logs, logSquares := 0.0, float64(prior), prior*least, float64(prior)
		o.LogLikelihood = 0
		for i, r := range residuals {
			size, scale := max(math.Abs(r), leastScale), max(leastScale, o.Scale*widths[i])
			log := math.Log(size)
			ifRight, weightRight := right.at(r / scale)
			ifWrong, weightWrong := wrong.at((log - centre) / spread)
			// Below the noise an error is no error, and that density would rise without bound.
			ifRight, ifWrong = (1-rate)*ifRight/scale, rate*ifWrong/(2*spread*max(size, 4*scale))
			w := ifWrong / (ifWrong + ifRight)
			o.Wrong[i] = w
			o.LogLikelihood += math.Log(ifWrong + ifRight)
			squares += (1 - w) * weightRight * r * r / (widths[i] * widths[i])
			weights += w * weightWrong
			logs += w * weightWrong * log
			logSquares += w * weightWrong * (log - centre) * (log - centre)
		}
		count := floats.Sum(o.Wrong)
		rate, o.Scale = min(0.4, NumberErrors.rate(count, n)), max(leastScale, math.Sqrt(squares/(n-count+1e-9)))
		centre = max(least, logs/weights)
		spread = math.Sqrt(logSquares / (count + prior))
	}
	return o
}

// A student is a standard t distribution.
type student struct{ freedom, peak float64 }

func newStudent(freedom float64) student {
	return student{freedom, distuv.StudentsT{Sigma: 1, Nu: freedom}.Prob(0)}
}

// at returns the density at z, and the weight that EM gives to a value there.
func (s student) at(z float64) (density, weight float64) {
	return s.peak * math.Exp(-(s.freedom+1)/2*math.Log1p(z*z/s.freedom)), (s.freedom + 1) / (s.freedom + z*z)
}

// Stack returns the weighted sum of the base models' predictions, with an intercept, that best
// predicts the labels of some of their rows, and each model's share of the weight. It
// is a ridge regression that shrinks towards the plain mean, and that counts each row
// by its trust. The last of the coefficients is the intercept.
func Stack(
	outOfFold []*mat.Dense, labelled []int, labels, trust []float64,
) (predictions, shares, coefficients []float64) {
	rows, _ := outOfFold[0].Dims()
	n := len(outOfFold)
	x := mat.NewDense(rows, n+1, nil)
	for i := range rows {
		for f, model := range outOfFold {
			x.Set(i, f, model.At(i, 0))
		}
		x.Set(i, n, 1)
	}
	weights := mat.NewVecDense(n+1, append(slices.Repeat([]float64{1 / float64(n)}, n), 0))
	residuals := make([]float64, len(labels))
	gradient := mat.NewVecDense(n+1, nil)
	hessian := mat.NewSymDense(n+1, nil)
	for i, y := range labels {
		row := x.RowView(labelled[i])
		residuals[i] = y - mat.Dot(row, weights)
		gradient.AddScaledVec(gradient, trust[i]*residuals[i], row)
		hessian.SymRankOne(hessian, trust[i], row)
	}
	// The prior gives each weight a standard deviation of about a fifth.
	shrinkage := 25*stat.MomentAbout(2, residuals, 0, trust) + 1e-6
	for f := range n + 1 {
		hessian.SetSym(f, f, hessian.At(f, f)+shrinkage)
	}
	var step mat.VecDense
	if step.SolveVec(hessian, gradient) == nil {
		weights.AddVec(weights, &step)
	}
	predictions, shares = make([]float64, rows), make([]float64, n)
	mat.NewVecDense(rows, predictions).MulVec(x, weights)
	for f := range shares {
		shares[f] = max(0, weights.AtVec(f))
	}
	floats.Scale(1/max(floats.Sum(shares), 1e-100), shares)
	return predictions, shares, weights.RawVector().Data
}
