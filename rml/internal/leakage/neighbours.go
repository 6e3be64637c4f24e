// Package leakage finds the ways in which test rows can be too like training rows for a score to
// say how a model will do on new ones.
package leakage

import (
	"math"
	"slices"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/groupby"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/random"
)

// These bound the work.
const (
	mostRows     = 2000 // in one view of the table
	mostProbes   = 600  // rows that are predicted
	mostFeatures = 40
	mostSorted   = 3 // features that are tried alone
)

const (
	fewestRows = 50 // to judge by
	// Rows are neighbours within this share of the table. It is too small a part for a model to
	// miss, unless they are related.
	reach = 0.02
	// A clear gain is at least this share of the loss of guessing, and this many standard errors.
	leastGain, leastErrors = 0.15, 4
)

// Neighbours reports whether a model gains clearly from having seen the rows that stand near a row
// in the table, as it does in a series in time. A random split then flatters it.
//
// It predicts rows from the most similar other row, with their neighbours barred. As a control it
// does so again with the table shuffled within each class, so a table that is merely sorted by its
// label or by a feature shows no gain. Rows of one group are barred from each other throughout.
func Neighbours(d *rml.Dataset) bool {
	d, err := d.Training()
	if err != nil || d.Len() < fewestRows {
		return false
	}
	labels := newColumn(d.Labels(), d.Schema().Task() == rml.Classification)
	all := ints.UpTo(d.Len())
	if d.Len() <= mostRows {
		return newView(d, labels, all).related()
	}
	// Slow drift shows in rows from all over the table, and a short memory in rows that are adjacent.
	middle := all[(d.Len()-mostRows)/2:][:mostRows]
	return newView(d, labels, ints.Spread(all, mostRows)).related() || newView(d, labels, middle).related()
}

// A view is some rows of a table, in order.
type view struct {
	data     *rml.Dataset
	labels   column
	guessing float64 // the loss of predicting a row from any other of the whole table
}

func newView(d *rml.Dataset, labels column, rows []int) view {
	v := view{labels: column{ints.Pick(labels.values, rows), labels.categorical}, guessing: 1}
	v.data, _ = d.Subset(rows) // they are all rows of d
	if labels.categorical {
		for _, class := range groupby.Key(labels.values, func(y float64) float64 { return y }) {
			v.guessing -= math.Pow(float64(len(class))/float64(d.Len()), 2)
		}
	}
	return v
}

func (v view) related() bool {
	d := v.data
	features := d.Schema().Features
	var columns, sorted []column
	for _, j := range ints.Spread(ints.UpTo(len(features)), mostFeatures) {
		c := newColumn(d.Column(j), features[j].Categorical())
		columns = append(columns, c)
		if c.sorted() && len(sorted) < mostSorted {
			sorted = append(sorted, c)
		}
	}
	// A date can tell a tree where a row stands, even if it is lost among the features of a distance.
	return v.gains(columns...) || slices.ContainsFunc(sorted, func(c column) bool { return v.gains(c) })
}

// A column is a category, or a number as its rank. Two rows at random differ by about 1 in either.
type column struct {
	values      []float64
	categorical bool
}

func newColumn(values []float64, categorical bool) column {
	ordered := slices.Sorted(slices.Values(values))
	for i, v := range values {
		below, _ := slices.BinarySearch(ordered, v)
		values[i] = math.Sqrt(6) * float64(below) / float64(len(values)) // two uniform numbers differ by √(1/6)
	}
	return column{values, categorical}
}

func (c column) sorted() bool {
	reversed := slices.Clone(c.values)
	slices.Reverse(reversed)
	return !c.categorical && slices.IsSorted(c.values) != slices.IsSorted(reversed)
}

// addDistances adds the squared distance of each row from one.
func (c column) addDistances(distances []float64, from int) {
	for i, v := range c.values {
		gap := v - c.values[from]
		if c.categorical && gap != 0 {
			gap = 1
		}
		distances[i] += gap * gap
	}
}

// gains reports whether neighbours clearly help, when similarity is judged by these columns.
func (v view) gains(columns ...column) bool {
	n, groups := v.data.Len(), v.data.Groups()
	if groups == nil {
		groups = ints.UpTo(n)
	}
	inTable, inControl := ints.UpTo(n), shuffled(v.labels)
	window := int(math.Ceil(reach * float64(n)))
	var gained []float64
	for _, row := range ints.Spread(ints.UpTo(n), mostProbes) {
		distances, losses := make([]float64, n), make([]float64, n)
		for _, c := range columns {
			c.addDistances(distances, row)
		}
		v.labels.addDistances(losses, row)
		loss := func(places []int) float64 {
			return nearestLoss(distances, losses, func(i int) bool {
				return groups[i] == groups[row] || max(places[i]-places[row], places[row]-places[i]) <= window
			})
		}
		gained = append(gained, loss(inTable)-loss(inControl))
	}
	gain, se := groupby.Mean(gained)
	return gain > leastGain*v.guessing && gain > leastErrors*se
}

// shuffled gives each row the place of another of its class, or of any other if labels are numbers.
func shuffled(labels column) []int {
	rng := random.New(0, "neighbours", 0)
	if !labels.categorical {
		return rng.Perm(len(labels.values))
	}
	places := ints.UpTo(len(labels.values))
	for _, class := range groupby.Key(places, func(i int) float64 { return labels.values[i] }) {
		for from, to := range rng.Perm(len(class)) {
			places[class[from]] = class[to]
		}
	}
	return places
}

// nearestLoss returns the mean loss over the nearest rows that are not barred, or NaN if all are.
func nearestLoss(distances, losses []float64, barred func(row int) bool) float64 {
	least := math.Inf(1)
	var sum, count float64
	for i, distance := range distances {
		if distance > least || barred(i) {
			continue
		}
		if distance < least {
			least = distance
			sum, count = 0, 0
		}
		sum += losses[i]
		count++
	}
	return sum / count
}
