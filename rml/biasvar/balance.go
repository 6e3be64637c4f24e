package biasvar

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"gonum.org/v1/gonum/floats"
)

// A Meaning is one of the two things that Wu et al. call a balance point.
type Meaning int

// The meanings; see [Balance].
const (
	Minimum Meaning = iota
	Crossing
)

// String describes the meaning in a few words.
func (m Meaning) String() string {
	if m == Crossing {
		return "bias = variance"
	}
	return "least error"
}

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
// -1 and the numbers are NaN, but for the Low and High of a missing crossing.
type Point struct {
	Status Status
	// Step is the first step at or past the point.
	Step int
	// Position counts steps too, with a fraction for a point between two. Value
	// and the fields after it are interpolated linearly there.
	Position float64
	// Low and High are the positions between which sampling error, or a tie, leaves
	// the point open; see [Decisive]. +Inf is a crossing beyond the ladder.
	Low, High float64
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
func (c Curve) Balance() Balance { return Balance{c.Axis.Name, c.Point(Minimum), c.Point(Crossing)} }

// Point finds the balance point under one meaning.
func (c Curve) Point(m Meaning) Point {
	if c.Check() != nil || m != Minimum && m != Crossing {
		return nowhere(Undefined)
	}
	if m == Minimum {
		return c.minimum()
	}
	return c.crossing()
}

func (c Curve) minimum() Point {
	least := floats.Min(c.Error)
	best := slices.IndexFunc(c.Error, func(e float64) bool { return e <= least+rounding*math.Abs(least) })
	p := c.point(float64(best))
	p.Low, p.High = p.Position, p.Position
	for step, e := range c.Error {
		if e-c.Error[best] <= Decisive*c.widening()*differenceSE(c.deviations(step).Error, c.deviations(best).Error)+rounding*math.Abs(e) {
			p.Low, p.High = min(p.Low, float64(step)), max(p.High, float64(step))
		}
	}
	return p
}

func (c Curve) crossing() Point {
	at := func(errors float64) float64 {
		gaps := make([]float64, len(c.Bias))
		for step := range gaps {
			d := c.deviations(step)
			gaps[step] = c.Bias[step] - c.Variance[step] + errors*differenceSE(d.Bias, d.Variance)
		}
		return firstZero(gaps)
	}
	p := nowhere(NoCrossing)
	if position := at(0); !math.IsInf(position, 1) {
		p = c.point(position)
	}
	p.Low, p.High = at(-Decisive*c.widening()), at(Decisive*c.widening())
	return p
}

// rounding is the relative difference below which two errors are a tie, as they are
// once a tree has stopped growing.
const rounding = 1e-12

// firstZero returns the position at which gaps first fall to zero, or +Inf.
func firstZero(gaps []float64) float64 {
	switch step := slices.IndexFunc(gaps, func(g float64) bool { return g <= 0 }); step {
	case -1:
		return math.Inf(1)
	case 0:
		return 0
	default:
		return float64(step-1) + gaps[step-1]/(gaps[step-1]-gaps[step])
	}
}

// interpolate reads values at a position. It gives NaN where there are none.
func interpolate(values []float64, position float64) float64 {
	if values == nil || math.IsInf(position, 1) {
		return math.NaN()
	}
	below, above := int(position), int(math.Ceil(position))
	return values[below] + (position-float64(below))*(values[above]-values[below])
}

func (c Curve) point(position float64) Point {
	at := func(values []float64) float64 { return interpolate(values, position) }
	status := Interior
	if position == 0 {
		status = SimpleEdge
	} else if int(position) == len(c.Error)-1 {
		status = ComplexEdge
	}
	return Point{
		Status: status, Step: int(math.Ceil(position)), Position: position, Value: at(c.Axis.Values),
		Complexity: at(c.Complexity), Error: at(c.Error), Bias: at(c.Bias), Variance: at(c.Variance),
	}
}

func nowhere(s Status) Point {
	nan := math.NaN()
	return Point{s, -1, nan, nan, nan, nan, nan, nan, nan, nan}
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
		series.New([]string{Minimum.String(), Crossing.String()}, series.String, "point"),
		series.New([]string{m.Status.String(), x.Status.String()}, series.String, "status"),
		pair(b.Axis, m.Value, x.Value), pair("complexity", m.Complexity, x.Complexity),
		pair("error", m.Error, x.Error), pair("bias", m.Bias, x.Bias), pair("variance", m.Variance, x.Variance),
	)
}
