package knn

import (
	"context"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/batch"
	"github.com/rml-notebooks/robustml/rml/internal/encode"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// A table is a data set whose rows' candidate neighbours are found once for a whole sweep.
//
// The candidates are the nearest rows of the whole table, in its own scales. A replicate
// has other scales, so it measures afresh those that it trains on. The table's distances
// only tell it when it may stop: see [shortlist.nearest].
type table struct {
	ladder  ladder
	data    *rml.Dataset
	voters  *voters     // every row
	x       simd.Matrix // the rows, encoded but not scaled
	scales  []float64   // by column of x
	length  int         // of a row's list of candidates, a multiple of stage
	lists   []int32     // by row and rank
	reached []float64   // by row and stage: no later row is nearer than this
	// tiers numbers the distinct distances in each list, by row and rank. Only an Unscaled
	// learner has them, since its replicates measure as the table does.
	tiers []uint16
}

const (
	stage         = 16      // candidates that are taken at a time
	maxCandidates = 1 << 27 // in all the lists: 512 MiB
)

// Prepare implements [batch.Preparer], for tables without missing values or idle rows.
func (l ladder) Prepare(ctx context.Context, d *rml.Dataset, plan batch.Plan) batch.PreparedFit {
	// Preparing costs as much as a few rounds, and gains nothing if the lists are long.
	if l.check() != nil || float64(plan.Rounds)*plan.Fraction < 4 {
		return nil
	}
	training, err := d.Training()
	if err != nil || training.Len() < d.Len() {
		return nil
	}
	n := d.Len()
	weights := d.Weights()
	encoder := encode.Fit(d, !l.unscaled)
	// A list has room for bad luck in the draw, and for the scales to reorder it.
	need := math.Ceil(l.ks[0] / floats.Sum(weights) * float64(n))
	length := stage * math.Ceil(1.5*(need+4*math.Sqrt(need)+4)/plan.Fraction/stage)
	if length > float64(n)/2 || length*float64(n) > maxCandidates {
		return nil
	}
	for i := range n {
		if floats.HasNaN(d.Row(i)) {
			return nil
		}
	}
	scaled, err := encoder.Table(d)
	if err != nil {
		return nil
	}

	t := &table{ladder: l, data: d, voters: newVoters(d.Schema().Task(), d.Labels(), weights), length: int(length)}
	t.x = simd.New(n, (encoder.Width()+3)&^3)
	t.scales = scales(encoder)
	unscaled := encode.Fit(d, false)
	for i := range n {
		unscaled.Row(t.x.Row(i), d.Row(i))
	}
	t.list(ctx, simd.View(n, encoder.Width(), scaled), plan.Workers)
	if ctx.Err() != nil {
		return nil
	}
	return t.fit
}

// scales returns what an encoder multiplies each column by, padded with zeros to fours.
func scales(e encode.Encoder) []float64 {
	var all []float64
	for _, c := range e {
		if len(c.Shares) == 0 {
			all = append(all, c.Scale)
		}
		all = append(all, slices.Repeat([]float64{1}, len(c.Shares))...)
	}
	return append(all, make([]float64, -len(all)&3)...)
}

// list finds the candidates of every row of x.
func (t *table) list(ctx context.Context, x simd.Matrix, workers int) {
	n, _ := x.Dims()
	t.lists = make([]int32, n*t.length)
	t.reached = make([]float64, n*t.length/stage)
	if t.ladder.unscaled {
		t.tiers = make([]uint16, len(t.lists)) // maxCandidates keeps a list under 2¹⁴ long
	}
	workers = min(workers, 1+n/batch.BlockRows)
	var team sync.WaitGroup
	for w := range workers {
		team.Go(func() {
			s := newSearch(x, slices.Repeat([]float64{1}, n), n)
			from, to := w*n/workers, (w+1)*n/workers
			for first := from; first < to && ctx.Err() == nil; first += batch.BlockRows {
				s.each(x.Rows(first, min(first+batch.BlockRows, to)), func(i int, distances []float64) {
					t.record(first+i, s.nearest(distances, float64(t.length))[:t.length])
				})
			}
		})
	}
	team.Wait()
}

// record keeps the candidates of a row.
func (t *table) record(row int, near []neighbour) {
	at := row * t.length
	var tier uint16
	for rank, n := range near {
		t.lists[at+rank] = int32(n.row())
		t.reached[(at+rank)/stage] = n.distance()
		if rank > 0 && !n.ties(near[rank-1]) {
			tier++
		}
		if t.tiers != nil {
			t.tiers[at+rank] = tier
		}
	}
}

// fit is a [batch.PreparedFit].
func (t *table) fit(ctx context.Context, train, scored []int) *batch.OutOfFold {
	d, err := t.data.Subset(train)
	if err != nil {
		return nil
	}
	ks := t.ladder.ks
	total := floats.Sum(d.Weights())
	s := t.newShortlist(train, encode.Fit(d, !t.ladder.unscaled))
	if s.shrink == 0 || total < ks[0] {
		return nil
	}
	test, err := t.data.Subset(scored)
	if err != nil {
		return nil
	}
	votes := t.voters.newPoll(d.Schema(), test, ks)
	var left []int // places in scored, of rows whose candidates did not settle it
	for i, row := range scored {
		if i%batch.BlockRows == 0 && ctx.Err() != nil {
			return nil
		}
		var near []neighbour
		if len(left) < batch.BlockRows+i/2 { // if most are left, trying is a waste
			near = s.nearest(row, ks[0])
		}
		if near == nil {
			left = append(left, i)
			continue
		}
		votes.vote(i, near)
	}
	if left != nil && t.searchAll(ctx, votes.predictions, d, test, left) != nil {
		return nil
	}

	complexity := make([]float64, len(ks))
	for step, k := range ks {
		complexity[step] = total / k
	}
	return &batch.OutOfFold{Values: batch.Interleave(votes.predictions...), Complexity: complexity}
}

// searchAll predicts some rows of test in the usual way.
func (t *table) searchAll(ctx context.Context, dst []*rml.Predictions, train, test *rml.Dataset, rows []int) error {
	m, err := t.ladder.widest(ctx, train)
	if err != nil {
		return err
	}
	queries, err := test.Subset(rows)
	if err != nil {
		return err
	}
	all, err := m.predict(ctx, queries, t.ladder.ks)
	for step, p := range all {
		for i, row := range rows {
			dst[step].Values.SetRow(row, p.Values.RawRowView(i))
		}
	}
	return err
}
