package synth

import (
	"cmp"
	"errors"
	"fmt"

	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/random"
)

// Outliers are gross errors in the labels of a regression.
type Outliers struct {
	// Rate is the chance that a label is wrong.
	Rate float64
	// Size is how far a wrong label moves, in standard deviations of the labels. Each
	// move is uniform between half this and one and a half times it. The default is 5.
	Size float64
	// Upward moves every wrong label up, which biases the mean. Otherwise up and down
	// are equally likely.
	Upward bool
}

// Corrupt returns d with outliers in its labels, and which rows it changed. Under
// one seed, the rows that move at one rate move just as far at any higher rate.
func (o Outliers) Corrupt(d *rml.Dataset, seed uint64) (noisy *rml.Dataset, moved []bool, err error) {
	if _, err := d.Training(); err != nil {
		return nil, nil, err
	}
	labels := d.Labels()
	spread := stat.PopStdDev(labels, d.Weights())
	switch {
	case d.Schema().Task() != rml.Regression:
		err = errors.New("synth: outliers need a label that is a number, and this has classes; " +
			"use label noise such as Symmetric")
	case !(o.Size >= 0):
		err = fmt.Errorf("synth: the size of outliers is %g; use a positive number of standard deviations", o.Size)
	case !(spread > 0):
		err = errors.New("synth: every label is the same, so outliers have no scale; choose another label")
	}
	if err := cmp.Or(err, checkRate(o.Rate)); err != nil {
		return nil, nil, err
	}
	rng := random.New(seed, "outliers", 0)
	moved = make([]bool, d.Len())
	for i := range labels {
		move := cmp.Or(o.Size, 5) * spread * (0.5 + rng.Float64())
		if down := rng.IntN(2) == 0; down && !o.Upward {
			move = -move
		}
		moved[i] = rng.Float64() < o.Rate
		if moved[i] {
			labels[i] += move
		}
	}
	noisy, err = d.WithLabels(labels)
	return noisy, moved, err
}
