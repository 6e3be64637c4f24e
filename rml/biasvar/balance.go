package biasvar

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"gonum.org/v1/gonum/floats"
)

// A Status says where on the ladder a balance point lies.
type Status int

// Only Interior locates a point. The edges say that it lies at that end of the
// ladder or beyond.
const (
	Undefined   Status = iota // the curve fails [Curve.Check]
	Interior                  // between the ends of the ladder
	SimpleEdge                // at the simplest step
	ComplexEdge               // at the most complex step
	NoCrossing                // bias exceeds variance at every step
)

// String describes the status in a few words.
func (s Status) String() string {
	switch s {
	case Interior:
		return "inside the ladder"
	case SimpleEdge:
		return "at the simple edge of the ladder"
	case ComplexEdge:
		return "at the complex edge of the ladder"
	case NoCrossing:
		return "no crossing"
	}
	return "undefined"
}

// A Point is a place on a curve. If its status is NoCrossing or Undefined, Step is
// -1 and the numbers are NaN.
type Point struct {
	Status Status
	// Step is the first step at or past the point.
	Step int
	// Position counts steps too, with a fraction for a point between two. The
	// fields below are interpolated linearly there.
	Position float64
	// Value is the hyper-parameter, the λ* of Eq 11.
	Value float64
	// Complexity is the c* of Eq 12, or NaN if the curve has no complexity.
	Complexity float64

	Error, Bias, Variance float64
}

// Found reports whether the point is on the ladder, at an edge or inside.
func (p Point) Found() bool { return p.Status != NoCrossing && p.Status != Undefined }

// Balance holds the two meanings of a balance point. Assumption 1 takes them to
// be the same, but a minimum needs the slopes of bias and variance to cancel, not
// their values to agree.
type Balance struct {
	Axis string // the name of the hyper-parameter
	// Minimum is the simplest step with the least error (Eq 11).
	Minimum Point
	// Crossing is where bias first falls to the variance (Eq 18). It is at the
	// simple edge if bias starts no higher.
	Crossing Point
}

// Balance finds both balance points.
func (c Curve) Balance() Balance {
	if c.Check() != nil {
		return Balance{c.Axis.Name, nowhere(Undefined), nowhere(Undefined)}
	}
	return Balance{c.Axis.Name, c.minimum(), c.crossing()}
}

func (c Curve) minimum() Point {
	// A tree that has stopped growing gives equal errors, but for rounding.
	least := floats.Min(c.Error)
	return c.point(float64(slices.IndexFunc(c.Error, func(e float64) bool { return e <= least+1e-12*math.Abs(least) })))
}

func (c Curve) crossing() Point {
	gap := floats.SubTo(make([]float64, len(c.Bias)), c.Bias, c.Variance)
	switch step := slices.IndexFunc(gap, func(g float64) bool { return g <= 0 }); step {
	case -1:
		return nowhere(NoCrossing)
	case 0:
		return c.point(0)
	default:
		return c.point(float64(step-1) + gap[step-1]/(gap[step-1]-gap[step]))
	}
}

func (c Curve) point(position float64) Point {
	below, above := int(position), int(math.Ceil(position))
	at := func(values []float64) float64 {
		if values == nil {
			return math.NaN()
		}
		return values[below] + (position-float64(below))*(values[above]-values[below])
	}
	status := Interior
	if above == 0 {
		status = SimpleEdge
	} else if below == len(c.Error)-1 {
		status = ComplexEdge
	}
	return Point{status, above, position, at(c.Axis.Values), at(c.Complexity), at(c.Error), at(c.Bias), at(c.Variance)}
}

func nowhere(s Status) Point {
	nan := math.NaN()
	return Point{s, -1, nan, nan, nan, nan, nan, nan}
}

// String describes both points in a sentence.
func (b Balance) String() string {
	describe := func(what string, p Point) string {
		if !p.Found() {
			return p.Status.String()
		}
		s := fmt.Sprintf("%s at %s = %.4g", what, b.Axis, p.Value)
		if p.Status != Interior {
			s += " (" + p.Status.String() + ")"
		}
		return s
	}
	return describe("least error", b.Minimum) + "; " + describe("crossing", b.Crossing)
}

// Frame returns a line for the minimum and a line for the crossing.
func (b Balance) Frame() dataframe.DataFrame {
	m, x := b.Minimum, b.Crossing
	pair := func(name string, a, b float64) series.Series { return series.New([]float64{a, b}, series.Float, name) }
	return dataframe.New(
		series.New([]string{"least error", "bias = variance"}, series.String, "point"),
		series.New([]string{m.Status.String(), x.Status.String()}, series.String, "status"),
		pair(b.Axis, m.Value, x.Value), pair("complexity", m.Complexity, x.Complexity),
		pair("error", m.Error, x.Error), pair("bias", m.Bias, x.Bias), pair("variance", m.Variance, x.Variance),
	)
}
