package viz

import (
	"math"
	"slices"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/biasvar"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/viz/internal/axis"
)

// A Decomposition is a *[biasvar.Result] or a [biasvar.Curve].
type Decomposition interface {
	Curve() biasvar.Curve
}

// Tradeoff plots error, bias, variance, and any noise and training error, against the
// ladder's hyper-parameter, with bands of two standard errors. It marks the least error
// and the point where bias equals variance, and says so if either is at the
// edge of the ladder or there is no crossing.
//
// Simple models are always on the left, so an axis such as a penalty runs
// backwards. Values that are spaced geometrically get a log axis. Values that
// no axis suits, because they are out of order or geometric but for a zero,
// are set evenly at x = 0, 1, 2 and so on, under their own labels.
//
// If the error grows beyond ten times that of the simplest model, the y axis
// stops short and a note says so. [Figure.YLim] and [Figure.LogY] override that.
func Tradeoff(d Decomposition) *Figure {
	c, fig := curveOf("Tradeoff", d)
	if fig.err != nil {
		return fig
	}
	x, label := fig.ladderAxis(c.Axis)
	return tradeoff(fig, c, x, label)
}

// ladderAxis sets the x axis up for a ladder, and returns the place of each step and a label.
func (f *Figure) ladderAxis(a rml.Axis) (x []float64, label string) {
	x = a.Values
	label = a.Name
	backwards := slices.Clone(x)
	slices.Reverse(backwards)
	rising, falling := slices.IsSorted(x), slices.IsSorted(backwards)
	nonZero := slices.DeleteFunc(slices.Clone(x), func(v float64) bool { return v == 0 })
	switch {
	case !rising && !falling, len(nonZero) < len(x) && geometric(nonZero):
		f.spaceEvenly(x).xAxis.named = false
		x = ints.Floats(ints.UpTo(len(x)))
	case geometric(x):
		f.LogX().xAxis.reversed = !rising
	default:
		f.xAxis.reversed = !rising
	}
	if !rising {
		label += " (simple → complex)"
	}
	return x, label
}

// spaceEvenly labels x = 0, 1, 2 and so on with the values.
func (f *Figure) spaceEvenly(values []float64) *Figure {
	var names []string
	for _, v := range values {
		names = append(names, axis.Number(v))
	}
	return f.XTicks(ints.Floats(ints.UpTo(len(values))), names...)
}

// TradeoffByComplexity is [Tradeoff] against the expected complexity of the
// models, the c of Wu et al., Eq 8-10, in place of the hyper-parameter.
func TradeoffByComplexity(d Decomposition) *Figure {
	c, fig := curveOf("TradeoffByComplexity", d)
	if fig.err != nil {
		return fig
	}
	if c.Complexity == nil {
		return fig.fail("the curve has no Complexity, because its models are not rml.Measured; use Tradeoff")
	}
	if geometric(c.Complexity) {
		fig.LogX()
	}
	return tradeoff(fig, c, c.Complexity, "expected complexity")
}

// Errors plots a sweep's error beside its training error, with bands of two standard errors. Over
// a ladder of [biasvar.Rows] those are the learning curves. The x axis is that of [Tradeoff].
func Errors(d Decomposition) *Figure {
	c, fig := curveOf("Errors", d)
	if fig.err != nil {
		return fig
	}
	if c.TrainingError == nil {
		return fig.fail("Errors needs the training error; sweep with biasvar.Options{TrainingError: true}")
	}
	x, label := fig.ladderAxis(c.Axis)
	fig.fromZero = true
	return fig.Labels(label, c.Loss.String()).Add(term("error", x, c.Error, c.ErrorSE).Width(2), trainingTerm(x, c))
}

func curveOf(caller string, d Decomposition) (biasvar.Curve, *Figure) {
	if r, isResult := d.(*biasvar.Result); d == nil || isResult && r == nil {
		return biasvar.Curve{}, Plot().fail("%s has a nil result; check the error of the sweep", caller)
	}
	c := d.Curve()
	if err := c.Check(); err != nil {
		return c, Plot().fail("%s: %w", caller, err)
	}
	return c, Plot()
}

