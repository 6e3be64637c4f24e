package audit

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/audit/internal/crowd"
	"github.com/rml-notebooks/robustml/rml/internal/basemodel"
	"github.com/rml-notebooks/robustml/rml/internal/noise"
)

// ReconcileOptions control [Reconcile]. The zero value works.
type ReconcileOptions struct {
	// Features has the features of the same rows, in the same order. Its labels are not read.
	Features *rml.Dataset
	// Labelled has rows with a label that is to be checked against the consensus. That label is not
	// a vote, since it is often made from the votes. Verified has rows with their true label. In both,
	// rows are matched by ID and classes by name.
	Labelled, Verified *rml.Dataset
	// SplitDuplicates takes rows with equal features as unrelated, so that they may judge each other.
	SplitDuplicates bool
	// Seed fixes every random choice.
	Seed uint64
}

// Reconcile finds the consensus of several annotators, and the quality of each. Each feature of
// votes is a category with one annotator's labels, and is missing where they gave none. Levels of
// one name are one class. A table's method Votes reads such a data set.
//
// It fits the model of Dawid and Skene (1979) to the votes. If there are features, the audit's base
// models then learn that consensus, and a second fit has their out-of-fold predictions as its prior.
func Reconcile(ctx context.Context, votes *rml.Dataset, o ReconcileOptions) (*Consensus, error) {
	c := new(Consensus)
	poll, err := c.readVotes(votes)
	if err != nil {
		return nil, err
	}
	if o.Features != nil && !slices.Equal(o.Features.IDs(), votes.IDs()) {
		return nil, errors.New("audit: the features and the votes are of different rows; give both in one order")
	}
	labels, err := c.readLabels(votes, o.Labelled)
	if err != nil {
		return nil, err
	}
	poll.Known, err = c.readLabels(votes, o.Verified)
	if err != nil {
		return nil, err
	}
	poll.Classes = len(c.Classes)
	switch {
	case poll.Classes < 2:
		return nil, errors.New("audit: the votes have fewer than two classes, so there is nothing to decide; " +
			"check which columns are the annotators'")
	case max(votes.Len(), poll.Annotators*poll.Classes)*poll.Classes > maxCells:
		return nil, fmt.Errorf("audit: %d rows by %d annotators are too many for %d classes; "+
			"take the table in parts, or merge rare classes", votes.Len(), poll.Annotators, poll.Classes)
	}

	fit, err := poll.Fit(ctx, nil)
	if err != nil {
		return nil, err
	}
	predictions, err := c.predict(ctx, fit, o)
	if err == nil && predictions != nil {
		fit, err = poll.Fit(ctx, predictions)
	}
	if err != nil {
		return nil, err
	}
	c.decide(votes.IDs(), poll, fit, labels)
	c.rate(poll, fit, predictions != nil)
	if o.Labelled != nil {
		c.rateLabels(o.Labelled.Schema().Label)
	}
	return c, nil
}

// class returns the index of a class, which it adds if it is new.
func (c *Consensus) class(name string) int {
	if !slices.Contains(c.Classes, name) {
		c.Classes = append(c.Classes, name)
	}
	return slices.Index(c.Classes, name)
}

func (c *Consensus) readVotes(d *rml.Dataset) (crowd.Poll, error) {
	poll := crowd.Poll{Votes: make([][]crowd.Vote, d.Len())}
	for j, f := range d.Schema().Features {
		var classes []int
		for _, level := range f.Levels {
			classes = append(classes, c.class(level))
		}
		for i, level := range d.Column(j) {
			switch {
			case math.IsNaN(level):
			case !f.Categorical():
				return poll, fmt.Errorf("audit: the votes of %q are numbers; name them in rml.Categorical",
					f.Name)
			default:
				poll.Votes[i] = append(poll.Votes[i], crowd.Vote{Annotator: j, Class: classes[int(level)]})
			}
		}
		c.Annotators = append(c.Annotators, Annotator{Name: f.Name})
	}
	poll.Annotators = len(c.Annotators)
	if !slices.ContainsFunc(poll.Votes, func(votes []crowd.Vote) bool { return len(votes) > 0 }) {
		return poll, errors.New("audit: there are no votes; give a column of labels for each annotator")
	}
	return poll, nil
}

// readLabels returns the classes that d gives to some rows of votes.
func (c *Consensus) readLabels(votes, d *rml.Dataset) (map[int]int, error) {
	if d == nil {
		return nil, nil
	}
	s := d.Schema()
	if d.Labels() == nil || s.Task() != rml.Classification {
		return nil, fmt.Errorf("audit: %q has no classes to set beside the votes; read it as classes", s.Label)
	}
	places := map[int]int{}
	for i, id := range votes.IDs() {
		places[id] = i
	}
	labels := map[int]int{}
	for i, id := range d.IDs() {
		place, found := places[id]
		if !found {
			return nil, fmt.Errorf("audit: row %d of %q is not among the votes; take both from one table", id, s.Label)
		}
		labels[place] = c.class(s.Classes[int(d.Label(i))])
	}
	return labels, nil
}

// predict returns each row's out-of-fold probabilities from base models that learn a first
// consensus. It returns nil if the features are of no use.
func (c *Consensus) predict(ctx context.Context, first *crowd.Fit, o ReconcileOptions) (*mat.Dense, error) {
	const leastOdds = 1.5 // votes that raise the odds of a class by less teach nothing
	if o.Features == nil {
		return nil, nil
	}
	var taught, others, labels []int
	y := make([]float64, o.Features.Len())
	for i := range y {
		chances := first.Posterior.RawRowView(i)
		class := floats.MaxIdx(chances)
		y[i] = float64(class)
		if chance, share := chances[class], first.Shares[class]; chance*(1-share) > leastOdds*share*(1-chance) {
			taught = append(taught, i)
			labels = append(labels, class)
		} else {
			others = append(others, i)
		}
	}
	s := rml.Schema{Features: o.Features.Schema().Features, Label: "rml_consensus", Classes: c.Classes}
	all, err := basemodel.NewDataset(s, o.Features.Matrix(), y, nil, o.Features.Groups())
	if err != nil {
		return nil, err
	}
	r := new(Report)
	r.data, _ = all.Subset(taught) // nil if there are no such rows
	unlabelled, _ := all.Subset(others)
	if !o.SplitDuplicates {
		r.data = r.data.GroupDuplicates()
	}
	if r.data.GroupCount() < minRows || slices.Min(labels) == slices.Max(labels) {
		c.notef("The votes settle too few rows for the other columns to be learned from, so those were not used.")
		return nil, nil
	}
	workers, err := reserve(s, all.Len())
	if err == nil {
		err = r.join(unlabelled)
	}
	if err != nil {
		return nil, err
	}
	r.table.Workers = workers
	outOfFold, err := basemodel.OutOfFold(ctx, r.table, basemodel.For(r.table), o.Seed)
	if err != nil {
		return nil, err
	}
	flips, err := noise.FitFlips(ctx, outOfFold, labels, noise.ClassErrors)
	if err != nil {
		return nil, err
	}
	if r.guessesClasses(flips.Gain, labels) {
		c.notef("The other columns predict the votes no better than guessing, so they were not used.")
		return nil, nil
	}
	predictions := mat.NewDense(all.Len(), len(c.Classes), nil)
	for at, row := range r.Rows {
		predictions.SetRow(row.ID, flips.Prior.RawRowView(at))
	}
	return predictions, nil
}
