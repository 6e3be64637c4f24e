package compare

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/crossfit"
	"github.com/rml-notebooks/robustml/rml/internal/random"
)

// A trial is one table at one rate of one noise, under one seed. It depends on
// nothing else in the plan.
type trial struct {
	table Table
	noise Noise
	rate  float64
	seed  uint64
}

// trials yields the trials in the order of the results.
func (p plan) trials() iter.Seq[trial] {
	return func(yield func(trial) bool) {
		for _, table := range p.tables {
			for _, noise := range p.Noises {
				for _, rate := range noise.Rates {
					for i := range p.Splits {
						if !yield(trial{table, noise, rate, p.Seed + uint64(i)}) {
							return
						}
					}
				}
			}
		}
	}
}

// parts are the rows that every method gets in a trial.
type parts struct {
	train, validation, test *rml.Dataset              // validation may be nil
	noise                   func() (TrueNoise, error) // for oracles
	jackknife               [][]int                   // samples of the test rows, if every split has the same ones
}

// split makes the validation rows after the noise, so that not even their
// stratification knows the true labels.
func (p plan) split(t trial) (_ parts, err error) {
	defer func() {
		if err != nil && t.noise.Name == noNoise {
			err = fmt.Errorf("compare: table %q: %w", t.table.Name, err)
		} else if err != nil {
			err = fmt.Errorf("compare: table %q, %s at %g: %w", t.table.Name, t.noise.Name, t.rate, err)
		}
	}()
	outer, err := p.setAside(t)
	if err != nil {
		return parts{}, err
	}
	noisy, err := t.noise.Apply(outer.Train, t.rate, t.seed)
	if err == nil {
		_, err = noisy.Training()
	}
	if err == nil && outer.Train.Times() != nil && noisy.Times() == nil {
		err = errors.New("the noise lost the rows' times; restore them with WithTimes")
	}
	inner := rml.Split{Train: noisy}
	if err == nil && p.Validation >= 0 {
		inner, err = rml.Holdout(noisy, p.Validation, random.New(t.seed, "validation", 0).Uint64())
	}
	noise := sync.OnceValues(func() (TrueNoise, error) { return t.trueNoise(outer.Train, noisy, inner.Train) })
	rows := parts{train: inner.Train, validation: inner.Test, test: outer.Test, noise: noise}
	if t.table.protocol() == FixedTest {
		rows.jackknife = jackknife(outer.Test)
	}
	return rows, err
}

// rehearse finds, before any fit, a noise or a metric that does not suit a table.
func (p plan) rehearse(ctx context.Context) error {
	for t := range p.trials() {
		timed := t.table.protocol() == TimeOrder // and so one period may be unlike the next
		if t.seed != p.Seed && !timed {
			continue
		}
		rows, err := p.split(t)
		if err == nil {
			err = ctx.Err()
		}
		if err != nil {
			return err
		}
		truth := perfect(rows.test)
		for _, m := range p.Metrics {
			if m.OfModel != nil {
				continue
			}
			_, err := m.scorer()(truth, rows.test)
			if err != nil && timed {
				return fmt.Errorf("compare: period %d of the %d splits of table %q cannot be scored by %s: %w",
					t.seed-p.Seed+1, p.Splits, t.table.Name, m.Name, err)
			} else if err != nil {
				return fmt.Errorf("compare: table %q cannot be scored by %s: %w", t.table.Name, m.Name, err)
			}
		}
	}
	return nil
}

// perfect returns the predictions that are the labels of d.
func perfect(d *rml.Dataset) *rml.Predictions {
	s := d.Schema()
	if s.Task() == rml.Regression {
		return &rml.Predictions{Values: mat.NewDense(d.Len(), 1, d.Labels())}
	}
	p := &rml.Predictions{Classes: s.Classes, Values: mat.NewDense(d.Len(), s.Outputs(), nil)}
	for i, class := range d.Labels() {
		p.Values.Set(i, int(class), 1)
	}
	return p
}

// settings returns the places in its grid that a method tries under a seed. A
// larger budget tries the same ones and more.
func (p plan) settings(m Method, seed uint64) []int {
	return slices.Sorted(slices.Values(random.New(seed, "grid", 0).Perm(len(m.Grid))[:p.tries(m)]))
}

