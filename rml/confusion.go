package rml

import (
	"fmt"
	"slices"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/rml/internal/groupby"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
)

// A ConfusionMatrix sets labels against predictions.
type ConfusionMatrix struct {
	Classes []string
	// Counts[i][j] is the weight of the rows of class i that were predicted to be of class j.
	Counts [][]float64
}

// Confusion counts the rows of d by their label and their likeliest class.
func Confusion(p *Predictions, d *Dataset) (ConfusionMatrix, error) {
	y, err := labelsFor("a confusion matrix", Classification, p, d)
	if err != nil {
		return ConfusionMatrix{}, err
	}
	m := ConfusionMatrix{Classes: slices.Clone(p.Classes)}
	for range p.Classes {
		m.Counts = append(m.Counts, make([]float64, len(p.Classes)))
	}
	for i, predicted := range p.Labels() {
		m.Counts[int(y[i])][int(predicted)] += d.Weight(i)
	}
	return m, nil
}

// Frame returns a line for each label, with a column "predicted c" for each class c.
func (m ConfusionMatrix) Frame() dataframe.DataFrame {
	columns := []series.Series{series.New(m.Classes, series.String, "label")}
	for j, class := range m.Classes {
		columns = append(columns,
			groupby.Series("predicted "+class, series.Float, m.Counts, func(row []float64) float64 { return row[j] }))
	}
	return dataframe.New(columns...)
}

// Precision is the share of the rows predicted to be of a class that are of it, or 0 if there are
// none. With two classes it is that of the second. With more it is the mean over those that are
// labelled or predicted: the macro average. A [Class] scores any one.
func Precision(p *Predictions, d *Dataset) (float64, error) { return Class("").Precision(p, d) }

// Recall is the share of a class's rows that are predicted to be of it, or 0 if there are none.
// It treats classes as [Precision] does.
func Recall(p *Predictions, d *Dataset) (float64, error) { return Class("").Recall(p, d) }

// F1 is the harmonic mean of a class's precision and recall. It treats classes as [Precision] does.
func F1(p *Predictions, d *Dataset) (float64, error) { return Class("").F1(p, d) }

// A Class names the positive class, and its methods are metrics of that class against the rest:
//
//	rml.Score(ctx, model, test, rml.Class("fraud").Recall)
//
// With the empty name, each is the function of the same name.
type Class string

// Precision is the [Precision] of the class.
func (c Class) Precision(p *Predictions, d *Dataset) (float64, error) {
	return c.shareOfHits("precision", p, d, func(_, predicted float64) float64 { return predicted })
}

// Recall is the [Recall] of the class.
func (c Class) Recall(p *Predictions, d *Dataset) (float64, error) {
	return c.shareOfHits("recall", p, d, func(labelled, _ float64) float64 { return labelled })
}

// F1 is the [F1] of the class.
func (c Class) F1(p *Predictions, d *Dataset) (float64, error) {
	return c.shareOfHits("F1", p, d, func(labelled, predicted float64) float64 { return (labelled + predicted) / 2 })
}

// shareOfHits divides a class's true positives by some total of its rows.
func (c Class) shareOfHits(
	metric string, p *Predictions, d *Dataset, total func(labelled, predicted float64) float64,
) (float64, error) {
	y, positives, err := c.positives(metric, p, d)
	if err != nil {
		return 0, err
	}
	tallies := make([]struct{ hits, labelled, predicted float64 }, len(p.Classes))
	for i, predicted := range p.Labels() {
		tallies[int(y[i])].hits += d.Weight(i) * indicator(predicted == y[i])
		tallies[int(y[i])].labelled += d.Weight(i)
		tallies[int(predicted)].predicted += d.Weight(i)
	}
	var shares []float64
	for _, k := range positives {
		switch t := tallies[k]; {
		case t.hits > 0:
			shares = append(shares, t.hits/total(t.labelled, t.predicted))
		case t.labelled+t.predicted > 0 || len(positives) == 1:
			shares = append(shares, 0)
		}
	}
	return stat.Mean(shares, nil), nil
}

// positives returns the labels as labelsFor does, and the classes over which a metric is averaged.
func (c Class) positives(metric string, p *Predictions, d *Dataset) (y []float64, classes []int, err error) {
	y, err = labelsFor(metric, Classification, p, d)
	switch {
	case err != nil:
		return nil, nil, err
	case c == "" && len(p.Classes) == 2:
		return y, []int{1}, nil
	case c == "":
		return y, ints.UpTo(len(p.Classes)), nil
	}
	k := slices.Index(p.Classes, string(c))
	if k < 0 {
		return nil, nil, fmt.Errorf("rml: there is no class %q; use one of %q", c, p.Classes)
	}
	return y, []int{k}, nil
}
