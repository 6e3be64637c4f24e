package synth

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/rml-notebooks/robustml/rml"
)

// Curve draws y = F(x) + Noise·ε, with x between 0 and 1 and ε standard normal.
type Curve struct {
	// F is the true function. The default is sin 2πx.
	F func(x float64) float64
	// Noise is the standard deviation of the labels. The default is none.
	Noise float64
	// Rows is the number of rows. The default is 100.
	Rows int
	// Random draws x uniformly. Otherwise row i has x = (i + ½)/Rows in every sample,
	// and only the labels vary: the fixed design, in which bias and variance
	// have closed forms.
	Random bool
}

// Sample draws a data set with the feature x and the label y.
func (c Curve) Sample(seed uint64) (*rml.Dataset, error) { return c.world().sample(seed) }

// Truth returns F(x) and the variance of the noise.
func (c Curve) Truth(d *rml.Dataset) (rml.Truth, error) { return c.world().truth(d) }

func (c Curve) world() world {
	f := c.F
	n := cmp.Or(c.Rows, defaultRows)
	if f == nil {
		f = func(x float64) float64 { return math.Sin(2 * math.Pi * x) }
	}
	w := regression(n, c.Noise, func(x []float64) float64 { return f(x[0]) }, func(x []float64, i int, rng *rand.Rand) {
		x[0] = (float64(i) + 0.5) / float64(n)
		if c.Random {
			x[0] = rng.Float64()
		}
	})
	w.schema.Features = []rml.Feature{{Name: "x"}}
	return w
}

// Friedman draws the first problem of Friedman (1991). Ten features are uniform
// between 0 and 1, and the last five are irrelevant:
//
//	y = 10 sin(π x₁x₂) + 20 (x₃ − ½)² + 10 x₄ + 5 x₅ + Noise·ε
type Friedman struct {
	// Noise is the standard deviation of the labels. The default is none.
	Noise float64
	// Rows is the number of rows. The default is 100.
	Rows int
}

// Sample draws a data set with the features x1 to x10 and the label y.
func (f Friedman) Sample(seed uint64) (*rml.Dataset, error) { return f.world().sample(seed) }

// Truth returns the noiseless label and the variance of the noise.
func (f Friedman) Truth(d *rml.Dataset) (rml.Truth, error) { return f.world().truth(d) }

func (f Friedman) world() world {
	mean := func(x []float64) float64 {
		return 10*math.Sin(math.Pi*x[0]*x[1]) + 20*(x[2]-0.5)*(x[2]-0.5) + 10*x[3] + 5*x[4]
	}
	w := regression(cmp.Or(f.Rows, defaultRows), f.Noise, mean, func(x []float64, _ int, rng *rand.Rand) {
		for j := range x {
			x[j] = rng.Float64()
		}
	})
	w.schema.Features = numbered(10)
	return w
}

// regression returns a world with normal noise, less the names of its features.
func regression(
	n int, noise float64, f func(x []float64) float64, place func(x []float64, i int, rng *rand.Rand),
) world {
	if !(noise >= 0) {
		return world{err: fmt.Errorf("synth: Noise is %g; use a standard deviation of 0 or more", noise)}
	}
	return world{
		rows: n, variance: noise * noise,
		mean: func(out, x []float64) { out[0] = f(x) },
		draw: func(x []float64, i int, rng *rand.Rand) float64 {
			place(x, i, rng)
			return f(x) + noise*rng.NormFloat64()
		},
	}
}