// geometric reports whether values span a wide range, and lie more evenly on a
// log axis than on a linear one.
func geometric(values []float64) bool {
	values = slices.Sorted(slices.Values(values))
	n := len(values)
	if n < 3 || values[0] <= 0 || values[n-1] < 8*values[0] {
		return false
	}
	widestGap := func(s axis.Scale) (widest float64) {
		at := func(i int) float64 { return s.Normalize(values[0], values[n-1], values[i]) }
		for i := 1; i < n; i++ {
			widest = max(widest, at(i)-at(i-1))
		}
		return widest
	}
	return widestGap(axis.Scale{Log: true}) < widestGap(axis.Scale{})
}

// term is one curve of a sweep, with a band of two standard errors if it has any.
func term(name string, x, y, se []float64) Layer {
	l := Line(x, y).Named(name).Width(curveWidth)
	if se != nil {
		l = l.Spread(se, 2)
	}
	l.wholeX = allWhole(x)
	return l
}

func trainingTerm(x []float64, c biasvar.Curve) Layer {
	return term("training error", x, c.TrainingError, c.TrainingErrorSE)
}

func tradeoff(fig *Figure, c biasvar.Curve, x []float64, label string) *Figure {
	fig.Labels(label, c.Loss.String())
	fig.Add(term("error", x, c.Error, c.ErrorSE).Width(2))
	fig.Add(term("bias", x, c.Bias, c.BiasSE), term("variance", x, c.Variance, c.VarianceSE))
	if slices.ContainsFunc(c.Noise, func(v float64) bool { return v != 0 }) {
		fig.Add(term("noise", x, c.Noise, nil))
	}
	if c.TrainingError != nil {
		fig.Add(trainingTerm(x, c))
	}
	if slices.Min(c.Variance) < 0 {
		fig.Add(HLine(0).Dash(Solid).Width(0.6))
	}
	fig.fromZero = true
	simplest := c.Error[0]
	if simplest > 0 && slices.Max(c.Error) > 10*simplest {
		fig.floor, fig.ceiling = min(0, slices.Min(c.Variance)), 2*simplest
	}

	b := c.Balance()
	least := "least error"
	if b.Minimum.Status != biasvar.Interior {
		least += " (at the edge)"
	}
	fig.Add(Mark(x[b.Minimum.Step], b.Minimum.Error, least))
	switch b.Crossing.Status {
	case biasvar.NoCrossing:
		return fig.Note("No crossing: bias exceeds variance at every step.")
	case biasvar.SimpleEdge:
		for step, bias := range c.Bias {
			if bias > c.Variance[step] {
				return fig.Note("No crossing is marked: bias starts no higher than variance, and passes it later.")
			}
		}
		return fig.Note("The crossing is at the edge or beyond: bias starts no higher than variance.")
	case biasvar.ComplexEdge:
		return fig.Add(markCrossing(x, c, b.Crossing, "bias = variance (at the edge)"))
	}
	return fig.Add(markCrossing(x, c, b.Crossing, "bias = variance"))
}

// markCrossing marks a crossing that lies past the first step. Where the drawn
// lines meet depends on the axes, so the mark is placed once they are known.
func markCrossing(x []float64, c biasvar.Curve, p biasvar.Point, label string) Layer {
	pair := func(v []float64) [2]float64 { return [2]float64(v[p.Step-1:]) }
	xs, bias, variance := pair(x), pair(c.Bias), pair(c.Variance)
	place := func(logX, logY bool) (x, y float64) {
		logX = logX && min(xs[0], xs[1]) > 0
		logY = logY && min(bias[0], bias[1], variance[0], variance[1]) > 0
		t := p.Position - float64(p.Step-1)
		before, after := math.Log(bias[0]/variance[0]), math.Log(bias[1]/variance[1])
		if logY {
			t = before / (before - after)
		}
		return axis.Scale{Log: logX}.Value(xs[0], xs[1], t), axis.Scale{Log: logY}.Value(bias[0], bias[1], t)
	}
	atX, atY := place(false, false)
	l := Mark(atX, atY, label).Marker(Diamond)
	l.place = place
	return l
}
