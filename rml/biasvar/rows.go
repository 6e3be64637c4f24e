package biasvar

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/groupby"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/random"
)

// Rows returns the ladder that fits one learner to each number of rows, fewest first. Its sweep
// is a learning curve. Each replicate shuffles its training set, keeping groups together, and each
// step takes the first so many rows. They count as one each, whatever their positive weights.
//
// On a real table, larger training sets overlap more, so variance seems to fall faster than it
// does, and bias more slowly. Their sum is not affected. For [Simulate], a sample must have at
// least as many rows as the last step.
func Rows(l rml.Learner, counts ...int) rml.Ladder {
	return rowsLadder{learner: l, counts: slices.Sorted(slices.Values(counts))}
}

type rowsLadder struct {
	learner rml.Learner
	counts  []int
	seed    uint64 // a sweep gives each replicate its own
}

func (l rowsLadder) Axis() rml.Axis { return rml.Axis{Name: "rows", Values: ints.Floats(l.counts)} }

func (l rowsLadder) check() error {
	if err := l.Axis().Check(); err != nil {
		return err
	}
	if l.learner == nil {
		return errors.New("biasvar: Rows has a nil learner; pass one such as tree.Learner{}")
	}
	if l.counts[0] < 1 {
		return fmt.Errorf("biasvar: the ladder has a step at %d rows; use 1 or more", l.counts[0])
	}
	return nil
}

// nestedModels were each trained on the first rows of one data set.
type nestedModels struct {
	rml.Stages
	largest *rml.Dataset
}

func (l rowsLadder) Fit(ctx context.Context, d *rml.Dataset) (rml.Staged, error) {
	d, err := d.Training()
	if err := cmp.Or(l.check(), err); err != nil {
		return nil, err
	}
	most := slices.Max(l.counts)
	if most > d.Len() {
		return nil, fmt.Errorf("the ladder runs to %d rows, and a training set has only %d; "+
			"end it sooner, or use a larger fraction or sample", most, d.Len())
	}
	groups := rowsByGroup(d)
	order := slices.Concat(ints.Pick(groups, random.New(l.seed, "rows", 0).Perm(len(groups)))...)
	models := make(rml.Stages, len(l.counts))
	var part *rml.Dataset
	for step, n := range l.counts {
		part, err = d.Subset(order[:n])
		if err == nil {
			models[step], err = l.learner.Fit(ctx, part)
		}
		if err != nil {
			return nil, fmt.Errorf("at %d rows: %w", n, err)
		}
	}
	return nestedModels{models, part}, nil
}

// rowsByGroup lists the rows of each group. In a table without groups, each row is one.
func rowsByGroup(d *rml.Dataset) [][]int {
	rows := ints.UpTo(d.Len())
	groups := d.Groups()
	if groups == nil {
		return slices.Collect(slices.Chunk(rows, 1))
	}
	return groupby.Key(rows, func(row int) int { return groups[row] })
}

// fraction returns the least share of a table that gives every training set enough rows.
func (l rowsLadder) fraction(d *rml.Dataset) (float64, error) {
	d, err := d.Training()
	if err := cmp.Or(l.check(), err); err != nil {
		return 0, err
	}
	// A fold of whole groups can overrun its share by nearly a group, at its training set's cost.
	overrun := len(slices.MaxFunc(rowsByGroup(d), func(a, b []int) int { return len(a) - len(b) })) - 1
	most := slices.Max(l.counts)
	if most+overrun >= d.Len() {
		return 0, fmt.Errorf("biasvar: training on %d of %d rows may leave none to score; end the ladder below %d",
			most, d.Len(), d.Len()-overrun)
	}
	return float64(most+overrun) / float64(d.Len()), nil
}
