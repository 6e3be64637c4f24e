// Package crossfit predicts each row of a data set by a model that was fitted to other rows.
package crossfit

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
)

// A Fold is a split, as positions in a data set.
type Fold struct{ Train, Test []int }

// Usual returns the number of folds that suits a table. A long one needs fewer, and each costs more.
func Usual(rows int) int {
	const long = 10_000
	if rows > long {
		return 3
	}
	return 5
}

// Folds is [rml.Folds] for rows that all have a weight. It makes fewer folds if there are fewer groups.
func Folds(d *rml.Dataset, k int, seed uint64) ([]Fold, error) {
	if d.GroupCount() < 2 {
		return nil, fmt.Errorf("cross-validation needs at least 2 independent rows or groups, and there is %d; "+
			"give more rows, or group them more finely", d.GroupCount())
	}
	// The IDs of a new data set are positions.
	numbered, err := rml.New(rml.Schema{Classes: d.Schema().Classes}, mat.NewDense(d.Len(), 1, nil), d.Labels())
	if err == nil {
		numbered, err = numbered.WithGroups(d.Groups())
	}
	if err == nil {
		numbered, err = numbered.WithTimes(d.Times())
	}
	if err != nil {
		return nil, err
	}
	splits, err := rml.Folds(numbered, min(k, d.GroupCount()), seed)
	folds := make([]Fold, len(splits))
	for i, s := range splits {
		folds[i] = Fold{s.Train.IDs(), s.Test.IDs()}
	}
	return folds, err
}

// OutOfFold returns the predictions for every row. It calls visit with each fold's model and test
// rows, from several goroutines at once.
func OutOfFold(
	ctx context.Context, l rml.Learner, d *rml.Dataset, folds []Fold,
	visit func(fold int, m rml.Model, test *rml.Dataset) error,
) (*mat.Dense, error) {
	all := mat.NewDense(d.Len(), d.Schema().Outputs(), nil)
	errs := make([]error, len(folds)) // so that the first fold's is returned, whichever fails sooner
	var team errgroup.Group
	team.SetLimit(runtime.GOMAXPROCS(0))
	for i, fold := range folds {
		team.Go(func() error {
			m, test, err := fold.predict(rml.WithProgress(ctx, nil), l, d, all)
			if err == nil {
				err = visit(i, m, test)
			}
			errs[i] = err
			return nil
		})
	}
	return all, cmp.Or(team.Wait(), ctx.Err(), cmp.Or(errs...))
}

// predict fits to the fold's training rows, and sets its test rows of all.
func (f Fold) predict(
	ctx context.Context, l rml.Learner, d *rml.Dataset, all *mat.Dense,
) (m rml.Model, test *rml.Dataset, err error) {
	train, errTrain := d.Subset(f.Train)
	test, errTest := d.Subset(f.Test)
	unlabelled, errLabels := test.WithLabels(nil)
	if err := cmp.Or(ctx.Err(), errTrain, errTest, errLabels); err != nil {
		return nil, nil, err
	}
	m, err = l.Fit(ctx, train)
	if err != nil {
		return nil, nil, err
	}
	p, err := m.Predict(ctx, unlabelled)
	if err == nil {
		err = p.Check(test)
	}
	if err != nil {
		return nil, nil, err
	}
	if classes := d.Schema().Classes; !slices.Equal(p.Classes, classes) {
		return nil, nil, fmt.Errorf("the model predicts the classes %q and the data has %q; "+
			"give a column for each, in that order", p.Classes, classes)
	}
	Place(all, f.Test, p.Values)
	return m, test, nil
}

// Pick returns some rows of a matrix.
func Pick(from *mat.Dense, rows []int) *mat.Dense {
	_, columns := from.Dims()
	picked := mat.NewDense(len(rows), columns, nil)
	for at, row := range rows {
		picked.SetRow(at, from.RawRowView(row))
	}
	return picked
}

// Place sets some rows of all to the first rows of values.
func Place(all *mat.Dense, rows []int, values *mat.Dense) {
	for at, row := range rows {
		all.SetRow(row, values.RawRowView(at))
	}
}
