package rml

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/rml-notebooks/robustml/rml/internal/random"
)

// A Split divides rows between training and testing. Both parts keep the order
// of the data, and neither has rows of weight zero.
type Split struct {
	Train, Test *Dataset
}

// Holdout sets aside the given share of the rows for testing, chosen at random.
// It is stratified: each class gives up that share, to within one row.
func Holdout(d *Dataset, share float64, seed uint64) (Split, error) {
	d, order, err := shuffled(d, seed)
	if err != nil {
		return Split{}, err
	}
	n := d.Len()
	if !(share > 0 && share < 1) {
		return Split{}, fmt.Errorf("rml: the share of test rows is %g; use a number between 0 and 1", share)
	}
	size := int(math.Round(share * float64(n)))
	if size == 0 || size == n {
		return Split{}, fmt.Errorf("rml: a share of %g of %d rows leaves one side empty; use more rows or a share nearer 0.5", share, n)
	}
	// Take size of the n places, evenly spaced.
	return divide(d, order, func(place int) bool { return (place+1)*size/n > place*size/n }), nil
}

// Folds returns the k splits of cross-validation, in which each row is tested
// once. They are stratified as by [Holdout].
func Folds(d *Dataset, k int, seed uint64) ([]Split, error) {
	d, order, err := shuffled(d, seed)
	if err != nil {
		return nil, err
	}
	if k < 2 || k > d.Len() {
		return nil, fmt.Errorf("rml: cannot make %d folds of %d rows; use at least 2, and no more than there are rows", k, d.Len())
	}
	splits := make([]Split, k)
	for fold := range splits {
		splits[fold] = divide(d, order, func(place int) bool { return place%k == fold })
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
