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
// follows Student's t, with a scale that differs from row to row. That of a wrong one
// follows a Cauchy distribution, as wide as the gap between two labels taken at random.
// Labels are in units of their own spread.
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
	peak, rate, n := distuv.StudentsT{Sigma: 1, Nu: freedom}.Prob(0), 0.02, float64(len(residuals))
	for range rounds {
		var squares float64
		o.LogLikelihood = 0
		for i, r := range residuals {
			scale := max(leastScale, o.Scale*widths[i])
			z := r / scale
			right := (1 - rate) * peak / scale * math.Exp(-(freedom+1)/2*math.Log1p(z*z/freedom))
			wrong := rate / (math.Pi * math.Sqrt2 * (1 + r*r/2))
			o.Wrong[i] = wrong / (wrong + right)
			o.LogLikelihood += math.Log(wrong + right)
			squares += (1 - o.Wrong[i]) * (freedom + 1) / (freedom + z*z) * r * r / (widths[i] * widths[i])
		}
		// The prior on the rate is that of 50 more rows, all right, since a label that the
		// features hardly predict is as well explained by calling every one wrong.
		wrong := floats.Sum(o.Wrong)
		rate, o.Scale = min(0.4, (wrong+0.1)/(n+50)), max(leastScale, math.Sqrt(squares/(n-wrong+1e-9)))
	}
	return o
}

// Combine returns the weighted sum of the opinions, with an intercept, that best
// predicts the labels of their first rows, and each opinion's share of the weight. It
// is a ridge regression that shrinks towards the plain mean, and that counts each row
// by its trust.
func Combine(opinions []*mat.Dense, labels, trust []float64) (predictions, shares []float64) {
	rows, _ := opinions[0].Dims()
	n := len(opinions)
	x := mat.NewDense(rows, n+1, nil)
	for i := range rows {
		for f, opinion := range opinions {
			x.Set(i, f, opinion.At(i, 0))
		}
		x.Set(i, n, 1)
	}
	weights := mat.NewVecDense(n+1, append(slices.Repeat([]float64{1 / float64(n)}, n), 0))
	residuals, slope, curvature := make([]float64, len(labels)), mat.NewVecDense(n+1, nil), mat.NewSymDense(n+1, nil)
	for i, y := range labels {
		residuals[i] = y - mat.Dot(x.RowView(i), weights)
		slope.AddScaledVec(slope, trust[i]*residuals[i], x.RowView(i))
		curvature.SymRankOne(curvature, trust[i], x.RowView(i))
	}
	// The prior gives each weight a standard deviation of about a fifth.
	shrinkage := 25*stat.MomentAbout(2, residuals, 0, trust) + 1e-6
	for f := range n + 1 {
		curvature.SetSym(f, f, curvature.At(f, f)+shrinkage)
	}
	var step mat.VecDense
	if step.SolveVec(curvature, slope) == nil {
		weights.AddVec(weights, &step)
	}
	predictions, shares = make([]float64, rows), make([]float64, n)
	mat.NewVecDense(rows, predictions).MulVec(x, weights)
	for f := range shares {
		shares[f] = max(0, weights.AtVec(f))
	}
	floats.Scale(1/max(floats.Sum(shares), 1e-100), shares)
	return predictions, shares
}
