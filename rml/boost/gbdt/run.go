package gbdt

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/reweigh"
	"github.com/rml-notebooks/robustml/rml/loss"
	"github.com/rml-notebooks/robustml/rml/weight"
)

// A run holds everything that changes during one fit.
type run struct {
	Learner
	coding        coding
	rows, heldOut *scored // heldOut is nil without early stopping
	heldOutRows   block
	bulk          []float64        // by row: 0 for a gross outlier, and otherwise 1
	groups        []int            // by row, if rows are sampled
	weigher       *reweigh.Weigher // nil without a weighting
	chooser       *chooser         // nil without a row-wise loss
	rng           *rand.Rand

	rounds [][]tree  // by round and score
	losses []float64 // on the held-out rows, by round
	best   int       // the number of rounds with the least of those
	bests  []int     // what best was after each round
	stop   Stop
}

// boost runs the rounds.
func (r *run) boost(ctx context.Context) error {
	r.stop = RoundLimit
	if r.coding.constant() {
		r.stop = OneAnswer
		return ctx.Err()
	}
	team := newTeam(r.Workers, r.rows.data.Len(), len(r.coding.Schema.Features))
	defer team.dismiss()
	g, err := newGrower(ctx, r, team)
	if err != nil {
		return err
	}
	d := newDerivatives(r.rows, team)
	for len(r.rounds) < r.Rounds && r.stop == RoundLimit {
		err := r.round(ctx, d, g)
		switch {
		case errors.Is(err, weight.ErrVanished) && len(r.rounds) > r.plainRounds():
			r.stop = NoWeight
		case err != nil:
			return fmt.Errorf("gbdt: round %d: %w", len(r.rounds)+1, err)
		case r.heldOut != nil && r.best > r.plainRounds() && len(r.rounds)-r.best >= r.Patience:
			r.stop = Stalled
		}
		progress := rml.Progress{Task: "boosting", Done: len(r.rounds), Total: r.Rounds}
		if r.stop != RoundLimit {
			progress.Done = r.Rounds
		}
		rml.ReportProgress(ctx, progress)
	}
	return nil
}

// round adds a tree to each score.
func (r *run) round(ctx context.Context, d *derivatives, g *grower) error {
	omega, err := r.reweigh()
	if err != nil {
		return err
	}
	done := len(r.rounds)
	switch {
	case done < r.Warmup || r.Loss == plainLoss(r.rows.classes > 0):
		d.compute(nil, omega)
	case r.chooser == nil:
		d.compute(func(int) loss.Objective { return r.Loss }, omega)
	default:
		progress := float64(done-r.Warmup) / float64(max(1, r.Rounds-r.Warmup-1))
		omega, err = r.chooser.choose(r.rows, omega, done, progress)
		if err != nil {
			return err
		}
		d.compute(func(row int) loss.Objective { return r.chooser.losses[row] }, omega)
	}

	if r.groups != nil {
		g.sample()
	}
	trees := make([]tree, len(r.rows.scores))
	for k, scores := range r.rows.scores {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := g.load(d, k); err != nil {
			return err
		}
		trees[k] = g.grow(scores)
	}
	r.rounds = append(r.rounds, trees)
	return r.validate()
}

// plainRounds returns how many rounds pass before the loss and the weighting have both started.
func (r *run) plainRounds() int { return max(r.Warmup, bit(r.weigher != nil)) }

// reweigh returns each row's weight in the coming round, or nil if all are 1.
func (r *run) reweigh() ([]float64, error) {
	done, plain := len(r.rounds), r.plainRounds()
	if r.weigher != nil && done > 0 {
		r.weigher.Observe(r.rows.losses(plainLoss(r.rows.classes > 0)))
	}
	switch {
	case done < plain: // these have no defence against gross outliers
		return r.bulk, nil
	case r.weigher != nil:
		return r.weigher.Weigh(done-plain, r.Rounds-plain)
	}
	return nil, nil
}

// validate notes the best round so far. Without held-out rows that is the latest, and a plain
// round is the best only until there is another.
func (r *run) validate() error {
	done := len(r.rounds)
	h := r.heldOut
	if h != nil {
		for k, t := range r.rounds[done-1] {
			t.add(h.scores[k], &r.heldOutRows)
		}
		mean := floats.Dot(h.losses(r.Loss), h.weights) / floats.Sum(h.weights)
		if !finite(mean) {
			return errNotFinite
		}
		r.losses = append(r.losses, mean)
	}
	if h == nil || r.best <= r.plainRounds() || r.losses[done-1] < r.losses[r.best-1] {
		r.best = done
	}
	r.bests = append(r.bests, r.best)
	return nil
}

// after returns the model that the run would have given, had it been limited to so many rounds.
func (r *run) after(rounds int) *Model {
	m := &Model{coding: r.coding, stop: r.stop}
	if rounds < len(r.rounds) {
		m.stop = RoundLimit
	}
	done := min(rounds, len(r.rounds))
	if done > 0 {
		m.rounds = r.rounds[:r.bests[done-1]]
		m.losses = r.losses[:min(done, len(r.losses))]
	}
	return m
}
