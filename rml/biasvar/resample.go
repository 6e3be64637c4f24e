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
	rank  []int // by row: how many rows of positive weight come before it in its group
	count []int // by group: its rows of positive weight
	// live lists the groups that have such rows, and idle the others.
	live, idle []int32
	usable     []uint8 // by row: 1 if its weight is positive
	// rows is the number of rows of positive weight, and size of those in a training set.
	rows, size, folds int
}

func newResampler(d *rml.Dataset, fraction float64, seed uint64) (*resampler, error) {
	r := &resampler{data: d, seed: seed, group: d.Groups()}
	if r.group == nil {
		r.group = ints.UpTo(d.Len())
	}
	r.count = make([]int, slices.Max(r.group)+1)
	r.rank = make([]int, d.Len())
	r.usable = make([]uint8, d.Len())
	for row, g := range r.group {
		if d.Weight(row) > 0 {
			r.rank[row] = r.count[g]
			r.usable[row] = 1
			r.count[g]++
			r.rows++
		}
	}
	for g, count := range r.count {
		if count > 0 {
			r.live = append(r.live, int32(g))
		} else {
			r.idle = append(r.idle, int32(g))
		}
	}
	r.size = int(fraction*float64(r.rows) + 1e-9)
	if r.size < 1 || r.size >= r.rows {
		return nil, fmt.Errorf("biasvar: a fraction of %g of %d rows leaves nothing to train on or nothing to score; "+
			"use more rows or a fraction nearer 0.5", fraction, r.rows)
	}
	if len(r.live) < 2 {
		return nil, fmt.Errorf("biasvar: all %d rows are in one group, which leaves nothing to score; "+
			"use finer groups, or none", r.rows)
	}
	spare := r.rows - r.size
	r.folds = min((r.rows+spare-1)/spare, len(r.live)) // the fewest that are each no larger than spare
	return r, nil
}

// A deal is one round's shuffle. It lays the rows of positive weight in a ring, group by
// group, and cuts the ring into folds. A fold's training set is the rows that follow it.
type deal struct {
	start []int32 // by group: the place of its first row, or for an idle one of its fold
	cuts  []int   // the place where each fold starts, and then the end
}

// deal shuffles the groups. Each fold has at least one, and ends as near as it can to
// its equal share of the rows.
func (r *resampler) deal(round int) deal {
	order := slices.Clone(r.live)
	rng := random.New(r.seed, "resample", round)
	rng.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	d := deal{make([]int32, len(r.count)), make([]int, r.folds+1)}
	next := 0  // in order
	place := 0 // in the ring
	count := r.count
	for fold := range r.folds {
		for _, g := range r.idle[fold*len(r.idle)/r.folds : (fold+1)*len(r.idle)/r.folds] {
			d.start[g] = int32(place)
		}
		end := (fold + 1) * r.rows / r.folds
		last := len(order) - (r.folds - 1 - fold)
		for i, g := range order[next:last] {
			if i > 0 && 2*(end-place) < count[g] {
				break
			}
			d.start[g] = int32(place)
			place += count[g]
			next++
		}
		d.cuts[fold+1] = place
	}
	return d
}

// draw returns the rows of a training set, and the rows to score with it. Both keep the
// table's order.
func (r *resampler) draw(d deal, fold int) (train, scored []int) {
	from := d.cuts[fold]
	held := d.cuts[fold+1] - from
	// Each row is written to both lists, and at most one of them advances. That has no branch
	// to mispredict, and needs one place to spare.
	train = make([]int, r.size+1)
	scored = make([]int, held+len(r.group)-r.rows+1)
	trained, kept := 0, 0
	for row, g := range r.group {
		past := int(d.start[g]) + r.rank[row] - from // how far round the ring from the fold's start
		past += r.rows * bit(past < 0)
		train[trained], scored[kept] = row, row
		trained += bit(uint(past-held) < uint(r.size)) & int(r.usable[row])
		kept += bit(past < held)
	}
	return train[:trained], scored[:kept]
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
