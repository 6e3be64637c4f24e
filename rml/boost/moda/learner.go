package moda

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/loss"
)

// Exact is the value of [Learner.Bins] that lets a stump cut between any two values.
const Exact = math.MaxInt

// maxRounds is the most rounds of one run.
const maxRounds = 1_000_000

// A Learner runs ModaBoost. The zero value grows an alternating tree for 100 rounds
// under log loss.
type Learner struct {
	// Loss is the loss to minimise. The default is [loss.Log].
	Loss loss.Proper
	// Oracle is the architecture. The default is [AlternatingTree].
	Oracle Oracle
	// Weak is the weak learner. The default is the one that a built-in oracle
	// describes, and [Stumps] for any other.
	Weak WeakLearner
	// Rounds is T, the most rounds. The default is 100. Stumps spend the first on
	// a constant, so a tree of T rounds has T leaves.
	Rounds int
	// MinEdge is γ_WL: a hypothesis of smaller edge is refused. The default is 10⁻¹⁰.
	MinEdge float64

	// Shrinkage multiplies each α, but for the constant with which stumps begin. It is
	// at most 1, which is the default and the poster's algorithm. A [Tree] never returns
	// to a leaf to finish a shrunken step, so it is better held back by MinLeaf.
	Shrinkage float64
	// MinLeaf is the least weight on each side of a stump; without weights, the
	// fewest rows.
	MinLeaf float64
	// Bins is the most groups, of about equal weight, into which a stump's search
	// divides a number. The default is 128. See also [Exact].
	Bins int

	// Validation is the share of the rows to set aside for early stopping, which setting
	// either this or Patience turns on. The default is then 0.1. The model is cut back to
	// the round whose posterior has the least squared error on those rows. With many
	// classes, each stops by itself.
	Validation float64
	// Patience is how many rounds may pass without a new least held-out error before
	// the run stops. The default is 20.
	Patience int
	// Seed chooses the held-out rows.
	Seed uint64
}

// ForTables returns the setting to start from on a real table: a sum of about 200 small
// trees, in short steps. The zero value takes whole steps, as the poster does, and overfits.
func ForTables() Learner {
	return Learner{Oracle: AdditiveTrees{}, Rounds: 1000, Shrinkage: 0.1, MinLeaf: 10, Bins: 64}
}

// Fit returns a [*Model]. With more than two classes, it boosts each against the rest.
func (l Learner) Fit(ctx context.Context, d *rml.Dataset) (rml.Model, error) {
	m, err := l.fit(ctx, d)
	if err != nil {
		return nil, err
	}
	return m, nil
}

// Run is Fit for two classes, of which the second is positive. It returns H itself.
func (l Learner) Run(ctx context.Context, d *rml.Dataset) (*PLM, error) {
	if d.Len() > 0 && len(d.Schema().Classes) > 2 {
		return nil, fmt.Errorf("moda: Run needs two classes, and the data has %d; use Fit, and then Model.PLMs",
			len(d.Schema().Classes))
	}
	m, err := l.fit(ctx, d)
	if err != nil {
		return nil, err
	}
	return m.plms[0], nil
}

func (l Learner) fit(ctx context.Context, d *rml.Dataset) (*Model, error) {
	l, err := l.settled()
	if err != nil {
		return nil, err
	}
	d, err = d.Training()
	if err != nil {
		return nil, err
	}
	if s := d.Schema(); s.Task() != rml.Classification {
		return nil, fmt.Errorf("moda: ModaBoost needs classes, and the label %q is a number; "+
			"read it with rml.As(rml.Classification), or use another learner", s.Label)
	}
	split := rml.Split{Train: d}
	if l.Validation != 0 {
		split, err = rml.Holdout(d, l.Validation, l.Seed)
		if err != nil {
			return nil, fmt.Errorf("moda: Validation: %w", err)
		}
	}
	data := newSample(split)
	positives := positives(d.Schema())
	m := &Model{plms: make([]*PLM, len(positives))}
	advance := progress(ctx, len(positives)*l.Rounds)
	g, ctx := errgroup.WithContext(ctx)
	g.SetLimit(runtime.GOMAXPROCS(0))
	for k, class := range positives {
		g.Go(func() error {
			s := newState(ctx, data, l, class, advance)
			stop := NoRows
			if s.share > 0 || len(positives) == 1 {
				stop = l.boost(s)
			}
			advance(l.Rounds - s.Round())
			m.plms[k] = s.result(stop)
			return cmp.Or(s.err, ctx.Err())
		})
	}
	return m, g.Wait()
}

