package synth

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/encode"
)

// InstanceDependent noise errs as a person might: a row that looks like another
// class is the likeliest to be recorded as that class.
//
// With standardised features, a row's ambiguity is its distance from the centre of
// its own class less its distance from the nearest other centre. The log odds of a
// wrong label rise by 2 for each standard deviation of ambiguity.
type InstanceDependent struct {
	// Rate is the mean chance that a label is wrong.
	Rate float64
}

// For implements [Noise].
func (n InstanceDependent) For(d *rml.Dataset) (Transition, error) {
	if err := checkRate(n.Rate); err != nil {
		return nil, err
	}
	d, err := d.Training()
	if err != nil {
		return nil, err
	}
	c := newCentres(d)
	ambiguity := make([]float64, d.Len())
	weights := d.Weights()
	for i := range ambiguity {
		var rival int
		ambiguity[i], rival = c.ambiguity(d.Row(i), int(d.Label(i)))
		if rival < 0 {
			return nil, errors.New("synth: instance-dependent noise needs rows of two classes or more; " +
				"use more rows, or Symmetric")
		}
	}
	mean, spread := stat.PopMeanStdDev(ambiguity, weights)
	chance := func(a, offset float64) float64 {
		if spread > 0 {
			offset += 2 * (a - mean) / spread
		}
		return 1 / (1 + math.Exp(-offset))
	}

	// The mean chance rises with the offset, so bisect for the rate.
	low, high := -1e4, 1e4
	chances := make([]float64, len(ambiguity))
	for range 60 {
		middle := (low + high) / 2
		for i, a := range ambiguity {
			chances[i] = chance(a, middle)
		}
		if stat.Mean(chances, weights) < n.Rate {
			low = middle
		} else {
			high = middle
		}
	}
	return func(to, x []float64, class int) {
		a, rival := c.ambiguity(x, class)
		to[rival] = chance(a, high)
		to[class] = 1 - to[rival]
	}, nil
}

// centres holds the mean encoded row of each class, or nil for a class with none.
type centres struct {
	encoder encode.Encoder
	means   [][]float64
}

func newCentres(d *rml.Dataset) centres {
	c := centres{encode.Fit(d, true), make([][]float64, d.Schema().Outputs())}
	row, totals := make([]float64, c.encoder.Width()), make([]float64, len(c.means))
	for i := range d.Len() {
		k := int(d.Label(i))
		if c.means[k] == nil {
			c.means[k] = make([]float64, len(row))
		}
		c.encoder.Row(row, d.Row(i))
		floats.Sub(row, c.means[k])
		totals[k] += d.Weight(i)
		floats.AddScaled(c.means[k], d.Weight(i)/totals[k], row)
	}
	return c
}

// ambiguity returns how much nearer x is to a rival class than to its own, and that
// rival, or -1 if there is none.
func (c centres) ambiguity(x []float64, class int) (a float64, rival int) {
	row := make([]float64, c.encoder.Width())
	c.encoder.Row(row, x)
	own := 0.0
	nearest := math.Inf(1)
	rival = -1
	for k, centre := range c.means {
		if centre == nil {
			continue
		}
		distance := floats.Distance(row, centre, 2)
		if k == class {
			own = distance
		} else if distance < nearest {
			nearest, rival = distance, k
		}
	}
	return own - nearest, rival
}
