package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/table"
)

// ownModel holds the flags that name the columns with the user's own predictions.
type ownModel struct {
	Probabilities string `group:"Your own model" xor:"own" placeholder:"PREFIX" help:"Judge by out-of-sample probabilities, in columns named PREFIX and then a class: p_ for p_cat and p_dog."`
	Prediction    string `group:"Your own model" xor:"own" placeholder:"COLUMN" help:"Judge a label that is a number by the out-of-sample predictions in this column."`
}

// separate returns the data in t and, if any were named, the user's predictions for its
// labelled and then its unlabelled rows.
func (m ownModel) separate(a *app, t *table.Table, in input) (*table.Data, *rml.Predictions, error) {
	var names []string
	switch {
	case m.Prediction != "":
		names = []string{m.Prediction}
	case m.Probabilities != "":
		names = slices.DeleteFunc(t.Names(), func(name string) bool {
			return name == in.Label || !strings.HasPrefix(name, m.Probabilities)
		})
	default:
		d, err := in.data(a, t)
		return d, nil, err
	}
	without := in
	without.Ignore = slices.Concat(in.Ignore, names)
	d, err := without.data(a, t)
	if err != nil { // They may be the only features there are. Any other fault will show again.
		d, err = in.data(a, t)
		if err != nil {
			return nil, nil, err
		}
	}
	s := d.All.Schema()
	prefixed := names
	names, err = m.ordered(names, s)
	if err != nil {
		return nil, nil, err
	}
	absent := absentClasses(a, t, slices.DeleteFunc(slices.Clone(prefixed), func(name string) bool {
		return slices.Contains(names, name)
	}))
	values, err := t.Numbers(names...)
	if err != nil {
		return nil, nil, err
	}
	rows := d.Labelled.IDs()
	if d.Unlabelled != nil {
		rows = append(rows, d.Unlabelled.IDs()...)
	}
	p := &rml.Predictions{Classes: s.Classes, Values: mat.NewDense(len(rows), len(names), nil)}
	for i, row := range rows {
		v := values.RawRowView(row)
		if absent != nil && math.Abs(floats.Sum(v)+absent[row]-1) < math.Abs(floats.Sum(v)-1) {
			floats.AddConst(absent[row]/float64(len(v)), v)
		}
		sum := floats.Sum(v)
		switch {
		case math.IsNaN(sum):
			return nil, nil, fmt.Errorf("line %d lacks a prediction in %.40q; fill it in or drop the row",
				t.Line(row), names)
		case len(s.Classes) == 0:
		case floats.Min(v) < 0 || math.Abs(sum-1) > 0.05: // they may have been rounded
			return nil, nil, fmt.Errorf("line %d has the probabilities %v; they must be 0 or more and sum to 1",
				t.Line(row), v)
		default:
			floats.Scale(1/sum, v)
		}
		p.Values.SetRow(i, v)
	}
	return d, p, nil
}

// absentClasses returns each row's probability of the classes that no row is labelled with, or nil
// if these columns are not such probabilities.
func absentClasses(a *app, t *table.Table, columns []string) []float64 {
	if len(columns) == 0 {
		return nil
	}
	values, err := t.Numbers(columns...)
	if err != nil || mat.Min(values) < 0 || mat.Max(values) > 1 {
		return nil
	}
	a.say("note: no row is labelled with the class of %.40q, so its probability is shared among the others", columns)
	sums := make([]float64, t.Len())
	for i := range sums {
		sums[i] = floats.Sum(values.RawRowView(i))
	}
	return sums
}

// ordered returns, from among the names, the column for each output of the schema.
func (m ownModel) ordered(names []string, s rml.Schema) ([]string, error) {
	switch task := s.Task(); {
	case task == rml.Regression && m.Prediction != "":
		return names, nil
	case task == rml.Regression:
		return nil, fmt.Errorf("the label %q is a number, so it has no probabilities; "+
			"pass --prediction COLUMN, or --task classification", s.Label)
	case m.Prediction != "":
		return nil, fmt.Errorf("the label %q is a class, which needs a probability for each; "+
			"pass --probabilities PREFIX, or --task regression", s.Label)
	}
	ordered := make([]string, len(s.Classes))
	for k, class := range s.Classes {
		want := m.Probabilities + class
		at := slices.IndexFunc(names, func(name string) bool {
			return strings.EqualFold(name, want) || strings.EqualFold(name, want+")")
		})
		if at < 0 {
			return nil, fmt.Errorf("there is no column %q with the probabilities of the class %q; "+
				"add it, or give --probabilities the prefix that those columns share", want, class)
		}
		ordered[k] = names[at]
	}
	return ordered, nil
}
