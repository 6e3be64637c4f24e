package boost

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/cart"
)

// negligible is a weighted error too small for a weak learner to tell from none.
const negligible = 1e-12

// A run is boosting under way.
type run struct {
	AdaBoost
	data    *rml.Dataset
	labels  []int
	total   float64 // of the data's own weights
	classes float64 // how many have rows
	weights *weights
	stumps  *cart.Stumps // nil if there is a weak learner
	model   *Model
}

func (l AdaBoost) start(ctx context.Context, d *rml.Dataset) (*run, error) {
	l, bad := l.withDefaults()
	d, err := d.Training()
	if err := cmp.Or(bad, err); err != nil {
		return nil, err
	}
	s := d.Schema()
	if s.Task() != rml.Classification {
		return nil, fmt.Errorf("boost: AdaBoost needs classes, and %q is a number; "+
			"read it with rml.As(rml.Classification), or choose another learner", s.Label)
	}
	r := &run{
		AdaBoost: l, data: d, labels: make([]int, d.Len()),
		total: floats.Sum(d.Weights()), weights: newWeights(l, d.Weights()),
	}
	r.model = &Model{schema: s, shares: make([]float64, len(s.Classes))}
	for i := range r.labels {
		r.labels[i] = int(d.Label(i))
		r.model.shares[r.labels[i]] += r.weights.shares[i]
	}
	r.classes = float64(floats.Count(func(share float64) bool { return share > 0 }, r.model.shares))
	if l.Weak == nil {
		r.stumps, err = cart.NewStumps(ctx, d)
	}
	return r, err
}

// finish runs the rounds. It shows each, with the class that it gives each row, to
// observe, before the weights change.
func (r *run) finish(ctx context.Context, observe func(Round, []int)) (*Model, error) {
	m := r.model
	said := make([]int, len(r.labels))
	progress := rml.Progress{Task: "boosting", Total: r.Rounds}
	quiet := rml.WithProgress(ctx, nil)
	for m.stop == "" {
		rml.ReportProgress(ctx, progress)
		v, err := r.fitWeak(quiet, said)
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return nil, fmt.Errorf("boost: round %d: %w", progress.Done+1, err)
		}
		v.Round, m.stop = r.judge(said)
		if v.Alpha == 0 {
			break
		}
		m.voters = append(m.voters, v)
		observe(v.Round, said)
		progress.Done++
		if m.stop == "" && progress.Done == r.Rounds {
			m.stop = RoundLimit
		}
		if m.stop == "" {
			r.weights.update(v.Round, said, r.labels)
		}
	}
	progress.Done = progress.Total
	rml.ReportProgress(ctx, progress)
	return m, nil
}

// fitWeak fits a weak model, and sets said to the class that it gives each row.
func (r *run) fitWeak(ctx context.Context, said []int) (voter, error) {
	if r.stumps != nil {
		return voter{Stump: r.stumps.Fit(r.weights.current, r.weights.factor, said)}, nil
	}
	// Keep the data's total weight, on which a penalty or a count of rows may depend.
	d, err := r.data.WithWeights(floats.MulTo(make([]float64, len(r.labels)), r.data.Weights(), r.weights.omega))
	if err != nil {
		return voter{}, err
	}
	m, err := r.Weak.Fit(ctx, d)
	if err != nil {
		return voter{}, err
	}
	if m == nil {
		return voter{}, fmt.Errorf("the weak learner, a %T, returned neither a model nor an error; fix its Fit", r.Weak)
	}
	v := voter{model: m}
	return v, v.vote(ctx, r.data, r.model.schema.Classes, said)
}

// judge gives a weak model its vote, which is 0 if it is to be left out, and says
// whether the run must stop.
func (r *run) judge(said []int) (Round, Stop) {
	var wrong float64
	for i, w := range r.weights.current {
		wrong += w * float64(mistake(said[i], r.labels[i]))
	}
	switch perfect := slices.Equal(said, r.labels); {
	case perfect || wrong < negligible && len(r.model.voters) == 0:
		// The formula's vote is infinite. This one outvotes all the earlier rounds, and
		// by as much as a fit with one error in N + 2 rows would get.
		alpha := r.model.Complexity() + math.Log((max(r.total, 1)+1)*max(r.classes-1, 1))/2
		if perfect {
			return Round{Alpha: alpha}, Perfect
		}
		return Round{Error: wrong, Alpha: alpha}, Collapsed
	case wrong < negligible:
		return Round{}, Collapsed
	case wrong > 1-1/r.classes-negligible:
		return Round{}, Chance
	}
	return Round{Error: wrong, Alpha: math.Log((1-wrong)/wrong*(r.classes-1)) / 2}, ""
}

// mistake is 1 for a wrong class and 0 for the right one. Boosting makes that a coin toss,
// so loops compute with it and do not branch on it.
func mistake(said, label int) int {
	if said != label {
		return 1
	}
	return 0
}
