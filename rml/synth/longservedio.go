package synth

import (
	"cmp"
	"fmt"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
)

// LongServedio is the data with which Long and Servedio (2010) defeat convex boosters
// of linear models. It has four points, all positive:
//
//	(1, 0)     the large margin
//	(γ, −γ)    the penalisers, twice
//	(γ, Kγ)    the puller
//
// The noisy sample has N copies of them, and one more with the labels flipped. So a
// label is wrong with probability 1/(N + 1).
//
// The features are x1 and x2, and the classes are negative and positive.
type LongServedio struct {
	// N is the number of clean copies for each flipped one. The default is 3.
	N int
	// K is the height of the puller, in units of γ. The default is 5.
	K float64
	// Gamma is the margin γ. The default is 0.04.
	Gamma float64
	// Rows is the number of rows that Sample draws. The default is 100.
	Rows int
}

// Clean returns the four points.
func (g LongServedio) Clean() (*rml.Dataset, error) { return g.copies(1) }

// Noisy returns the noisy sample as eight rows: the four points with weight N, and
// then the same with the negative label and weight 1.
func (g LongServedio) Noisy() (*rml.Dataset, error) {
	d, err := g.copies(1, 0)
	if err != nil {
		return nil, err
	}
	n := g.copiesPerFlip()
	return d.WithWeights([]float64{n, n, n, n, 1, 1, 1, 1})
}

// Sample draws rows at random from the noisy sample.
func (g LongServedio) Sample(seed uint64) (*rml.Dataset, error) { return g.world().sample(seed) }

// Truth returns the probability of each noisy label, which is the same everywhere.
func (g LongServedio) Truth(d *rml.Dataset) (rml.Truth, error) { return g.world().truth(d) }

func (g LongServedio) copiesPerFlip() float64 { return float64(cmp.Or(g.N, 3)) }

func (g LongServedio) points() [4]point {
	k, gamma := cmp.Or(g.K, 5), cmp.Or(g.Gamma, 0.04)
	return [4]point{{1, 0}, {gamma, -gamma}, {gamma, -gamma}, {gamma, k * gamma}}
}

// copies returns the four points once with each of the labels.
func (g LongServedio) copies(labels ...float64) (*rml.Dataset, error) {
	w := g.world()
	if w.err != nil {
		return nil, w.err
	}
	var x, y []float64
	for _, label := range labels {
		for _, p := range g.points() {
			x, y = append(x, p[:]...), append(y, label)
		}
	}
	return rml.New(w.schema, mat.NewDense(len(y), 2, x), y)
}

func (g LongServedio) world() world {
	if g.N < 0 || !(g.K >= 0) || !(g.Gamma >= 0) || g.Rows < 0 {
		return world{err: fmt.Errorf("synth: cannot make %+v; use positive numbers", g)}
	}
	points := g.points()
	wrong := 1 / (g.copiesPerFlip() + 1)
	return world{
		schema: signed(2),
		rows:   cmp.Or(g.Rows, defaultRows),
		draw: func(x []float64, _ int, rng *rand.Rand) float64 {
			copy(x, points[rng.IntN(4)][:])
			if rng.Float64() < wrong {
				return 0
			}
			return 1
		},
		mean: func(out, _ []float64) { out[0], out[1] = wrong, 1-wrong },
	}
}

// LongServedio21 draws the 21 features, each ±1, of Long and Servedio's experiment.
// The classes are equally likely, and a row is one of three kinds:
//
//   - a quarter have a large margin: every feature agrees with the label;
//   - a quarter are pullers: the first 11 agree, and the last 10 do not;
//   - half are penalisers: a random 5 of the first 11 agree, and 6 of the last 10.
//
// So the sign of the features' sum is always right. The labels are clean; add noise
// with [Noisy] or [Corrupt].
type LongServedio21 struct {
	// Rows is the number of rows. The default is 100.
	Rows int
}

// Sample draws a data set with the features x1 to x21 and the classes negative and positive.
func (g LongServedio21) Sample(seed uint64) (*rml.Dataset, error) { return g.world().sample(seed) }

// Truth returns probability 1 for the sign of the features' sum.
func (g LongServedio21) Truth(d *rml.Dataset) (rml.Truth, error) { return g.world().truth(d) }

func (g LongServedio21) world() world {
	draw := func(x []float64, _ int, rng *rand.Rand) float64 {
		label := float64(rng.IntN(2))
		agreeing := [4][2]int{{11, 10}, {11, 0}, {5, 6}, {5, 6}}[rng.IntN(4)]
		for b, block := range [][]float64{x[:11], x[11:]} {
			for n, j := range rng.Perm(len(block)) {
				block[j] = 2*label - 1
				if n >= agreeing[b] {
					block[j] = -block[j]
				}
			}
		}
		return label
	}
	mean := func(out, x []float64) {
		if floats.Sum(x) > 0 {
			out[1] = 1
		}
		out[0] = 1 - out[1]
	}
	return world{schema: signed(21), rows: cmp.Or(g.Rows, defaultRows), draw: draw, mean: mean}
}

// signed returns the schema of numbered features and two classes.
func signed(features int) rml.Schema {
	return rml.Schema{Features: numbered(features), Label: "class", Classes: []string{"negative", "positive"}}
}
