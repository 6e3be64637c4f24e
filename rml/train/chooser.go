package train

import (
	"context"
	"errors"
	"slices"

	"github.com/rml-notebooks/robustml/rml/internal/simd"
	"github.com/rml-notebooks/robustml/rml/loss"
)

// A chooser applies a row-wise loss to the batches of one network.
type chooser struct {
	rule loss.Rule
	ids  []int

	// These have an entry for each row of the batch.
	rows   []loss.Row
	losses []loss.Objective
	// These have a row for each row of the batch.
	x, scores, probabilities []float64

	// These have an entry for each training row, which is up to date for those of the batch.
	chosen []loss.Objective
	omega  []float64 // the weighting's weights, once rows without a loss have given up theirs
}

func newChooser(l loss.Rowwise, t *table) (*chooser, error) {
	rule, err := l.Start(t.data)
	if err != nil {
		return nil, err
	}
	if rule == nil {
		return nil, errors.New("train: the loss's Start returned nil; return a loss.Rule")
	}
	n := len(t.targets)
	return &chooser{rule: rule, ids: t.data.IDs(), chosen: make([]loss.Objective, n), omega: make([]float64, n)}, nil
}

// choose sets each network's losses for a batch. All have seen the rows before any rule is
// asked, and none has moved, so that neither peer is a step ahead of the other.
func (r *run) choose(ctx context.Context, batch []int, done int) error {
	for _, member := range r.team {
		if err := member.look(ctx, batch, done); err != nil {
			return err
		}
	}
	if r.Peer {
		first, second := r.team[0].chooser.rows, r.team[1].chooser.rows
		for i := range batch {
			first[i].Peer, second[i].Peer = &second[i], &first[i]
		}
	}
	for _, member := range r.team {
		if err := member.chooser.ask(batch, member.omega, r.rows.shares); err != nil {
			return err
		}
	}
	return nil
}

// look takes a batch forward, and describes its rows for the rule.
func (r *run) look(ctx context.Context, batch []int, done int) error {
	c, p, t := r.chooser, r.pass, r.rows
	r.scored = false
	c.rows = resize(c.rows, len(batch))
	width := r.coding.scores()
	c.scores = resize(c.scores, len(batch)*width)
	progress := float64(done-r.Warmup) / float64(max(1, r.Epochs-r.Warmup-1))
	plain := plainLoss(r.coding.classes())
	for first := 0; first < len(batch); first += p.capacity {
		if err := ctx.Err(); err != nil {
			return err
		}
		part := batch[first:min(first+p.capacity, len(batch))]
		c.x = c.x[:0]
		for _, i := range part {
			c.x = append(c.x, row(t.x.Data(), p.sizes[0], i)...)
		}
		p.forward(simd.View(len(part), p.sizes[0], c.x))
		for at, i := range part {
			scores := row(c.scores, width, first+at)
			copy(scores, p.scores(at))
			c.rows[first+at] = loss.Row{
				Index: i, ID: c.ids[i], Features: t.data.Row(i), Label: t.data.Label(i), Copies: t.data.Weight(i),
				Scores: scores, Loss: p.eval(plain, at, t.targets[i]), Epoch: done, Progress: progress,
			}
		}
	}
	if r.coding.classes() {
		c.probabilities = append(c.probabilities[:0], c.scores...)
		simd.SoftmaxRows(c.probabilities, width, nil)
		for i := range c.rows {
			c.rows[i].P = row(c.probabilities, width, i)
		}
	}
	return nil
}

// ask calls the rule, and gives the weight of the rows that it leaves out to the others.
func (c *chooser) ask(batch []int, omega, shares []float64) error {
	c.losses = resize(c.losses, len(batch))
	clear(c.losses)
	if err := c.rule(c.losses, c.rows); err != nil {
		return err
	}
	var all, kept float64
	for at, i := range batch {
		c.chosen[i] = c.losses[at]
		all += omega[i] * shares[i]
		if c.chosen[i] != nil {
			kept += omega[i] * shares[i]
		}
	}
	for _, i := range batch {
		c.omega[i] = 0
		if c.chosen[i] != nil && kept > 0 {
			c.omega[i] = omega[i] * (all / kept)
		}
	}
	return nil
}

// eval is [pass.evalAll] with the loss chosen for each of the training rows in the pass.
func (c *chooser) eval(p *pass, losses []float64, rows []int, targets []float64) {
	for at, i := range rows {
		if c.chosen[i] != nil {
			losses[at] = p.eval(c.chosen[i], at, targets[at])
		}
	}
}

// resize returns a slice of n values, in the room of s if it has enough.
func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
