package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/reweigh"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
	"github.com/rml-notebooks/robustml/rml/loss"
	"github.com/rml-notebooks/robustml/rml/weight"
)

// A run holds everything that changes during one fit.
type run struct {
	Learner
	coding        coding
	rows, heldOut *table // heldOut is nil without early stopping

	pass     *pass
	gradient network
	adam     *adam
	attack   *attack
	weigher  *reweigh.Weigher // nil without a weighting
	chooser  *chooser         // nil without a row-wise loss
	history  *History         // nil unless it is recorded
	// team has this run and any peer, which it leads through the batches. They share the rows and their order.
	team []*run

	x, targets, scales, losses []float64 // room for the rows of a batch
	gathered                   []int     // the places of those rows in the table
	// scored means that observe has left every training row in the pass, with its plain
	// loss and gradient. A full-batch step starts from those, and does not repeat them.
	scored bool

	rng      *rand.Rand
	order    []int     // of the rows in this epoch
	omega    []float64 // the weighting's weights
	ceiling  float64   // the loss past which the run has diverged
	outlying float64   // the greatest squared target of a gross outlier, whose loss is no sign of that

	best     *Model // for early stopping
	bestLoss float64
}

// train runs the loop, and returns the model after each of the rising numbers of epochs.
func (r *run) train(ctx context.Context, stages []int) (rml.Stages, error) {
	var models rml.Stages
	done, stop := 0, Finished
	if r.coding.constant() {
		stop = OneAnswer
	}
	for done < r.Epochs && stop == Finished {
		var err error
		for _, member := range r.team {
			err = cmp.Or(err, member.reweigh(done))
		}
		if errors.Is(err, weight.ErrVanished) && done > r.firstWeighted() {
			stop = NoWeight
			break
		}
		if err == nil {
			err = r.epoch(ctx, done)
		}
		if err != nil {
			return nil, fmt.Errorf("train: epoch %d: %w", done+1, err)
		}
		done++
		for _, member := range r.team {
			member.observe(done)
		}
		if r.stalled(done) {
			stop = Stalled
		}
		if done == stages[len(models)] {
			models = append(models, r.model(done, stop))
		}
		rml.ReportProgress(ctx, rml.Progress{Task: "epochs", Done: done, Total: r.Epochs})
	}
	for len(models) < len(stages) {
		models = append(models, r.model(done, stop))
	}
	if done < r.Epochs {
		rml.ReportProgress(ctx, rml.Progress{Task: "epochs", Done: r.Epochs, Total: r.Epochs})
	}
	return models, ctx.Err()
}

// epoch takes a step on each batch of the rows, in a fresh order.
func (r *run) epoch(ctx context.Context, done int) error {
	objective, attack := r.Loss, r.attack
	switch {
	case done < r.Warmup:
		objective = plainLoss(r.coding.classes())
		attack = nil
	case r.chooser != nil:
		objective = nil
	}
	rate := r.Rate
	if r.Anneal {
		rate *= (1 + math.Cos(math.Pi*float64(done)/float64(r.Epochs))) / 2
	}
	// Batches are of even size, so that no small remainder takes a step by itself.
	n := len(r.order)
	batches := (n-1)/r.Batch + 1
	if batches > 1 {
		r.rng.Shuffle(n, func(a, b int) { r.order[a], r.order[b] = r.order[b], r.order[a] })
	}
	var mean float64
	for b := range batches {
		batch := r.order[b*n/batches : (b+1)*n/batches]
		if objective == nil {
			if err := r.choose(ctx, batch, done); err != nil {
				return err
			}
		}
		for _, member := range r.team {
			value, err := member.differentiate(ctx, batch, objective, attack)
			if err != nil {
				return err
			}
			if r.ceiling == 0 {
				r.ceiling = 1e6 * max(1, math.Abs(value), r.outlying)
			}
			mean += value / float64(batches*len(r.team))
			member.adam.step(member.pass.parameters, member.gradient.parameters, rate)
			member.scored = false
		}
	}
	if !(mean <= r.ceiling) || slices.ContainsFunc(r.team, (*run).overflowed) {
		return fmt.Errorf("%w, with a mean loss of %.3g; "+
			"lower Rate, scale the features, or check that the loss and its slope are finite", ErrDiverged, mean)
	}
	return nil
}

func (r *run) overflowed() bool {
	return !finite(floats.Dot(r.pass.parameters, r.pass.parameters) + floats.Sum(r.adam.square))
}

