package gbdt

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/encode"
	"github.com/rml-notebooks/robustml/rml/internal/memory"
	"github.com/rml-notebooks/robustml/rml/internal/random"
	"github.com/rml-notebooks/robustml/rml/internal/reweigh"
	"github.com/rml-notebooks/robustml/rml/loss"
)

// start checks the options and the data, and sets up a run.
func (l Learner) start(d *rml.Dataset) (*run, error) {
	d, err := d.Training()
	if err != nil {
		return nil, err
	}
	l, err = l.filled(d)
	if err != nil {
		return nil, err
	}
	split := rml.Split{Train: d}
	if l.Patience > 0 {
		split, err = rml.Holdout(d, l.Validation, l.Seed)
		if err != nil {
			return nil, fmt.Errorf("gbdt: holding out rows for early stopping: %w", err)
		}
		d = split.Train
	}

	r := &run{Learner: l, rng: random.New(l.Seed, "gbdt", 0)}
	inBulk := l.bulk(d)
	rowwise, byRow := l.Loss.(loss.Rowwise)
	r.coding = newCoding(d, inBulk, byRow)
	if err := memory.Check(l.need(d, len(r.coding.Start))); err != nil {
		return nil, fmt.Errorf("gbdt: %w; use fewer rows, classes, Leaves or Rounds", err)
	}
	r.rows = r.coding.scored(d)
	r.bulk = inBulk(d)
	if split.Test != nil {
		r.heldOut = r.coding.scored(split.Test)
		r.heldOutRows.load(split.Test, 0, split.Test.Len())
		floats.Mul(r.heldOut.weights, inBulk(split.Test))
		if floats.Sum(r.heldOut.weights) == 0 {
			return nil, errors.New("gbdt: the rows held out for early stopping are all gross outliers, " +
				"or of classes that no other row has; raise Validation")
		}
	}
	if l.Weighting != nil {
		r.weigher, err = reweigh.New(l.Weighting, d, l.Rounds)
		if err != nil {
			return nil, err
		}
	}
	if byRow {
		r.chooser, err = newChooser(rowwise, r.rows)
		if err != nil {
			return nil, err
		}
	}
	if l.RowFraction < 1 {
		r.groups, err = groupsOf(d)
	}
	return r, err
}

// groupsOf numbers the groups of rows from 0. Without any, the copies of a row are a group.
func groupsOf(d *rml.Dataset) ([]int, error) {
	groups := d.Groups()
	if groups != nil {
		return groups, nil
	}
	d, err := d.WithGroups(d.IDs())
	return d.Groups(), err
}

// A mask gives each row of a data set 0 or 1.
type mask func(*rml.Dataset) []float64

// bulk returns the mask that leaves out what would be gross outliers among the labels of d.
// Plain least squares must fit every label, however far out.
func (l Learner) bulk(d *rml.Dataset) mask {
	low, high := math.Inf(-1), math.Inf(1)
	if d.Schema().Task() == rml.Regression && (l.Loss != plainLoss(false) || l.Weighting != nil) {
		low, high = encode.Bulk(d.Labels(), d.Weights())
	}
	return func(d *rml.Dataset) []float64 {
		inside := d.Labels()
		for i, y := range inside {
			inside[i] = float64(bit(y >= low && y <= high))
		}
		return inside
	}
}

// absentScore is the start of a class that has a score and no rows: about one in twenty thousand.
const absentScore = -10

// newCoding starts from the classes' shares, or from the mean of the labels in the bulk.
func newCoding(d *rml.Dataset, inBulk mask, everyClass bool) coding {
	c := coding{Schema: d.Schema()}
	if c.Schema.Task() == rml.Regression {
		weights := d.Weights()
		floats.Mul(weights, inBulk(d))
		c.Shift, c.Spread = encode.Moments(d.Labels(), weights)
		c.Start = []float64{0}
		return c
	}
	totals := make([]float64, len(c.Schema.Classes))
	for i := range d.Len() {
		totals[int(d.Label(i))] += d.Weight(i)
	}
	for class, total := range totals {
		switch {
		case total > 0:
			c.Start = append(c.Start, math.Log(total)-math.Log(slices.Max(totals)))
		case everyClass:
			c.Start = append(c.Start, absentScore)
		default:
			continue
		}
		c.Seen = append(c.Seen, class)
	}
	if len(c.Seen) == 2 {
		c.Start = []float64{c.Start[1] - c.Start[0]}
	}
	return c
}

// need estimates the bytes of a run on d, with so many scores for each row.
func (l Learner) need(d *rml.Dataset, scores int) float64 {
	const (
		perCell = 13 // a bin, a rank and a distinct value
		perRow  = 12 * memory.Number
		perLeaf = 2 * 48 // two nodes
	)
	rows, features := float64(d.Len()), float64(len(d.Row(0)))
	leaves := min(float64(l.Leaves), rows)
	bytes := rows*(perCell*features+perRow+3*memory.Number*float64(scores)) +
		leaves*features*float64(len(histogram{}))*memory.Number
	if l.Patience == 0 {
		bytes += perLeaf * leaves * float64(l.Rounds) * float64(scores)
	}
	if l.Weighting != nil { // it remembers every loss
		bytes += rows * float64(l.Rounds) * memory.Number
	}
	return bytes
}
