package moda

import (
	"fmt"
	"iter"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml/internal/encode"
)

// Linear is the oracle of a linear separator: every region is the whole space. Its
// weak learner returns the coordinate of largest edge, so boosting is greedy coordinate
// descent. A category has a coordinate for each level, and a missing value is the
// training mean.
//
// An edge is relative to a coordinate's largest value, so one wild value can keep a
// feature from being chosen. Correct it, or set Newton.
//
// With [Stumps] as the weak learner it makes boosted stumps.
type Linear struct {
	// NoIntercept makes the separator pass through the origin, as in Long and
	// Servedio's setting. Otherwise a constant is one of the coordinates, and numbers
	// are centred.
	NoIntercept bool
	// Newton moves all the coordinates at once, in Newton's direction. In a few
	// rounds that finds the exact minimiser of the loss over linear models, and stops
	// with [NoEdge]. It takes up to 1,024 coordinates.
	Newton bool
}

func (o Linear) weak() WeakLearner {
	if o.Newton {
		return newton{o}
	}
	return coordinates{o}
}

func (o Linear) hasOptions() bool { return o != Linear{} }

// Regions implements [Oracle].
func (Linear) Regions(s *State) iter.Seq[Region] {
	return func(yield func(Region) bool) {
		for more := true; more; {
			more = s.offer(yield, s.Everywhere())
		}
	}
}

// A coordinate is a hypothesis: (v − Shift)·Scale, where v is a number, or whether a
// category has a level, or Fill if the feature is missing.
type coordinate struct {
	Feature            int // −1 for the constant
	Level              int // −1 for a number
	Fill, Shift, Scale float64
}

func (c coordinate) At(x []float64) float64 {
	v := 0.0
	switch {
	case c.Feature < 0 || math.IsNaN(x[c.Feature]):
		v = c.Fill
	case c.Level < 0:
		v = x[c.Feature]
	case int(x[c.Feature]) == c.Level:
		v = 1
	}
	return (v - c.Shift) * c.Scale
}

// An affine is a sum of coordinates.
type affine []coordinate

func (a affine) At(x []float64) (sum float64) {
	for _, c := range a {
		sum += c.At(x)
	}
	return sum
}

// A design is the coordinates that are not zero throughout, and their values.
type design struct {
	coordinates []coordinate
	values      [][]float64 // by coordinate and row, divided by largest
	largest     []float64
}

func (o Linear) design(s *State) (*design, bool) {
	return s.design.get(s, func() (*design, error) {
		if err := encode.CheckSize(len(s.x), s.Encoder.Width()); err != nil {
			return nil, fmt.Errorf("moda: %w", err)
		}
		d := new(design)
		if !o.NoIntercept {
			d.add(s, coordinate{Feature: -1, Level: -1, Fill: 1, Scale: 1})
		}
		for j, c := range encode.Fit(s.data, false) {
			for level, share := range c.Shares {
				d.add(s, coordinate{Feature: j, Level: level, Fill: share, Scale: 1})
			}
			// Centring a constant would leave only its rounding error.
			if len(c.Shares) == 0 && (o.NoIntercept || s.Encoder[j].Scale != 0) {
				number := coordinate{j, -1, c.Mean, c.Mean, 1}
				if o.NoIntercept {
					number.Shift = 0
				}
				d.add(s, number)
			}
		}
		return d, nil
	})
}

func (d *design) add(s *State, c coordinate) {
	values := make([]float64, len(s.x))
	for i, x := range s.x {
		values[i] = c.At(x)
	}
	largest := floats.Norm(values, math.Inf(1))
	if largest == 0 {
		return
	}
	for i := range values {
		values[i] /= largest
	}
	d.coordinates, d.values, d.largest = append(d.coordinates, c), append(d.values, values), append(d.largest, largest)
}

// coordinates is the weak learner that returns the coordinate of largest edge.
type coordinates struct{ Linear }

func (l coordinates) Learn(s *State, _ Region) (best Hypothesis) {
	d, ok := l.design(s)
	if !ok {
		return nil
	}
	most := 0.0
	for j, values := range d.values {
		if edge := math.Abs(floats.Dot(values, s.residual)) / s.meanWeight; edge > most+tie {
			best = affine{d.coordinates[j]}
			most = edge
		}
	}
	return best
}

// newton is the weak learner that returns Newton's direction.
type newton struct{ Linear }

const maxNewton = 1024

func (l newton) Learn(s *State, _ Region) Hypothesis {
	d, ok := l.design(s)
	if !ok || len(d.values) == 0 {
		return nil
	}
	n := len(d.values)
	if n > maxNewton {
		s.Fail(fmt.Errorf("moda: %d coordinates are over Newton's limit of %d; use fewer columns, or leave Newton unset",
			n, maxNewton))
		return nil
	}
	// The curvature is σ′. The line search makes up for errors in it. Its floor keeps
	// in play the rows that are beyond the range of a bounded link.
	curvature, scaled := make([]float64, len(s.x)), make([]float64, len(s.x))
	for i, z := range s.score {
		weight, step := s.options.Loss.Weight, 1e-5*(1+math.Abs(z))
		slope := math.Abs(weight(s.y[i], z+step)-weight(s.y[i], z-step)) / (2 * step)
		curvature[i] = s.mass[i]*slope + 1e-9*math.Abs(s.residual[i])
	}
	hessian, gradient := mat.NewSymDense(n, nil), mat.NewVecDense(n, nil)
	for j, values := range d.values {
		if s.failed() {
			return nil
		}
		gradient.SetVec(j, floats.Dot(values, s.residual))
		floats.MulTo(scaled, values, curvature)
		for k := range j + 1 {
			hessian.SetSym(j, k, floats.Dot(scaled, d.values[k]))
		}
		// A slight ridge copes with coordinates that depend on each other.
		hessian.SetSym(j, j, hessian.At(j, j)*(1+1e-9)+1e-14*s.meanWeight)
	}
	var factors mat.Cholesky
	if !factors.Factorize(hessian) {
		return coordinates(l).Learn(s, Region{})
	}
	var direction mat.VecDense
	_ = factors.SolveVecTo(&direction, gradient) // It only warns of a poor condition, and any direction is safe.
	h := make(affine, n)
	for j, c := range d.coordinates {
		c.Scale = direction.AtVec(j) / d.largest[j]
		h[j] = c
	}
	return h
}
