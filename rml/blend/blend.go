// Package blend is the learner for a table whose labels may be wrong. It has nothing to tune, and
// is what the command rml fit uses.
//
// It starts as an audit does. Forests, kernels, boosted trees and linear models each predict every
// row out of fold. Their predictions are stacked, together with a model of how labels go wrong,
// which gives each row's true label a posterior. The base models are then fitted again, to those
// posteriors in place of the labels.
//
// For classes the model of errors is a matrix of flips, and the probabilities that the blend
// predicts are those of the true class. For a number it is a mixture with gross outliers.
package blend

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/basemodel"
	"github.com/rml-notebooks/robustml/rml/internal/handover"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/memory"
)

// leastGroups is the fewest independent rows that can judge each other.
const leastGroups = 5

// A Learner fits a blend. It refuses weights other than 0 and 1, since each label is judged once.
// No row is judged by a model that saw its group, so group any duplicates first, with
// [rml.Dataset.GroupDuplicates].
type Learner struct {
	// Trusted has the IDs of the rows whose labels have been verified. They are learned as they are.
	Trusted []int
	// Seed fixes every random choice.
	Seed uint64
}

// Fit returns a [*Model].
func (l Learner) Fit(ctx context.Context, d *rml.Dataset) (rml.Model, error) {
	fitted, err := l.CrossFit(ctx, d)
	if err != nil {
		return nil, err
	}
	return fitted.Model, nil
}

// CrossFit also returns the stack's out-of-fold predictions. They come from the first fit, to the
// labels as they were given: in the second, a row's label has shaped those of its neighbours.
func (l Learner) CrossFit(ctx context.Context, d *rml.Dataset) (*rml.CrossFitted, error) {
	d, err := d.Training()
	if err != nil {
		return nil, err
	}
	r, err := l.start(d)
	if err != nil {
		return nil, fmt.Errorf("blend: %w", err)
	}
	fit := r.fitClasses
	if d.Schema().Task() == rml.Regression {
		fit = r.fitNumbers
	}
	m, outOfFold, err := fit(ctx)
	if err != nil {
		return nil, fmt.Errorf("blend: %w", err)
	}
	return &rml.CrossFitted{
		Model: m, OutOfFold: &rml.Predictions{Classes: d.Schema().Classes, Values: outOfFold}, Method: "blend",
	}, nil
}

// A run is one fit.
type run struct {
	data    *rml.Dataset
	table   *basemodel.Table
	models  []basemodel.Model
	seed    uint64
	trusted []bool // by row
}

func (l Learner) start(d *rml.Dataset) (*run, error) {
	s := d.Schema()
	switch {
	case slices.ContainsFunc(d.Weights(), func(w float64) bool { return w != 1 }):
		return nil, errors.New("the rows have weights, but a blend judges each label once; " +
			"leave the weights out, or choose another method, such as boosted-trees")
	case d.GroupCount() < leastGroups:
		return nil, fmt.Errorf("%d independent rows or groups are too few to judge each other; "+
			"give at least %d, or choose another method", d.GroupCount(), leastGroups)
	case len(s.Classes) == 0 && slices.Min(d.Labels()) == slices.Max(d.Labels()):
		return nil, fmt.Errorf("label %q never varies, so there is nothing to learn; choose another", s.Label)
	}
	workers, err := need(s, d.Len()).Workers(runtime.GOMAXPROCS(0))
	if err != nil {
		return nil, fmt.Errorf("%d rows of %d columns: %w; use fewer rows, columns or classes, or another method",
			d.Len(), len(s.Features), err)
	}
	ids := slices.Sorted(slices.Values(l.Trusted))
	trusted := make([]bool, d.Len())
	for i, id := range d.IDs() {
		_, trusted[i] = slices.BinarySearch(ids, id)
	}
	d, err = basemodel.NewDataset(s, handover.Matrix{Dense: d.Matrix()}, d.Labels(), nil, d.Groups())
	if err != nil {
		return nil, err
	}
	t, err := basemodel.NewTable(d)
	if err != nil {
		return nil, err
	}
	t.Workers = workers
	return &run{d, t, basemodel.ForBlend(t), l.Seed, trusted}, nil
}

// need estimates the peak of a fit, but for the forests, which check their own. It counts numbers.
func need(s rml.Schema, rows int) memory.Need {
	const (
		perRow        = 50 // lists of rows, labels, weights and groups
		perCell       = 4  // the table, and each column's order, ranks and values
		perCoordinate = 4  // the two forms of a [basemodel.Table], and the points of two kernels
		perOutput     = 18 // each base model's predictions, twice, and the priors and posteriors
		kernelRows    = 1250
	)
	n := float64(rows)
	coordinates := n * float64(basemodel.Width(s))
	table := n*float64(perRow+perCell*len(s.Features)) + perCoordinate*coordinates
	kernel := 2 * min(n, kernelRows) * min(n, kernelRows)
	return memory.Need{
		Shared:    memory.Number * (table + perOutput*n*float64(s.Outputs())),
		PerWorker: memory.Number * max(kernel, coordinates+perRow*n),
	}
}

// keep drops the base models that have no weight, and returns the places of the others.
func (r *run) keep(used func(model int) bool) (kept []int) {
	kept = slices.DeleteFunc(ints.UpTo(len(r.models)), func(i int) bool { return !used(i) })
	if len(kept) == 0 { // the features say nothing
		kept = []int{0}
	}
	r.models = ints.Pick(r.models, kept)
	return kept
}

func (r *run) names() (names []string) {
	for _, m := range r.models {
		names = append(names, m.Name)
	}
	return names
}
