package synth

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/random"
)

// A Noise is a way in which class labels go wrong.
type Noise interface {
	// For returns the transition for rows like those of d, which has classes.
	For(d *rml.Dataset) (Transition, error)
}

// A Transition sets to[k] to the chance that a row with the features x and this
// true class is recorded as class k. To starts as zeros. A Transition is itself a
// Noise, so any such function will serve.
type Transition func(to, x []float64, class int)

// For returns t.
func (t Transition) For(*rml.Dataset) (Transition, error) { return t, nil }

// apply calls t and checks its answer.
func (t Transition) apply(to, x []float64, class int) error {
	clear(to)
	t(to, x, class)
	if !(floats.Min(to) >= 0 && math.Abs(floats.Sum(to)-1) < 1e-9) {
		return fmt.Errorf("synth: the noise gives class %d the chances %v; they must be 0 or more and sum to 1", class, to)
	}
	return nil
}

func transition(n Noise, d *rml.Dataset) (Transition, error) {
	if _, err := d.Training(); err != nil {
		return nil, err
	}
	if d.Schema().Task() != rml.Classification {
		return nil, errors.New("synth: label noise needs classes, and the label is a number; set a generator's Noise instead")
	}
	if t, ok := n.(Transition); n == nil || ok && t == nil {
		return nil, errors.New("synth: the noise is nil; use one such as synth.Symmetric{Rate: 0.1}")
	}
	return n.For(d)
}

// Symmetric noise replaces a label by one of the other classes, all equally likely.
type Symmetric struct {
	// Rate is the chance that a label is wrong.
	Rate float64
}

// For implements [Noise].
func (s Symmetric) For(*rml.Dataset) (Transition, error) {
	return func(to, _ []float64, class int) {
		floats.AddConst(s.Rate/float64(len(to)-1), to)
		to[class] = 1 - s.Rate
	}, checkRate(s.Rate)
}

// PairFlip noise, of Han et al. (2018), replaces a label by the next class, and the last class
// by the first. With two classes it is [Symmetric]. From a rate of a half, the wrong label is as
// common as the right one.
type PairFlip struct {
	// Rate is the chance that a label is wrong.
	Rate float64
}

// For implements [Noise].
func (p PairFlip) For(*rml.Dataset) (Transition, error) {
	return func(to, _ []float64, class int) {
		to[class] = 1 - p.Rate
		to[(class+1)%len(to)] += p.Rate
	}, checkRate(p.Rate)
}

func checkRate(rate float64) error {
	if !(rate >= 0 && rate <= 1) {
		return fmt.Errorf("synth: the rate of noise is %g; use a chance from 0 to 1, such as 0.2 for 20%%", rate)
	}
	return nil
}

// ClassConditional noise lists the confusions between classes. A label that none
// of them changes stays right.
type ClassConditional []Confusion

// A Confusion is the chance that a row of one class is recorded as another.
type Confusion struct {
	From, To string
	Rate     float64
}

// For implements [Noise].
func (confusions ClassConditional) For(d *rml.Dataset) (Transition, error) {
	classes := d.Schema().Classes
	if len(classes) == 0 {
		return nil, errors.New("synth: the data has no classes to confuse; for a label that is a number, use synth.Outliers")
	}
	chances := mat.NewDense(len(classes), len(classes), nil)
	for _, c := range confusions {
		from, to := slices.Index(classes, c.From), slices.Index(classes, c.To)
		if from < 0 || to < 0 || from == to {
			return nil, fmt.Errorf("synth: cannot confuse %q with %q; name two of the classes %q", c.From, c.To, classes)
		}
		if err := checkRate(c.Rate); err != nil {
			return nil, err
		}
		chances.Set(from, to, chances.At(from, to)+c.Rate)
	}
	for k, class := range classes {
		wrong := floats.Sum(chances.RawRowView(k))
		if wrong > 1+1e-12 {
			return nil, fmt.Errorf("synth: the rates from class %q sum to %g; keep them within 1", class, wrong)
		}
		chances.Set(k, k, max(0, 1-wrong))
	}
	return func(to, _ []float64, class int) { copy(to, chances.RawRowView(class)) }, nil
}

// Corrupt returns d with noise in its labels, and which rows it changed. Each row
// is drawn independently, so the share changed is near the rate and not equal to it.
func Corrupt(d *rml.Dataset, n Noise, seed uint64) (noisy *rml.Dataset, flipped []bool, err error) {
	t, err := transition(n, d)
	if err != nil {
		return nil, nil, err
	}
	rng := random.New(seed, "label noise", 0)
	labels := d.Labels()
	to := make([]float64, d.Schema().Outputs())
	flipped = make([]bool, d.Len())
	for i, class := range labels {
		if err := t.apply(to, d.Row(i), int(class)); err != nil {
			return nil, nil, err
		}
		// Wrong classes take the low draws, so under one seed the rows that flip at
		// one rate also flip at any higher rate.
		to[int(class)] = 0
		u := rng.Float64()
		for k, chance := range to {
			u -= chance
			if u < 0 {
				labels[i], flipped[i] = float64(k), true
				break
			}
		}
	}
	noisy, err = d.WithLabels(labels)
	return noisy, flipped, err
}

// Noisy is a generator whose labels pass through noise. Its truth is that of the
// noisy labels.
type Noisy struct {
	Clean rml.Generator
	// Noise is set up on Clean.Sample(0), so that it is the same for every sample.
	Noise Noise
}

func (g Noisy) transition() (Transition, rml.Schema, error) {
	if g.Clean == nil {
		return nil, rml.Schema{}, errors.New("synth: Noisy has no generator; set Clean to one such as synth.Moons{}")
	}
	d, err := g.Clean.Sample(0)
	if err != nil {
		return nil, rml.Schema{}, err
	}
	t, err := transition(g.Noise, d)
	return t, d.Schema(), err
}

// Sample draws Clean.Sample(seed) and corrupts it.
func (g Noisy) Sample(seed uint64) (*rml.Dataset, error) {
	t, _, err := g.transition()
	if err != nil {
		return nil, err
	}
	d, err := g.Clean.Sample(seed)
	if err == nil {
		d, _, err = Corrupt(d, t, seed)
	}
	return d, err
}

// Truth returns the probability of each recorded class.
func (g Noisy) Truth(d *rml.Dataset) (rml.Truth, error) {
	t, schema, err := g.transition()
	if err == nil {
		d, err = schema.Align(d)
	}
	if err != nil {
		return rml.Truth{}, err
	}
	clean, err := g.Clean.Truth(d)
	if err != nil {
		return rml.Truth{}, err
	}
	noisy := mat.NewDense(d.Len(), schema.Outputs(), nil)
	to := make([]float64, schema.Outputs())
	for i := range d.Len() {
		for class, p := range clean.Mean.RawRowView(i) {
			if err := t.apply(to, d.Row(i), class); err != nil {
				return rml.Truth{}, err
			}
			floats.AddScaled(noisy.RawRowView(i), p, to)
		}
	}
	return rml.Truth{Mean: noisy}, nil
}
