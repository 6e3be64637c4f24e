package paper

import (
	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml/biasvar"
	"github.com/rml-notebooks/robustml/rml/claim"
)

// A Gauge is one term of a sweep at one step, with its sampling error.
type Gauge struct {
	value      float64
	deviations []float64
}

// ErrorAt reads the error at a step of a sweep.
func ErrorAt(c biasvar.Curve, step int) Gauge { return Gauge{c.Error[step], c.Jackknife[step].Error} }

// BiasAt reads the bias at a step of a sweep.
func BiasAt(c biasvar.Curve, step int) Gauge { return Gauge{c.Bias[step], c.Jackknife[step].Bias} }

// VarianceAt reads the variance at a step of a sweep.
func VarianceAt(c biasvar.Curve, step int) Gauge {
	return Gauge{c.Variance[step], c.Jackknife[step].Variance}
}

// Below tests that g is less than other, by more than sampling error. Both must come
// from the same training sets: one sweep, or two with the same data and options.
func (g Gauge) Below(other Gauge) claim.Case {
	const rounding = 1e-12 // so that the same models, read twice, are a tie
	return claim.AtMost(g.value, other.value, rounding+biasvar.Decisive*floats.Distance(g.deviations, other.deviations, 2))
}

// Stepwise gathers a test of each step of a curve, from the second, against the step before.
func Stepwise(source string, c biasvar.Curve, test func(step int) claim.Case) claim.Evidence {
	var cases []claim.Case
	for step := 1; step < len(c.Error); step++ {
		cases = append(cases, test(step).On("%s from %.3g to %.3g", c.Axis.Name, c.Axis.Values[step-1], c.Axis.Values[step]))
	}
	return claim.Cases(source, cases...)
}
