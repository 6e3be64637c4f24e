package rml

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/rml-notebooks/robustml/rml/internal/random"
)

// A Split divides rows between training and testing. Both parts keep the order
// of the data, and neither has rows of weight zero. A group of rows stays in one part.
type Split struct {
	Train, Test *Dataset
}

// Score fits a learner to the training rows, and applies the metric on the test rows.
func (s Split) Score(ctx context.Context, l Learner, metric Metric) (float64, error) {
	if l == nil {
		return 0, errNilLearner
	}
	m, err := l.Fit(ctx, s.Train)
	if err != nil {
		return 0, err
	}
	return Score(ctx, m, s.Test, metric)
}

// Holdout sets aside the given share of the rows for testing, chosen at random.
// It is stratified: each class gives up that share, to within one row, or as
// nearly as its groups allow. With groups, the rarest class is served first, by a search
// that is exact unless many groups each hold several of its rows.
//
// If d has [Dataset.Times], it sets aside the latest rows instead, as [TimeSplits] does.
func Holdout(d *Dataset, share float64, seed uint64) (Split, error) {
	if d.Len() > 0 && d.times != nil {
		splits, err := TimeSplits(d, 1, share)
		if err != nil {
			return Split{}, err
		}
		return splits[0], nil
	}
	d, order, err := shuffled(d, seed)
	if err != nil {
		return Split{}, err
	}
	n := d.Len()
	if err := checkShare(share); err != nil {
		return Split{}, err
	}
	size := int(math.Round(share * float64(n)))
	if size == 0 || size == n {
		return Split{}, fmt.Errorf("rml: a share of %g of %d rows leaves one side empty; "+
			"use more rows or a share nearer 0.5", share, n)
	}
	if d.groups != nil {
		parts := assignGroups(d, order, []float64{1 - share, share})
		if !slices.Contains(parts, 0) || !slices.Contains(parts, 1) {
			return Split{}, fmt.Errorf("rml: a share of %g of %d groups leaves one side empty; "+
				"use more groups or a share nearer 0.5", share, d.GroupCount())
		}
		return divide(d, order, func(place int) bool { return parts[order[place]] == 1 }), nil
	}
	// Take size of the n places, evenly spaced.
	return divide(d, order, func(place int) bool { return (place+1)*size/n > place*size/n }), nil
}

func checkShare(share float64) error {
	if !(share > 0 && share < 1) {
		return fmt.Errorf("rml: the share of test rows is %g; use a number between 0 and 1", share)
	}
	return nil
}

// Folds returns the k splits of cross-validation, in which each row is tested
// once. They are stratified as by [Holdout]. If d has times and no groups, each
// fold is a stretch of time instead; to train only on the past, use [TimeSplits].
func Folds(d *Dataset, k int, seed uint64) ([]Split, error) {
	d, order, err := shuffled(d, seed)
	if err != nil {
		return nil, err
	}
	if k < 2 || k > d.Len() {
		return nil, fmt.Errorf("rml: cannot make %d folds of %d rows; "+
			"use at least 2, and no more than there are rows", k, d.Len())
	}
	foldOf := func(place int) int { return place % k }
	if d.groups != nil {
		if groups := d.GroupCount(); k > groups {
			return nil, fmt.Errorf("rml: cannot make %d folds of %d groups; "+
				"use no more folds than there are groups", k, groups)
		}
		parts := assignGroups(d, order, slices.Repeat([]float64{1}, k))
		foldOf = func(place int) int { return parts[order[place]] }
	} else if d.times != nil {
		order, _ = d.chronology()
		foldOf = func(place int) int { return place * k / d.Len() }
	}
	splits := make([]Split, k)
	for fold := range splits {
		splits[fold] = divide(d, order, func(place int) bool { return foldOf(place) == fold })
	}
	return splits, nil
}

// shuffled returns the training rows of d, and a random order of them that
// keeps each class together.
func shuffled(d *Dataset, seed uint64) (*Dataset, []int, error) {
	d, err := d.Training()
	if err != nil {
		return nil, nil, err
	}
	order := random.New(seed, "split", 0).Perm(d.Len())
	if d.schema.Task() == Classification {
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(d.y[a], d.y[b]) })
	}
	return d, order, nil
}

func divide(d *Dataset, order []int, tested func(place int) bool) Split {
	var train, test []int
	for place, row := range order {
		if tested(place) {
			test = append(test, row)
		} else {
			train = append(train, row)
		}
	}
	slices.Sort(train)
	slices.Sort(test)
	return Split{d.subset(train), d.subset(test)}
}
