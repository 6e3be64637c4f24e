package biasvar

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
)

// A Curve is error and its parts against complexity: the E(c), B(c) and V(c) of
// Eq 10. Each slice has an entry for each step, simplest first. A curve can also
// be filled in from formulas; it needs only Axis, Error, Bias and Variance.
type Curve struct {
	Axis rml.Axis
	Loss Loss
	// Complexity is the models' mean complexity, the c = g(λ) of Eq 8-9. It is
	// nil unless they are [rml.Measured].
	Complexity []float64

	Error, Bias, Variance, Noise []float64
	// Standard errors, from the choice of training sets. Those of bias and variance
	// run high where the terms jump: under 0-1 loss, or log loss at its floor.
	ErrorSE, BiasSE, VarianceSE []float64
	// Jackknife says how the sampling errors go together, so that two steps, or two
	// curves of one sweep, can be compared more sharply than their own standard
	// errors allow. Without it, comparisons take the curve to be exact.
	Jackknife []Deviations

	// TrainingError is the mean loss of the models on the labels that they were trained on, with
	// the weights that those had. It needs [Options.TrainingError], and only the curve of a whole
	// sweep has it: not that of some rows, nor of a weighted or shifted result.
	TrainingError, TrainingErrorSE []float64
}

// Deviations are the sampling error of one step, split among groups of replicates.
// The length of each vector is a standard error, and the distance between two is the
// standard error of a difference.
type Deviations struct {
	Error, Bias, Variance []float64
}

func split(deviations []float64) Deviations {
	n := len(deviations) / noiseTerm
	return Deviations{deviations[errorTerm*n:][:n], deviations[biasTerm*n:][:n], deviations[varianceTerm*n:][:n]}
}

func (c Curve) deviations(step int) Deviations {
	if len(c.Jackknife) != len(c.Error) {
		return Deviations{}
	}
	return c.Jackknife[step]
}

// differenceSE returns the standard error of a difference from the deviations of its
// two sides. Those of an exact side are missing, and count as zeros.
func differenceSE(a, b []float64) float64 {
	n := min(len(a), len(b))
	gap := floats.Distance(a[:n], b[:n], 2)
	return math.Sqrt(gap*gap + floats.Dot(a[n:], a[n:]) + floats.Dot(b[n:], b[n:]))
}

// append adds a step with these terms and deviations.
func (c *Curve) append(t, deviations []float64) {
	d := split(deviations)
	c.Error, c.ErrorSE = append(c.Error, t[errorTerm]), append(c.ErrorSE, floats.Norm(d.Error, 2))
	c.Bias, c.BiasSE = append(c.Bias, t[biasTerm]), append(c.BiasSE, floats.Norm(d.Bias, 2))
	c.Variance, c.VarianceSE = append(c.Variance, t[varianceTerm]), append(c.VarianceSE, floats.Norm(d.Variance, 2))
	c.Noise = append(c.Noise, t[noiseTerm])
}

// Curve returns c, so that whatever takes a [Result] for its curve takes a Curve.
func (c Curve) Curve() Curve { return c }

// NoiseInBias returns the curve with bias measured against the labels and not the
// truth, as Eq 5 prints it and as a real table forces. The minimum stays where it
// is, but the crossing moves or vanishes.
func (c Curve) NoiseInBias() Curve {
	if len(c.Noise) != len(c.Bias) {
		return c
	}
	c.Bias = floats.AddTo(make([]float64, len(c.Bias)), c.Bias, c.Noise)
	c.Noise = make([]float64, len(c.Bias))
	if c.Loss == ZeroOne {
		c.BiasSE = nil // this noise has a sampling error of its own
	}
	return c
}

type column struct {
	name     string
	values   []float64
	required bool
}

func (c Curve) columns() []column {
	return []column{
		{c.Axis.Name, c.Axis.Values, true}, {"complexity", c.Complexity, false},
		{"error", c.Error, true}, {"bias", c.Bias, true}, {"variance", c.Variance, true}, {"noise", c.Noise, false},
		{"error_se", c.ErrorSE, false}, {"bias_se", c.BiasSE, false}, {"variance_se", c.VarianceSE, false},
		{"training_error", c.TrainingError, false}, {"training_error_se", c.TrainingErrorSE, false},
	}
}

// Check returns an error unless the curve has a finite value for each step in each
// slice that it uses. The curves of a [Result] always do.
func (c Curve) Check() error {
	steps := len(c.Axis.Values)
	for _, col := range c.columns() {
		if col.values == nil && !col.required {
			continue
		}
		if steps == 0 || len(col.values) != steps || slices.ContainsFunc(col.values, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }) {
			return fmt.Errorf("biasvar: the curve needs steps, and a finite %q for each of its %d", col.name, steps)
		}
	}
	return nil
}

// Frame returns a line for each step: the hyper-parameter under its own name, then
// complexity, error, bias, variance, noise, error_se, bias_se, variance_se, training_error
// and training_error_se. Slices that are nil are left out.
func (c Curve) Frame() dataframe.DataFrame { return c.frame() }

func (c Curve) frame(first ...series.Series) dataframe.DataFrame {
	if err := c.Check(); err != nil {
		return dataframe.DataFrame{Err: err}
	}
	all := slices.Clone(first)
	for _, col := range c.columns() {
		if col.values != nil {
			all = append(all, series.New(col.values, series.Float, col.name))
		}
	}
	// An axis called "noise" or "bias" must not make gota rename the real one.
	axis := &all[len(first)]
	if axis.Name == "row" || axis.Name == "label" || slices.ContainsFunc(all[len(first)+1:], func(s series.Series) bool { return s.Name == axis.Name }) {
		axis.Name += "_value"
	}
	return dataframe.New(all...)
}
