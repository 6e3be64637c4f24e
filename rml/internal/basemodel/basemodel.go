// Package basemodel has the base models that an audit and a blend stack. [OutOfFold] predicts each
// row by models that have seen neither its label nor that of any row in its group. [Fit] fits them
// to all the rows, to predict new ones.
package basemodel

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/boost/gbdt"
	"github.com/rml-notebooks/robustml/rml/forest"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/random"
	"github.com/rml-notebooks/robustml/rml/linear"
)

// Large is the number of rows past which the base models are cheaper ones.
const Large = 2500

// About the most rows that one model learns from. More would cost much and add little.
const (
	treeRows    = 40_000
	boostedRows = 20_000
	smoothRows  = 5000
)

// A Model is a base model. It predicts every row of a table out of sample. For classes, its
// values are near to probabilities but need not be exactly so.
type Model struct {
	Name string
	family
}

type family interface {
	predict(ctx context.Context, t *Table, seed uint64) (*mat.Dense, error)
	// refit learns from every labelled row.
	refit(ctx context.Context, t *Table, seed uint64) (member, error)
}

// The widest tables for some base models. The cost of boosting grows with the width, and
// that of the others with its square or more.
const (
	boostedWidth      = 500  // coordinates times outputs
	linearWidth       = 4000 // likewise
	discriminantWidth = 128  // coordinates
)

// For returns the base models that suit the table. They were chosen to be unlike each
// other, since the gain comes from the mix.
func For(t *Table) []Model {
	trees, folds, rounds := 200, 5, 50
	kernels := []Model{
		{"narrow kernel", kernel{gamma: 4, penalty: 0.5, cell: 1250}},
		{"wide kernel", kernel{gamma: 0.3, penalty: 0.5, cell: 1250}},
		{"learned kernel", kernel{gamma: 1, laplacian: true, penalty: 0.3, cell: 1250, folds: 3}},
	}
	if t.data.Len() > Large {
		trees, folds = 60, 3
		kernels = []Model{
			{"local kernel", kernel{gamma: 2, penalty: 0.5, cell: 320}},
			{"local learned kernel", kernel{gamma: 1, laplacian: true, penalty: 0.3, cell: 320, folds: 2}},
		}
	}
	if t.data.Len() > boostedRows { // boosting gains more from more rows than forests do
		trees, rounds = 30, 80
	}
	models := append([]Model{
		Forest("random forest", forest.Learner{Trees: trees, MinLeaf: 2}),
		Forest("extra trees", forest.Learner{Trees: trees, Extra: true}),
	}, kernels...)
	add := func(name string, c crossValidated) { models = append(models, Model{name, c}) }

	s := t.data.Schema()
	if t.width()*s.Outputs() <= boostedWidth {
		add(boosterName, crossValidated{booster(s.Task(), rounds), standardised, folds, boostedRows})
	}
	switch {
	case t.width()*s.Outputs() > linearWidth:
	case s.Task() == rml.Regression:
		add("linear model", crossValidated{linear.Ridge{Penalty: 3, Unscaled: true}, clipped, folds, smoothRows})
	default:
		add("logistic model", crossValidated{linear.Logistic{Penalty: 3, Unscaled: true}, clipped, folds, smoothRows})
		if t.width() <= discriminantWidth {
			add("class ellipsoids", crossValidated{discriminant{}, standardised, 2 * folds, smoothRows})
		}
	}
	return models
}

// ForAudit is like [For], but gives the booster of a long, narrow table of classes more folds and every
// feature. An audit has only the out-of-fold predictions, so a fold's missing rows cost it more.
func ForAudit(t *Table) []Model {
	const folds, rounds, narrow = 5, 35, 200 // narrow is in coordinates times outputs; wider would be slow
	models, s := For(t), t.data.Schema()
	if n := t.data.Len(); n > Large && n <= boostedRows && s.Classes != nil && t.width()*s.Outputs() <= narrow {
		l := booster(s.Task(), rounds)
		l.FeatureFraction = 1
		at := slices.IndexFunc(models, func(m Model) bool { return m.Name == boosterName })
		models[at].family = crossValidated{l, standardised, folds, boostedRows}
	}
	return models
}

const boosterName = "boosted trees"

// booster finds sharp thresholds on a few features, which a forest blurs. Its trees are small and
// its steps damped, so as not to learn the wrong labels. It has one worker, since the base models
// run side by side.
func booster(task rml.Task, rounds int) gbdt.Learner {
	l := gbdt.Learner{Rounds: rounds, Rate: 0.2, Leaves: 12, MinLeaf: 10, Penalty: 10, Bins: 64, Workers: 1}
	if task == rml.Classification { // each class has trees of its own
		l.FeatureFraction = 0.5
	}
	return l
}

// Forest returns the base model that predicts out of bag.
func Forest(name string, l forest.Learner) Model { return Model{name, bagged{l}} }

type bagged struct{ learner forest.Learner }

// on returns the forest for a table. A tree's cost grows faster than its rows, so past some number
// it sees a smaller share of them, though always of 20 groups.
func (b bagged) on(t *Table, seed uint64) forest.Learner {
	l := b.learner
	l.Seed = seed
	l.Workers = t.Workers
	l.Fraction = min(0.632, max(treeRows/float64(t.data.Len()), 20/float64(t.data.GroupCount())))
	return l
}

func (b bagged) predict(ctx context.Context, t *Table, seed uint64) (*mat.Dense, error) {
	p, err := b.on(t, seed).OutOfBag(ctx, t.data)
	if err != nil {
		return nil, err
	}
	return p.Values, nil
}

// OutOfFold returns each base model's predictions.
func OutOfFold(ctx context.Context, t *Table, models []Model, seed uint64) ([]*mat.Dense, error) {
	outOfFold := make([]*mat.Dense, len(models))
	m := progress{ctx: ctx, task: "out-of-fold predictions", percent: make([]int, len(models))}
	err := t.each(ctx, len(models), func(ctx context.Context, i int) (err error) {
		ctx = rml.WithProgress(ctx, func(p rml.Progress) { m.set(i, 99*p.Done/max(1, p.Total)) })
		outOfFold[i], err = models[i].predict(ctx, t, random.New(seed, "family", i).Uint64())
		if err != nil {
			return fmt.Errorf("%s: %w", models[i].Name, err)
		}
		m.set(i, 100)
		return nil
	})
	return outOfFold, err
}

// A progress reports that of several base models as one.
type progress struct {
	ctx     context.Context
	task    string
	mu      sync.Mutex
	percent []int
	sum     int
}

func (m *progress) set(model, percent int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if gain := percent - m.percent[model]; gain > 0 {
		m.percent[model] = percent
		m.sum += gain
		rml.ReportProgress(m.ctx, rml.Progress{Task: m.task, Done: m.sum, Total: 100 * len(m.percent)})
	}
}

// each calls do for 0 to n−1, on every worker.
func (t *Table) each(ctx context.Context, n int, do func(ctx context.Context, i int) error) error {
	g, ctx := errgroup.WithContext(ctx)
	g.SetLimit(t.Workers)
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

// crossValidated predicts each fold by a fit to the others.
type crossValidated struct {
	learner rml.Learner
	form    form
	folds   int
	rows    int // the most to learn from
}

func (f crossValidated) predict(ctx context.Context, t *Table, seed uint64) (*mat.Dense, error) {
	d, err := t.in(f.form)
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

func (f crossValidated) fitAndPredict(ctx context.Context, d *rml.Dataset, fold fold) (*rml.Predictions, error) {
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