// differentiate sets the gradient of the objective, per unit of weight, as estimated
// from a batch of rows. It returns the like estimate of the mean loss. With a nil
// objective, each row has the loss that was chosen for it.
func (r *run) differentiate(
	ctx context.Context, batch []int, objective loss.Objective, attack *attack,
) (float64, error) {
	clear(r.gradient.parameters)
	p, mean := r.pass, 0.0
	omega := r.omega
	if objective == nil {
		omega = r.chooser.omega
	}
	x, rows, targets, scales := r.gather(batch, omega)
	// The losses that observe left are plain ones, of rows that no adversary has moved.
	evaluated := r.scored && attack == nil && objective == plainLoss(r.coding.classes())
	for first := 0; first < len(targets); first += p.capacity {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		end := min(first+p.capacity, len(targets))
		if !r.scored {
			p.forward(x.Rows(first, end))
		}
		attack.perturb(p, targets[first:end])
		switch {
		case objective == nil:
			r.chooser.eval(p, r.losses[first:end], rows[first:end], targets[first:end])
		case !evaluated:
			p.evalAll(r.losses[first:end], objective, targets[first:end])
		}
		mean += p.weigh(r.losses[first:end], scales[first:end])
		p.backward(r.gradient)
	}
	for k, l := range r.gradient.layers {
		simd.Axpy(r.Penalty/r.rows.total, p.layers[k].weights, l.weights)
		if r.NoIntercept && k+1 == len(p.layers) {
			clear(l.intercepts)
		}
	}
	return mean, nil
}

// gather returns the rows of a batch, with their places, their targets and their parts in its loss.
// A full batch is the table itself. Any other is a copy, without the rows of no weight.
func (r *run) gather(batch []int, omega []float64) (x simd.Matrix, rows []int, targets, scales []float64) {
	t := r.rows
	if len(batch) == len(r.order) {
		r.scales = append(r.scales[:0], t.shares...)
		floats.Mul(r.scales, omega)
		return t.x, batch, t.targets, r.scales
	}
	r.x, r.targets, r.scales = r.x[:0], r.targets[:0], r.scales[:0]
	r.gathered = r.gathered[:0]
	all := t.x.Data()
	width := r.pass.sizes[0]
	for _, i := range batch {
		scale := omega[i] * t.shares[i] * float64(len(r.order)) / float64(len(batch))
		if scale != 0 {
			r.x = append(r.x, row(all, width, i)...)
			r.gathered = append(r.gathered, i)
			r.targets = append(r.targets, t.targets[i])
			r.scales = append(r.scales, scale)
		}
	}
	return simd.View(len(r.targets), width, r.x), r.gathered, r.targets, r.scales
}

// firstWeighted returns how many epochs pass before the weighting starts.
func (r *run) firstWeighted() int { return max(1, r.Warmup) }

// reweigh sets omega for the coming epoch.
func (r *run) reweigh(done int) (err error) {
	first := r.firstWeighted()
	switch {
	case r.weigher != nil && done >= first:
		r.omega, err = r.weigher.Weigh(done-first, r.Epochs-first)
	case r.weigher == nil && done == r.Warmup: // gross outliers return, as the loss can bear them
		r.omega = slices.Repeat([]float64{1}, len(r.omega))
	}
	return err
}

// observe shows each row's plain loss, after an epoch, to the weighting and the history.
func (r *run) observe(done int) {
	if r.history == nil && (r.weigher == nil || done == r.Epochs) {
		return
	}
	p := r.pass
	plain := plainLoss(r.coding.classes())
	var margins []float64
	r.score(r.rows, nil, func(first int, targets []float64) {
		p.evalAll(r.losses[first:][:p.rows], plain, targets)
		if r.history == nil {
			return
		}
		for i, y := range targets {
			margins = append(margins, margin(p.scores(i), y))
		}
	})
	r.scored = len(r.order) <= min(p.capacity, r.Batch) && r.heldOut == nil // held-out rows take the pass next
	if r.weigher != nil {
		r.weigher.Observe(r.losses)
	}
	if h := r.history; h != nil {
		h.Losses = append(h.Losses, slices.Clone(r.losses))
		h.Weights = append(h.Weights, slices.Clone(r.omega))
		h.Margins = append(h.Margins, margins)
	}
}

// score takes the rows of t forward, and visits each pass with its first row and its targets.
func (r *run) score(t *table, attack *attack, visit func(first int, targets []float64)) {
	p, n := r.pass, len(t.targets)
	for first := 0; first < n; first += p.capacity {
		end := min(first+p.capacity, n)
		p.forward(t.x.Rows(first, end))
		attack.perturb(p, t.targets[first:end])
		visit(first, t.targets[first:end])
	}
}

// stalled scores the held-out rows, and reports whether patience has run out. An epoch
// before the loss and the weighting have started cannot be the best.
func (r *run) stalled(done int) bool {
	if r.heldOut == nil {
		return false
	}
	mean := 0.0
	r.score(r.heldOut, r.attack, func(first int, targets []float64) {
		for i, y := range targets {
			mean += r.heldOut.shares[first+i] * r.pass.eval(r.Loss, i, y)
		}
	})
	if r.history != nil {
		r.history.HeldOut = append(r.history.HeldOut, mean)
	}
	if done <= r.Warmup || r.weigher != nil && done <= r.firstWeighted() {
		return false
	}
	if r.best == nil || mean < r.bestLoss {
		r.best = r.snapshot(done)
		r.bestLoss = mean
	}
	return done-r.best.epochs >= r.Patience
}

func (r *run) snapshot(done int) *Model {
	return &Model{coding: r.coding, net: newNetwork(r.pass.sizes, slices.Clone(r.pass.parameters)), epochs: done}
}

// model returns what the run would give if it ended now.
func (r *run) model(done int, stop Stop) *Model {
	m := *cmp.Or(r.best, r.snapshot(done))
	m.stop = stop
	return &m
}
