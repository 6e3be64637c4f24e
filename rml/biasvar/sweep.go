package biasvar

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/batch"
	"github.com/rml-notebooks/robustml/rml/internal/random"
)

// Options control a sweep. The zero value works.
type Options struct {
	// Loss is the loss to decompose. The default is Squared.
	Loss Loss
	// Replicates is the number of training sets. The default is 200. With n
	// predictions for a row, variance has divisor n. That keeps the identity
	// exact, and moves about 1/n of the variance into the bias.
	Replicates int
	// Fraction is the share of the table in each training set of [Sweep]. The
	// default is one half, or as much more as a ladder of [Rows] needs.
	Fraction float64
	// TrainingWeights multiply the rows' weights in training and not in scoring, as
	// a method that reweights rows does. For [Simulate] there is one for each row of
	// a sample. The opposite, scoring alone, is [Result.Weighted].
	TrainingWeights []float64
	// TrainingError also scores each model on its own training rows, for [Curve.TrainingError].
	// That takes about twice as long, since a built-in ladder must do without its short cuts.
	TrainingError bool
	// Seed chooses the training sets.
	Seed uint64
	// Workers is the number of fits run at once. The default is GOMAXPROCS.
	Workers int
}

// A source supplies training sets. They come in rounds of folds replicates, and
// each round scores every row once.
type source struct {
	data  *rml.Dataset // the rows to score
	truth rml.Truth    // for a table, its labels, once they are known to have room
	rare  []string     // classes
	folds int
	// Training sets are parts of a table, or else fresh samples.
	parts    *resampler
	fraction float64
	sample   func(round int) (*rml.Dataset, error)
}

// Sweep fits the ladder to many random parts of a table, and scores each row with
// only the models that were trained without it.
//
// Each round shuffles the rows and cuts them into as few folds as the fraction
// allows: two, by default. Each fold is scored by a model trained on other rows,
// drawn without replacement. So every row is scored equally often, and Replicates
// is rounded up to whole rounds. Weights count both in training and in the mean
// over rows; a row of weight zero is scored, and never trained on.
//
// A table can only stand in for its distribution. Label noise is inside the bias.
// Training sets overlap, so variance is less than fresh data would give, by a
// factor near 1 − Fraction, and the rest of it is inside the bias too. Standard
// errors cover the choice of training sets and not the choice of table.
//
// If d has groups, folds are made of whole groups, so no model is scored on a relative
// of a row that it was trained on. Large groups can then make a training set smaller
// than Fraction. Duplicate rows count as related only after [rml.Dataset.GroupDuplicates].
//
// A sweep that cannot fit in memory runs on fewer Workers, or else is refused. That estimate
// leaves out garbage, so a program near its cap should set GOMEMLIMIT. With many classes, trees
// and neighbours are fitted up to ten times over, to score a part of the rows each time.
func Sweep(ctx context.Context, d *rml.Dataset, ladder rml.Ladder, o Options) (*Result, error) {
	src, err := resample(d, ladder, o)
	if err != nil {
		return nil, err
	}
	return run(ctx, src, ladder, o)
}

func resample(d *rml.Dataset, ladder rml.Ladder, o Options) (source, error) {
	if _, err := d.Training(); err != nil {
		return source{}, err
	}
	fraction := cmp.Or(o.Fraction, 0.5)
	if !(fraction > 0 && fraction < 1) {
		return source{}, fmt.Errorf("biasvar: Fraction is %g; use a number between 0 and 1", fraction)
	}
	training, err := reweigh(d, o.TrainingWeights)
	if err != nil {
		return source{}, err
	}
	if l, ok := ladder.(rowsLadder); ok && o.Fraction == 0 {
		needed, err := l.fraction(training)
		if err != nil {
			return source{}, err
		}
		fraction = max(fraction, needed)
	}
	r, err := newResampler(training, fraction, o.Seed)
	if err != nil {
		return source{}, err
	}
	return source{data: d, rare: rareClasses(training, fraction), folds: r.folds, parts: r, fraction: fraction}, nil
}

// reweigh multiplies the weights of d by the factors, unless they are nil.
func reweigh(d *rml.Dataset, factors []float64) (*rml.Dataset, error) {
	if factors == nil {
		return d, nil
	}
	if _, err := d.WithWeights(factors); err != nil {
		return nil, fmt.Errorf("biasvar: TrainingWeights: %w", err)
	}
	return d.WithWeights(floats.MulTo(make([]float64, d.Len()), d.Weights(), factors))
}

func labelsAsTruth(d *rml.Dataset) rml.Truth {
	s := d.Schema()
	mean := mat.NewDense(d.Len(), s.Outputs(), nil)
	for i := range d.Len() {
		k, v := batch.Target(s.Task(), d.Label(i))
		mean.Set(i, k, v)
	}
	return rml.Truth{Mean: mean}
}

// rareClasses names the classes whose rows, when held out, can expect fewer than
// one other row of their class in the training set.
func rareClasses(d *rml.Dataset, fraction float64) []string {
	classes := d.Schema().Classes
	if len(classes) == 0 {
		return nil
	}
	counts, present := make([]float64, len(classes)), make([]bool, len(classes))
	for i := range d.Len() {
		k := int(d.Label(i))
		present[k] = true
		if d.Weight(i) > 0 {
			counts[k]++
		}
	}
	var rare []string
	for k, count := range counts {
		if present[k] && fraction*(count-1) < 1 {
			rare = append(rare, classes[k])
		}
	}
	return rare
}

// Simulate fits the ladder to many fresh samples from a generator, and scores the
// models at the given rows against the generator's truth. The error is what a
// fresh label at each row would give; the rows' own labels are not used, and their
// weights count only in the mean over rows. Replicate i trains on g.Sample(s + i),
// where s is a hash of the seed.
func Simulate(ctx context.Context, g rml.Generator, at *rml.Dataset, ladder rml.Ladder, o Options) (*Result, error) {
	switch {
	case g == nil:
		return nil, errors.New("biasvar: the generator is nil; package synth has several")
	case at.Len() == 0:
		return nil, errors.New("biasvar: there are no rows to score; pass a sample of the generator")
	case o.Fraction != 0:
		return nil, errors.New("biasvar: Fraction applies to Sweep only; set the size of a sample on the generator")
	}
	truth, err := g.Truth(at)
	if err != nil {
		return nil, err
	}
	if err := checkTruth(truth, at); err != nil {
		return nil, err
	}
	truth.Mean = mat.DenseCopyOf(truth.Mean) // so that its rows are contiguous
	first := random.New(o.Seed, "simulate", 0).Uint64()
	sample := func(round int) (*rml.Dataset, error) {
		train, err := g.Sample(first + uint64(round))
		if err != nil {
			return nil, err
		}
		return reweigh(train, o.TrainingWeights)
	}
	return run(ctx, source{data: at, truth: truth, folds: 1, sample: sample}, ladder, o)
}

func checkTruth(t rml.Truth, at *rml.Dataset) error {
	ideal := rml.Predictions{Classes: at.Schema().Classes, Values: t.Mean}
	if err := ideal.Check(at); err != nil {
		return fmt.Errorf("biasvar: the generator's truth does not suit the rows to score: %w", err)
	}
	v := t.Variance
	if v != nil && (len(v) != at.Len() || floats.HasNaN(v) || floats.Min(v) < 0 || math.IsInf(floats.Max(v), 0)) {
		return errors.New("biasvar: the generator's truth needs a finite variance, 0 or more, for each row")
	}
	return nil
}
