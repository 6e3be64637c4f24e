package biasvar

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/batch"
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
		return nil, fmt.Errorf("biasvar: the model predicts the classes %q, not %q; "+
			"read the rows with model.Schema().Read", p.Classes, s.Classes)
	}
	truth := labelsAsTruth(d).Mean
	outputs := s.Outputs()
	embedded := batch.Interleave(p)
	l.embed(embedded, outputs)
	losses := make([]float64, d.Len())
	for i := range losses {
		losses[i] = l.ofEmbedded(embedded[i*outputs:][:outputs], truth.RawRowView(i))
	}
	return losses, nil
}

// embed moves predictions into the space in which the loss averages them. For log loss they become
// logarithms, and for 0-1 loss one vote for the first likeliest class.
func (l Loss) embed(predictions []float64, outputs int) {
	if l == Squared {
		return
	}
	for f := range slices.Chunk(predictions, outputs) {
		if l == ZeroOne {
			best := floats.MaxIdx(f)
			clear(f)
			f[best] = 1
			continue
		}
		total := 0.0
		for k := range f {
			f[k] = max(f[k], rml.MinProbability)
			total += f[k]
		}
		for k := range f {
			f[k] = math.Log(f[k] / total)
		}
	}
}

// ofEmbedded returns the loss of an embedded prediction f against a truth t, less any noise
// that does not depend on f.
func (l Loss) ofEmbedded(f, t []float64) float64 {
	switch l {
	case Log:
		return 0 - simd.Dot(t, f)
	case ZeroOne:
		return 1 - simd.Dot(t, f)
	}
	sum := 0.0
	for k := range f {
		sum += (f[k] - t[k]) * (f[k] - t[k])
	}
	return sum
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
	var logZ [1]float64
	copy(g, meanLog)
	simd.SoftmaxRows(g, len(g), logZ[:])
	// E KL(g‖f) = −ln Z. Both divergences are positive but for rounding.
	return terms{-floats.Dot(t, meanLog), max(0, stat.KullbackLeibler(t, g)), max(0, -logZ[0]), stat.Entropy(t)}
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
