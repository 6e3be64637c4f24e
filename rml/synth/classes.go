package synth

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/limit"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// Gaussians draws equally likely classes, each a normal cloud of variance 1. The
// centres are evenly spaced on a circle in the first two features, so two classes
// lie at ±Radius on the first. Any further features are irrelevant.
type Gaussians struct {
	// Classes is the number of classes. The default is 2.
	Classes int
	// Features is the number of features, at least 2, which is the default.
	Features int
	// Radius is the distance of each centre from the origin. The default is 1.5.
	Radius float64
	// Rows is the number of rows. The default is 100.
	Rows int
}

// Sample draws a data set with the features x1, x2, … and the classes 0, 1, ….
func (g Gaussians) Sample(seed uint64) (*rml.Dataset, error) { return g.world().sample(seed) }

// Truth returns the probability of each class.
func (g Gaussians) Truth(d *rml.Dataset) (rml.Truth, error) { return g.world().truth(d) }

func (g Gaussians) world() world {
	classes, features, radius := cmp.Or(g.Classes, 2), cmp.Or(g.Features, 2), cmp.Or(g.Radius, 1.5)
	if classes < 2 || classes > limit.Levels || features < 2 || features > 1<<16 || !(radius > 0) {
		return world{
			err: fmt.Errorf("synth: cannot draw %+v; use 2 to %d classes, 2 to %d features and a positive radius",
				g, limit.Levels, 1<<16),
		}
	}
	centres := make([][]point, classes)
	for k := range centres {
		sin, cos := math.Sincos(2 * math.Pi * float64(k) / float64(classes))
		centres[k] = []point{{radius * cos, radius * sin}}
	}
	return mixture(g.Rows, features, centres, 1)
}

// Moons draws two equally likely classes, on interleaved half circles of radius 1.
type Moons struct {
	// Spread is the standard deviation of the normal scatter about each half
	// circle. The default is 0.3, at which the classes overlap.
	Spread float64
	// Rows is the number of rows. The default is 100.
	Rows int
}

// Sample draws a data set with the features x1 and x2 and the classes 0 and 1.
func (m Moons) Sample(seed uint64) (*rml.Dataset, error) { return m.world().sample(seed) }

// Truth returns the probability of each class.
func (m Moons) Truth(d *rml.Dataset) (rml.Truth, error) { return m.world().truth(d) }

func (m Moons) world() world {
	if !(m.Spread >= 0) {
		return world{err: fmt.Errorf("synth: Spread is %g; use a positive standard deviation", m.Spread)}
	}
	// A half circle is a chain of points, which makes the truth a finite sum.
	const links = 256
	var upper, lower []point
	for i := range links {
		sin, cos := math.Sincos(math.Pi * (float64(i) + 0.5) / links)
		upper, lower = append(upper, point{cos, sin}), append(lower, point{1 - cos, 0.5 - sin})
	}
	return mixture(m.Rows, 2, [][]point{upper, lower}, cmp.Or(m.Spread, 0.3))
}

type point [2]float64

// mixture returns the world that picks a class, picks one of its centres, and adds
// normal scatter. Every class has the same number of centres.
func mixture(n, features int, centres [][]point, spread float64) world {
	s := rml.Schema{Features: numbered(features), Label: "class"}
	for k := range centres {
		s.Classes = append(s.Classes, strconv.Itoa(k))
	}
	draw := func(x []float64, _ int, rng *rand.Rand) float64 {
		class := rng.IntN(len(centres))
		for j := range x {
			x[j] = spread * rng.NormFloat64()
		}
		floats.Add(x[:2], centres[class][rng.IntN(len(centres[class]))][:])
		return float64(class)
	}
	posterior := func(out, x []float64) { // Bayes's rule, in logarithms
		logs := make([]float64, len(centres[0]))
		for k := range out {
			for i, c := range centres[k] {
				z := math.Hypot(x[0]-c[0], x[1]-c[1]) / spread
				logs[i] = -z * z / 2
			}
			out[k] = floats.LogSumExp(logs)
		}
		simd.Softmax(out)
	}
	return world{schema: s, rows: cmp.Or(n, defaultRows), draw: draw, mean: posterior}
}
