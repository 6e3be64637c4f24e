package models

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/blend"
	"github.com/rml-notebooks/robustml/rml/internal/calibrate"
	"github.com/rml-notebooks/robustml/rml/internal/crossfit"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/random"
	"github.com/rml-notebooks/robustml/rml/table"
)

// Options control [Fit] and [FitFile]. The zero value works.
type Options struct {
	// Learner is a [blend.Learner] by default, which withstands wrong labels. To tune a method, give
	// a compare.Tuner.
	Learner rml.Learner
	// Uncalibrated leaves that learner's probabilities as they are. Calibration can change which
	// class is likeliest, and so undoes any favour that it shows to rare classes. A blend always
	// calibrates its own.
	Uncalibrated bool
	// SplitDuplicates takes rows with equal features as unrelated, so that they may judge each other.
	SplitDuplicates bool
	// Verified has the rows that somebody has checked, each with its true label, as [table.Data] does.
	// Those labels take the place of the given ones, and a blend never doubts them. Rows are matched by
	// ID and classes by name. A row that had no label joins the rest, in a group of its own.
	Verified *rml.Dataset
	// Style is that of the table which the rows came from, so that new files are read alike.
	Style *table.Style
	// Seed chooses the folds, and seeds the default learner.
	Seed uint64
}

// FitFile is [Fit] for the column label of the table in a file, as the command rml fit is. It also
// returns what it guessed in reading. To override a guess, read the file with package table.
func FitFile(ctx context.Context, path, label string, o Options) (*Model, []table.Notice, error) {
	t, err := table.Read(ctx, path, table.Options{Like: o.Style})
	if err != nil {
		return nil, nil, err
	}
	data, err := t.Dataset(label, table.Roles{})
	if err != nil {
		return nil, t.Notices(), err
	}
	o.Style = data.Style
	o.Verified = cmp.Or(o.Verified, data.Verified)
	m, err := Fit(ctx, data.Labelled, o)
	return m, append(t.Notices(), data.Notices...), err
}

// Fit fits a model to all the rows. By cross-validation it also calibrates the model's
// probabilities, and estimates how well it predicts.
func Fit(ctx context.Context, d *rml.Dataset, o Options) (*Model, error) {
	var trusted []int
	var err error
	if o.Verified.Len() > 0 && d.Labels() != nil {
		d, trusted, err = correct(d, o.Verified)
	}
	if err == nil {
		d, err = d.Training()
	}
	if err != nil {
		return nil, err
	}
	if labels := d.Labels(); slices.Min(labels) == slices.Max(labels) {
		return nil, fmt.Errorf("models: label %q is the same in every row, so there is nothing to learn; "+
			"choose another label", d.Schema().Label)
	}
	if !o.SplitDuplicates {
		d = d.GroupDuplicates()
	}
	if o.Learner == nil {
		o.Learner = blend.Learner{Seed: o.Seed}
	}
	if l, ok := o.Learner.(blend.Learner); ok && trusted != nil {
		l.Trusted = trusted
		o.Learner = l
	}
	fitted, err := crossFit(ctx, o.Learner, d, o.Seed)
	if err == nil {
		err = fitted.OutOfFold.Check(d)
	}
	if err != nil {
		return nil, err
	}
	m := &Model{fitted.Model, record{Style: o.Style}}
	outOfFold := fitted.OutOfFold
	if _, calibrated := m.inner.(*blend.Model); !calibrated && !o.Uncalibrated && len(outOfFold.Classes) > 0 {
		m.record.Calibration, outOfFold, err = calibrateOn(ctx, outOfFold, d, o.Seed)
		if err != nil {
			return nil, err
		}
	}
	m.record.Estimate = estimate(fitted.Method, outOfFold, d)
	return m, nil
}

// crossFit is CrossFit for any learner.
func crossFit(ctx context.Context, l rml.Learner, d *rml.Dataset, seed uint64) (*rml.CrossFitted, error) {
	if own, ok := l.(rml.CrossFitter); ok {
		return own.CrossFit(ctx, d)
	}
	folds, err := crossfit.Folds(d, crossfit.Usual(d.Len()), seed)
	if err != nil {
		return nil, fmt.Errorf("models: %w", err)
	}
	var mu sync.Mutex
	progress := rml.Progress{Task: "cross-validation", Total: len(folds)}
	values, err := crossfit.OutOfFold(ctx, l, d, folds, func(int, rml.Model, *rml.Dataset) error {
		mu.Lock()
		defer mu.Unlock()
		progress.Done++
		rml.ReportProgress(ctx, progress)
		return nil
	})
	if err != nil {
		return nil, err
	}
	m, err := l.Fit(ctx, d)
	outOfFold := &rml.Predictions{Classes: d.Schema().Classes, Values: values}
	return &rml.CrossFitted{Model: m, OutOfFold: outOfFold, Method: fmt.Sprintf("%T", l)}, err
}

// calibrateOn returns the map that suits some out-of-fold predictions. It also calibrates each of
// them, by a map that its own label had no part in.
func calibrateOn(
	ctx context.Context, p *rml.Predictions, d *rml.Dataset, seed uint64,
) (*calibrate.Map, *rml.Predictions, error) {
	const enough = 300_000 // rows times classes
	targets := mat.NewDense(d.Len(), len(p.Classes), nil)
	for i := range d.Len() {
		targets.Set(i, int(d.Label(i)), d.Weight(i))
	}
	fit := func(rows []int) calibrate.Map {
		rng := random.New(seed, "calibration", 0)
		sample := ints.Pick(rows, ints.Spread(rng.Perm(len(rows)), enough/len(p.Classes)))
		return calibrate.Fit(crossfit.Pick(p.Values, sample), crossfit.Pick(targets, sample))
	}
	folds, err := crossfit.Folds(d, 3, seed)
	if err != nil {
		return nil, nil, fmt.Errorf("models: %w", err)
	}
	calibrated := mat.DenseCopyOf(p.Values)
	for _, fold := range folds {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		values := crossfit.Pick(p.Values, fold.Test)
		fit(fold.Train).Apply(values)
		crossfit.Place(calibrated, fold.Test, values)
	}
	return new(fit(ints.UpTo(d.Len()))), &rml.Predictions{Classes: p.Classes, Values: calibrated}, nil
}
