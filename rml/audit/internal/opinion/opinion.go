// Package opinion asks several families of models what each row's label should be.
// No model that predicts a row has seen its label, or that of any row in its group.
package opinion

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/forest"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/random"
	"github.com/rml-notebooks/robustml/rml/linear"
)

// Large is the number of rows past which the families are cheaper ones.
const Large = 2500

// About the most rows that one model learns from. More would cost much and add little.
const (
	treeRows    = 40_000
	boostedRows = 20_000
	smoothRows  = 5000
)

// A Family predicts every row of a table out of sample. For classes, its values are
// near to probabilities but need not be exactly so.
type Family struct {
	Name    string
	predict func(ctx context.Context, t *Table, seed uint64) (*mat.Dense, error)
}

// Families returns those that suit the table. They were chosen to be unlike each
// other, since the gain comes from the mix.
func Families(t *Table) []Family {
	trees, folds, rounds := 200, 5, 50
	kernels := []Family{
		{"narrow kernel", kernel{decay: 4, penalty: 0.5, cell: 1250}.predict},
		{"wide kernel", kernel{decay: 0.3, penalty: 0.5, cell: 1250}.predict},
		{"learned kernel", kernel{decay: 1, rough: true, penalty: 0.3, cell: 1250, folds: 3}.predict},
	}
	if t.data.Len() > Large {
		trees, folds = 60, 3
		kernels = []Family{
			{"local kernel", kernel{decay: 2, penalty: 0.5, cell: 320}.predict},
			{"local learned kernel", kernel{decay: 1, rough: true, penalty: 0.3, cell: 320, folds: 2}.predict},
		}
	}
	if t.data.Len() > boostedRows { // boosting gains more from more rows than forests do
		trees, rounds = 30, 80
	}
	families := append([]Family{
		Forest("random forest", forest.Learner{Trees: trees, MinLeaf: 2}),
		Forest("extra trees", forest.Learner{Trees: trees, Extra: true}),
	}, kernels...)

	classes := len(t.data.Schema().Classes)
	if t.width()*max(1, classes) <= 500 {
		families = append(families, Family{"boosted trees", folded{booster{rounds: rounds, depth: 6}, folds, false, boostedRows}.predict})
	}
	// The rest cost the square of the width, or more.
	switch {
	case t.width()*max(1, classes) > 4000:
	case classes == 0:
		families = append(families, Family{"linear model", folded{linear.Ridge{Penalty: 3, Unscaled: true}, folds, true, smoothRows}.predict})
	default:
		families = append(families, Family{"logistic model", folded{linear.Logistic{Penalty: 3, Unscaled: true}, folds, true, smoothRows}.predict})
		if t.width() <= 128 {
			families = append(families, Family{"class ellipsoids", folded{ellipsoids{}, 2 * folds, false, smoothRows}.predict})
		}
	}
	return families
}

// Forest returns the family that predicts out of bag.
func Forest(name string, l forest.Learner) Family {
	return Family{name, func(ctx context.Context, t *Table, seed uint64) (*mat.Dense, error) {
		l := l
		// A tree's cost grows faster than its rows, so past some number it sees a smaller
		// share of them, though always of 20 groups.
		l.Seed, l.Fraction = seed, min(0.632, max(treeRows/float64(t.data.Len()), 20/float64(t.data.GroupCount())))
		p, err := l.OutOfBag(ctx, t.data)
		if err != nil {
			return nil, err
		}
		return p.Values, nil
	}}
}

// Ask returns each family's predictions.
func Ask(ctx context.Context, t *Table, families []Family, seed uint64) ([]*mat.Dense, error) {
	opinions := make([]*mat.Dense, len(families))
	m := meter{ctx: ctx, percent: make([]int, len(families))}
	err := each(ctx, len(families), func(ctx context.Context, i int) (err error) {
		ctx = rml.WithProgress(ctx, func(p rml.Progress) { m.set(i, 99*p.Done/max(1, p.Total)) })
		if opinions[i], err = families[i].predict(ctx, t, random.New(seed, "family", i).Uint64()); err != nil {
			return fmt.Errorf("audit: %s: %w", families[i].Name, err)
		}
		m.set(i, 100)
		return nil
	})
	return opinions, err
}

// A meter reports the progress of several families as one.
type meter struct {
	ctx     context.Context
	mu      sync.Mutex
	percent []int
	sum     int
}

func (m *meter) set(family, percent int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if gain := percent - m.percent[family]; gain > 0 {
		m.percent[family], m.sum = percent, m.sum+gain
		rml.ReportProgress(m.ctx, rml.Progress{Task: "asking the models", Done: m.sum, Total: 100 * len(m.percent)})
	}
}

// each calls do for 0 to n−1, on every core.
func each(ctx context.Context, n int, do func(ctx context.Context, i int) error) error {
	g, ctx := errgroup.WithContext(ctx)
	g.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		g.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return do(ctx, i)
		})
	}
	return g.Wait()
}

// folded cross-validates a learner on the plain or the tamed coordinates.
type folded struct {
	learner rml.Learner
	folds   int
	tamed   bool
	rows    int // the most to learn from
}

func (f folded) predict(ctx context.Context, t *Table, seed uint64) (*mat.Dense, error) {
	x := t.plain
	if f.tamed {
		x = t.tamed
	}
	d, err := t.dataset(x)
	if err != nil {
		return nil, err
	}
	folds, err := t.folds(f.folds, seed)
	if err != nil {
		return nil, err
	}
	out := mat.NewDense(d.Len(), d.Schema().Outputs(), nil)
	for i, fold := range folds {
		p, err := f.fitAndPredict(rml.WithProgress(ctx, nil), d, fold)
		if err != nil {
			return nil, err
		}
		for at, row := range fold.test {
			out.SetRow(row, p.Values.RawRowView(at))
		}
		rml.ReportProgress(ctx, rml.Progress{Done: i + 1, Total: len(folds)})
	}
	return out, nil
}

func (f folded) fitAndPredict(ctx context.Context, d *rml.Dataset, fold fold) (*rml.Predictions, error) {
	train, err := d.Subset(ints.Spread(fold.train, f.rows))
	if err != nil {
		return nil, err
	}
	test, err := d.Subset(fold.test)
	if err != nil {
		return nil, err
	}
	m, err := f.learner.Fit(ctx, train)
	if err != nil {
		return nil, err
	}
	return m.Predict(ctx, test)
}

type fold struct{ train, test []int }

// folds returns up to k folds. The first also tests the rows that have no label.
func (t *Table) folds(k int, seed uint64) ([]fold, error) {
	d, err := t.data.Training()
	if err != nil {
		return nil, err
	}
	splits, err := rml.Folds(d, min(k, d.GroupCount()), seed)
	if err != nil {
		return nil, err
	}
	folds := make([]fold, len(splits))
	for i, s := range splits {
		folds[i] = fold{s.Train.IDs(), s.Test.IDs()}
	}
	folds[0].test = append(folds[0].test, slices.DeleteFunc(ints.UpTo(t.data.Len()), t.labelled)...)
	return folds, nil
}
