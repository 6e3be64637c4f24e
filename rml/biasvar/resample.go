package biasvar

import (
	"fmt"
	"slices"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/random"
)

// A resampler cuts a table into folds of whole groups. In a table without groups, each
// row is a group of its own.
type resampler struct {
	data  *rml.Dataset
	seed  uint64
	group []int // by row
	count []int // by group: its rows of positive weight
	// live lists the groups that have such rows, and idle the others.
	live, idle []int
	// rows is the number of rows of positive weight, and size of those in a training set.
	rows, size, folds int
}

func newResampler(d *rml.Dataset, fraction float64, seed uint64) (*resampler, error) {
	r := &resampler{data: d, seed: seed, group: d.Groups()}
	if r.group == nil {
		r.group = ints.UpTo(d.Len())
	}
	r.count = make([]int, slices.Max(r.group)+1)
	for row, g := range r.group {
		if d.Weight(row) > 0 {
			r.count[g]++
			r.rows++
		}
	}
	for g, count := range r.count {
		if count > 0 {
			r.live = append(r.live, g)
		} else {
			r.idle = append(r.idle, g)
		}
	}
	r.size = int(fraction*float64(r.rows) + 1e-9)
	if r.size < 1 || r.size >= r.rows {
		return nil, fmt.Errorf("biasvar: a Fraction of %g of %d rows leaves nothing to train on or nothing to score; use more rows or a Fraction nearer 0.5", fraction, r.rows)
	}
	if len(r.live) < 2 {
		return nil, fmt.Errorf("biasvar: all %d rows are in one group, which leaves nothing to score; use finer groups, or none", r.rows)
	}
	spare := r.rows - r.size
	r.folds = min((r.rows+spare-1)/spare, len(r.live)) // the fewest that are each no larger than spare
	return r, nil
}

// draw returns a training set, and the rows to score with it. Both keep the table's order.
func (r *resampler) draw(round, fold int) (*rml.Dataset, []int, error) {
	order := slices.Clone(r.live)
	random.New(r.seed, "resample", round).Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	from, to := r.span(order, fold)

	const held = -1
	quota := make([]int, len(r.count)) // by group: how many of its rows to train on, or held
	for _, g := range order[from:to] {
		quota[g] = held
	}
	for _, g := range r.idle[fold*len(r.idle)/r.folds : (fold+1)*len(r.idle)/r.folds] {
		quota[g] = held
	}
	room := r.size
	for _, others := range [][]int{order[to:], order[:from]} {
		for _, g := range others {
			quota[g] = min(room, r.count[g])
			room -= quota[g]
		}
	}

	rows, scored := make([]int, 0, r.size), make([]int, 0, len(r.group)/r.folds+1)
	for row, g := range r.group {
		if quota[g] == held {
			scored = append(scored, row)
		} else if quota[g] > 0 && r.data.Weight(row) > 0 {
			rows = append(rows, row)
			quota[g]--
		}
	}
	train, err := r.data.Subset(rows)
	return train, scored, err
}

// span returns the places in an order of the groups that make up a fold. Each fold has
// at least one group, and ends as near as it can to its equal share of the rows.
func (r *resampler) span(order []int, fold int) (from, to int) {
	rows := 0
	for f := range fold + 1 {
		from = to
		end, last := (f+1)*r.rows/r.folds, len(order)-(r.folds-1-f)
		for to < last && (to == from || 2*(end-rows) >= r.count[order[to]]) {
			rows += r.count[order[to]]
			to++
		}
	}
	return from, to
}
