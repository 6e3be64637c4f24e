package svm

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/encode"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
)

// maxKernel bounds the kernel's values, so that their sums cannot overflow.
const maxKernel = 1e100

// A trainer fits every machine of every step of a ladder.
type trainer struct {
	ladder
	basis             // of all the training rows
	weights []float64 // by row
	members [][]int   // the rows of each class
}

func (l ladder) Fit(ctx context.Context, d *rml.Dataset) (rml.Staged, error) {
	t, err := l.newTrainer(d)
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	if err := t.checkNu(); err != nil {
		return nil, err
	}
	steps := make([][]machine, len(l.values))
	pairs, largest := t.pairs()
	progress := rml.Progress{Task: "support vector machines", Total: len(steps) * len(pairs)}
	rml.ReportProgress(ctx, progress)
	cache := newCache(largest, t.options.CacheMB)
	for _, classes := range pairs {
		a, b := classes[0], classes[1]
		rows := slices.Concat(t.members[a], t.members[b])
		p := pair{t.ladder, newGram(t.Kernel, t.points().Pick(rows), cache), len(t.members[a])}
		if top := floats.Max(p.k.diagonal); !(top <= maxKernel) {
			return nil, fmt.Errorf("svm: the kernel reaches %g, over the limit of %g; "+
				"lower its Gamma or Degree, or turn Unscaled off", top, maxKernel)
		}
		var folds []int
		if t.options.Folds > 0 {
			folds = p.folds()
		}
		for step, value := range l.values {
			m, err := t.machine(ctx, p, value, rows, folds)
			if err != nil {
				return nil, err
			}
			m.Negative, m.Positive = a, b
			steps[step] = append(steps[step], m)
			progress.Done++
			rml.ReportProgress(ctx, progress)
		}
	}
	return t.compact(steps...), nil
}

func (l ladder) newTrainer(d *rml.Dataset) (*trainer, error) {
	d, err := d.Training()
	if err := cmp.Or(l.check(), err); err != nil {
		return nil, err
	}
	l.options, err = l.options.withDefaults()
	if err != nil {
		return nil, err
	}
	s := d.Schema()
	if s.Task() != rml.Classification {
		return nil, fmt.Errorf("svm: a support vector machine needs classes, and %q is a number; "+
			"read it with rml.As(rml.Classification), or choose another learner", s.Label)
	}
	t := &trainer{ladder: l, weights: d.Weights(), members: make([][]int, len(s.Classes))}
	t.Schema = s
	t.Encoder = encode.Fit(d, !l.options.Unscaled)
	t.IDs = d.IDs()
	t.x, err = t.Encoder.Table(d)
	if err != nil {
		return nil, fmt.Errorf("svm: %w", err)
	}
	t.Kernel, err = resolve(l.kernel, t.defaultGamma())
	if err != nil {
		return nil, err
	}
	for i, label := range d.Labels() {
		t.members[int(label)] = append(t.members[int(label)], i)
	}
	for class, rows := range t.members {
		if len(rows) > 0 {
			t.Classes = append(t.Classes, class)
		}
	}
	return t, nil
}

func (t *trainer) defaultGamma() float64 {
	width := t.Encoder.Width()
	column := make([]float64, len(t.weights))
	total := 0.0
	for j := range width {
		for i := range column {
			column[i] = t.x[i*width+j]
		}
		total += stat.PopVariance(column, t.weights)
	}
	if !(total > 1e-200) { // every row is the same
		return 1
	}
	return 1 / total
}

// pairs returns each pair of the classes that have rows, and the most rows in a pair.
func (t *trainer) pairs() (pairs [][2]int, largest int) {
	for at, a := range t.Classes {
		for _, b := range t.Classes[at+1:] {
			pairs = append(pairs, [2]int{a, b})
			largest = max(largest, len(t.members[a])+len(t.members[b]))
		}
	}
	return pairs, largest
}

// checkNu refuses a ν that some pair of classes cannot meet. The worst pair is the
// lightest class and the heaviest.
func (t *trainer) checkNu() error {
	if t.form != nuForm || t.clamp {
		return nil
	}
	var totals []float64
	for _, class := range t.Classes {
		totals = append(totals, floats.Sum(ints.Pick(t.weights, t.members[class])))
	}
	light, heavy := floats.MinIdx(totals), floats.MaxIdx(totals)
	if nu, bound := t.values[0], largestNu(totals[light], totals[heavy]); nu > bound*(1+snap) {
		names := ints.Pick(t.Schema.Classes, t.Classes)
		return fmt.Errorf("svm: ν = %g is infeasible, since class %q has a weight of %g against %g for %q; "+
			"use a ν of at most %.6g, or set Clamp to lower it for each training set",
			nu, names[light], totals[light], totals[heavy], names[heavy], roundDown(bound))
	}
	return nil
}

// roundDown keeps three digits of a bound, so that the value printed is within it.
func roundDown(bound float64) float64 {
	unit := math.Pow(10, math.Floor(math.Log10(max(bound, 1e-300)))-2)
	return math.Floor(bound*(1+snap/2)/unit) * unit
}

// machine fits and calibrates the machine for a pair, which has these rows.
func (t *trainer) machine(ctx context.Context, p pair, value float64, rows, folds []int) (machine, error) {
	weights := ints.Pick(t.weights, rows)
	s, err := p.solve(ctx, value, weights)
	if err == nil {
		err = p.heldOut(ctx, s.decisions, value, weights, folds)
	}
	if err != nil {
		return machine{}, err
	}
	if sum := s.Objective + s.Loss + s.intercept + floats.Sum(s.decisions); math.IsNaN(sum) || math.IsInf(sum, 0) {
		return machine{}, fmt.Errorf("svm: the fit overflows at %s = %g; "+
			"scale the weights to a mean of 1, and use a moderate cost and kernel", t.form, value)
	}
	m := machine{Machine: s.Machine, Intercept: s.intercept, Slope: p.slope(s.decisions, weights)}
	for i, beta := range s.beta {
		if beta != 0 {
			m.Rows, m.Beta = append(m.Rows, rows[i]), append(m.Beta, beta)
		}
	}
	return m, nil
}
