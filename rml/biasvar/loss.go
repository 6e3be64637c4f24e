package biasvar

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// A Loss is a loss with an exact identity, row by row and on average:
//
//	error = noise + bias + variance
//
// Below, f is a model's prediction, E averages over training sets, and t is the
// truth: the mean of the label at that row, or its class probabilities. A real
// table shows only its labels, so there t is the label and noise is 0; whatever
// noise the labels have is part of the bias.
type Loss int

// The losses.
const (
	// Squared is ‖y − f‖², on a target or on class probabilities (Eq 3-6):
	//
	//	noise = E‖y − t‖²   bias = ‖t − E f‖²   variance = E‖f − E f‖²
	//
	// Eq 4-5 measure bias from y and then add noise, which counts it twice.
	Squared Loss = iota

	// Log is −ln f(y), with f floored at [rml.MinProbability]. With g the
	// normalised geometric mean of the predictions (Heskes, 1998):
	//
	//	noise = H(t)   bias = KL(t‖g)   variance = E KL(g‖f)
	Log

	// ZeroOne is 1 when the likeliest class is wrong (Domingos, 2000). Bias is 1
	// if the commonest prediction is not the truth's likeliest class y*. Variance
	// is the chance of straying from y* where there is no bias, and minus the
	// chance of straying onto y* where there is: it helps a biased row. Noise
	// carries Domingos's factor c₁, so it varies with the model.
	ZeroOne
)

// String returns the name of the loss.
func (l Loss) String() string {
	switch l {
	case Squared:
		return "squared loss"
	case Log:
		return "log loss"
	case ZeroOne:
		return "0-1 loss"
	}
	return fmt.Sprintf("Loss(%d)", int(l))
}

func (l Loss) check(task rml.Task) error {
	switch {
	case l < Squared || l > ZeroOne:
		return fmt.Errorf("biasvar: unknown loss %d; use Squared, Log or ZeroOne", l)
	case l != Squared && task == rml.Regression:
		return fmt.Errorf("biasvar: %v needs classes, and the label is a number; use Squared", l)
	}
	return nil
}

// PerRow returns the loss of each row of d under one model's predictions, in the
// units of a sweep. It is the l(y, f(x)) of Eq 28.
func (l Loss) PerRow(p *rml.Predictions, d *rml.Dataset) ([]float64, error) {
	if _, err := d.Training(); err != nil {
		return nil, err
	}
	s := d.Schema()
	if err := cmp.Or(l.check(s.Task()), p.Check(d)); err != nil {
		return nil, err
	}
	if !slices.Equal(p.Classes, s.Classes) {
		return nil, fmt.Errorf("biasvar: the model predicts the classes %q, not %q; read the rows with model.Schema().Read", p.Classes, s.Classes)
	}
	n, truth := d.Len(), labelsAsTruth(d).Mean.RawMatrix()
	losses, x := simd.New(n, 1), simd.View(n, truth.Cols, mat.DenseCopyOf(p.Values).RawMatrix().Data)
	l.measure(losses, x, simd.View(n, truth.Cols, truth.Data), ints.UpTo(n))
	return losses.Data(), nil
}

// measure sets the losses of some rows at each step, less any noise that does not depend
// on the prediction. Each row of x is a bundle of predictions, with a lane for each step.
// It embeds them in the space in which the loss averages them.
//
// For squared loss, that is as their distance from the truth. Rounding is then small beside
// the error however large the labels are, and so is its effect on the merging of shards.
func (l Loss) measure(losses, x, truth simd.Matrix, rows []int) {
	if l == Squared {
		simd.Miss(losses, x, truth, rows)
		return
	}
	for i, row := range rows {
		if l == Log {
			measureLog(losses.Row(i), x.Row(i), truth.Row(row))
		} else {
			measureZeroOne(losses.Row(i), x.Row(i), truth.Row(row))
		}
	}
}

// measureLog embeds probabilities as their logarithms.
func measureLog(losses, p, t []float64) {
	steps := len(losses)
	for step := range steps {
		total, loss := 0.0, 0.0
		for k := range t {
			total += max(p[k*steps+step], rml.MinProbability)
		}
		for k := range t {
			at := k*steps + step
			p[at] = math.Log(max(p[at], rml.MinProbability) / total)
			loss -= t[k] * p[at]
		}
		losses[step] = loss
	}
}

// measureZeroOne embeds probabilities as one vote for the first likeliest class.
func measureZeroOne(losses, p, t []float64) {
	steps := len(losses)
	for step := range steps {
		best, top := 0, p[step]
		for k := range t {
			at := k*steps + step
			if p[at] > top {
				best, top = k, p[at]
			}
			p[at] = 0
		}
		p[best*steps+step], losses[step] = 1, 1-t[best]
	}
}

// terms are the parts of one row's error at one step.
type terms [4]float64

// Places in terms. Those before noiseTerm get standard errors.
const (
	errorTerm = iota
	biasTerm
	varianceTerm
	noiseTerm
)

// decompose splits log or 0-1 loss against a truth t, given the mean of the embedded
// predictions. It sets central to the prediction that bias is measured from. Squared loss
// is split by [jackknife.squared].
func (l Loss) decompose(central, mean, t []float64) terms {
	if l == Log {
		return decomposeLog(central, mean, t)
	}
	copy(central, mean)
	return decomposeZeroOne(mean, t)
}

func decomposeLog(g, meanLog, t []float64) terms {
	logZ := floats.LogSumExp(meanLog)
	for k, v := range meanLog {
		g[k] = math.Exp(v - logZ)
	}
	// E KL(g‖f) = −ln Z. Both divergences are positive but for rounding.
	return terms{-floats.Dot(t, meanLog), max(0, stat.KullbackLeibler(t, g)), max(0, -logZ), stat.Entropy(t)}
}

func decomposeZeroOne(votes, t []float64) terms {
	best := floats.MaxIdx(t)
	bias, variance := 0.0, 1-votes[best]
	if mode(votes) != best {
		bias, variance = 1, 0-votes[best]
	}
	// Noise hurts when y* is predicted, and helps when a stray prediction meets it.
	noise := votes[best] * (1 - t[best])
	for k := range t {
		if k != best {
			noise -= votes[k] * t[k]
		}
	}
	return terms{1 - floats.Dot(votes, t), bias, variance, noise}
}

// mode returns the first class with the most votes. Shares of a vote are running
// means, so a tie may be out by rounding.
func mode(votes []float64) int {
	top := 0
	for k, share := range votes {
		if share > votes[top]+1e-10 {
			top = k
		}
	}
	return top
}
