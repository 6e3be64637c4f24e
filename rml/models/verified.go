package models

import (
	"errors"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
)

// correct returns d with the verified labels in place of its own, and then the verified rows that it
// lacks. It also returns the places of all those rows in the result.
func correct(d, verified *rml.Dataset) (corrected *rml.Dataset, trusted []int, err error) {
	s, theirs := d.Schema(), verified.Schema()
	if verified.Labels() == nil || theirs.Task() != s.Task() ||
		verified.SourceLen() != d.SourceLen() || len(theirs.Features) != len(s.Features) {
		return nil, nil, errors.New("models: the verified rows are of another table, or lack labels of its kind; " +
			"give a subset of the same table, with the true label of each row")
	}
	places := map[int][]int{}
	for i, id := range d.IDs() {
		places[id] = append(places[id], i)
	}
	values := d.Matrix().RawMatrix().Data
	labels, weights, groups := d.Labels(), d.Weights(), d.Groups()
	for at, id := range verified.IDs() {
		y := verified.Label(at)
		if s.Task() == rml.Classification {
			class := theirs.Classes[int(y)]
			if !slices.Contains(s.Classes, class) {
				s.Classes = append(s.Classes, class)
			}
			y = float64(slices.Index(s.Classes, class))
		}
		if places[id] == nil {
			places[id] = []int{len(labels)}
			if groups != nil {
				groups = append(groups, len(labels))
			}
			values = append(values, verified.Row(at)...)
			labels = append(labels, y)
			weights = append(weights, 1)
		}
		for _, i := range places[id] {
			labels[i] = y
			trusted = append(trusted, i)
		}
	}
	corrected, err = rml.New(s, mat.NewDense(len(labels), len(s.Features), values), labels)
	if err == nil && slices.ContainsFunc(weights, func(w float64) bool { return w != 1 }) {
		corrected, err = corrected.WithWeights(weights)
	}
	if err == nil {
		corrected, err = corrected.WithGroups(groups)
	}
	return corrected, trusted, err
}