// positives lists the classes that are boosted against the rest.
func positives(s rml.Schema) []int {
	if len(s.Classes) == 2 {
		return []int{1}
	}
	return ints.UpTo(len(s.Classes))
}

// progress returns the function by which runs, perhaps several at once, count rounds.
func progress(ctx context.Context, total int) func(rounds int) {
	var mu sync.Mutex
	done := 0
	return func(rounds int) {
		mu.Lock()
		defer mu.Unlock()
		done += rounds
		if rounds > 0 && ctx.Err() == nil {
			rml.ReportProgress(ctx, rml.Progress{Task: "rounds of ModaBoost", Done: done, Total: total})
		}
	}
}

// settled checks the options, and fills in the defaults.
func (l Learner) settled() (Learner, error) {
	if l.Oracle == nil {
		l.Oracle = AlternatingTree{}
	}
	if l.Weak == nil {
		l.Weak = Stumps{}
		if o, ok := l.Oracle.(interface{ weak() WeakLearner }); ok {
			l.Weak = o.weak()
		}
	} else if o, ok := l.Oracle.(interface{ hasOptions() bool }); ok && o.hasOptions() {
		return l, errors.New("moda: the options of Linear are for its own weak learner; leave them or Weak unset")
	}
	switch l.Weak.(type) {
	case coordinates, newton, constants:
		if l.MinLeaf != 0 || l.Bins != 0 {
			return l, fmt.Errorf("moda: MinLeaf and Bins are for stumps, which %T does not use; leave them unset", l.Oracle)
		}
	}
	switch {
	case l.Rounds < 0 || l.Rounds > maxRounds:
		return l, fmt.Errorf("moda: Rounds is %d; use from 1 to %d", l.Rounds, maxRounds)
	case !(l.MinEdge >= 0 && l.MinEdge <= 1):
		return l, fmt.Errorf("moda: MinEdge is %g; an edge lies between 0 and 1", l.MinEdge)
	case !(l.Shrinkage >= 0 && l.Shrinkage <= 1):
		return l, fmt.Errorf("moda: Shrinkage is %g; use a number above 0 and at most 1", l.Shrinkage)
	case !(l.MinLeaf >= 0):
		return l, fmt.Errorf("moda: MinLeaf is %g; use a weight of 0 or more", l.MinLeaf)
	case l.Bins < 0 || l.Bins == 1:
		return l, fmt.Errorf("moda: Bins is %d; use at least 2, or moda.Exact", l.Bins)
	case l.Patience < 0:
		return l, fmt.Errorf("moda: Patience is %d; use a positive number of rounds", l.Patience)
	case l.Validation == 0 && l.Patience == 0 && l.Seed != 0:
		return l, errors.New("moda: Seed is for early stopping; set Validation too, or leave it unset")
	}
	l.Rounds, l.MinEdge, l.Shrinkage = cmp.Or(l.Rounds, 100), cmp.Or(l.MinEdge, 1e-10), cmp.Or(l.Shrinkage, 1)
	l.Bins = cmp.Or(l.Bins, 128)
	if l.Validation != 0 || l.Patience != 0 {
		l.Validation, l.Patience = cmp.Or(l.Validation, 0.1), cmp.Or(l.Patience, 20)
	}
	return l, nil
}