// A fit is how one setting did in one trial.
type fit struct {
	Validation float64     // by the first metric
	Test       []float64   // by each metric
	Jackknife  [][]float64 `json:",omitempty"` // the same, on each sample of parts.jackknife
	err        error
	stored     bool
	unstored   error // why it was not stored, in spite of a store
}

func (p plan) fit(ctx context.Context, l rml.Learner, rows parts) (f fit) {
	defer func() {
		if cause := recover(); cause != nil {
			f = fit{err: fmt.Errorf("panic: %v", cause)}
		}
	}()
	if oracle := oracleOf(l); oracle != nil {
		noise, err := rows.noise()
		if err != nil {
			return fit{err: err}
		}
		l = oracle(noise)
	}
	model, err := l.Fit(ctx, rows.train)
	if err != nil {
		return fit{err: err}
	}
	if rows.validation != nil {
		scores, _, err := evaluate(ctx, model, rows.validation, nil, p.Metrics[:1])
		if err != nil {
			return fit{err: fmt.Errorf("on the validation rows: %w", err)}
		}
		f.Validation = scores[0]
	}
	f.Test, f.Jackknife, f.err = evaluate(ctx, model, rows.test, rows.jackknife, p.Metrics)
	return f
}

// evaluate scores a model on d, and on each sample of its rows. If some sample cannot be scored,
// as when it lacks a class, it returns the scores of none.
func evaluate(
	ctx context.Context, model rml.Model, d *rml.Dataset, samples [][]int, metrics []Metric,
) (scores []float64, ofSamples [][]float64, err error) {
	// A model sees no label of a row that it is scored on.
	unlabelled, err := d.WithLabels(nil)
	if err != nil {
		return nil, nil, err
	}
	predictions, err := model.Predict(ctx, unlabelled)
	if err == nil {
		err = predictions.Check(d)
	}
	if err == nil {
		scores, err = score(ctx, model, predictions, d, metrics)
	}
	if err != nil {
		return nil, nil, err
	}
	for _, rows := range samples {
		sample, err := d.Subset(rows)
		var again []float64
		if err == nil {
			some := &rml.Predictions{Classes: predictions.Classes, Values: crossfit.Pick(predictions.Values, rows)}
			again, err = score(ctx, model, some, sample, metrics)
		}
		if err != nil {
			return scores, nil, ctx.Err()
		}
		ofSamples = append(ofSamples, again)
	}
	return scores, ofSamples, nil
}

func score(
	ctx context.Context, model rml.Model, predictions *rml.Predictions, d *rml.Dataset, metrics []Metric,
) (_ []float64, err error) {
	scores := make([]float64, len(metrics))
	for i, m := range metrics {
		if m.OfModel == nil {
			scores[i], err = m.scorer()(predictions, d)
		} else {
			scores[i], err = m.OfModel(ctx, model, d)
		}
		if err != nil {
			return nil, err
		}
		if math.IsNaN(scores[i]) || math.IsInf(scores[i], 0) {
			return nil, fmt.Errorf("the %s is %g; a metric must be finite", m.Name, scores[i])
		}
	}
	return scores, nil
}

// tune makes a run out of the fits of the settings that a method tried.
func (p plan) tune(t trial, m Method, fits []fit) entry {
	o := entry{Outcome: Outcome{
		Table: t.table.Name, Noise: t.noise.Name, Rate: t.rate, Seed: t.seed, Method: m.Name,
		Tried: len(fits), Protocol: t.table.protocol(),
	}}
	settings, merit := p.settings(m, t.seed), make([]float64, len(fits))
	for i, f := range fits {
		merit[i] = p.Metrics[0].merit(f.Validation)
		if f.err == nil {
			continue
		}
		merit[i] = math.Inf(-1)
		o.Failed++
		if o.Failed == 1 {
			o.Error = f.err.Error()
			if name := m.Grid[settings[i]].Name; name != "" {
				o.Error = name + ": " + o.Error
			}
		}
	}
	if best := floats.MaxIdx(merit); fits[best].err == nil {
		o.Setting, o.Validation, o.Scores = m.Grid[settings[best]].Name, fits[best].Validation, fits[best].Test
		o.Jackknife = fits[best].Jackknife
	}
	return o
}
