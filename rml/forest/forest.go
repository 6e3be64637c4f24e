// Package forest has random forests (Breiman, 2001) and extra trees (Geurts, Ernst and
// Wehenkel, 2006), for regression and classification.
//
// A deep tree has little bias and much variance. A forest grows many, makes them differ
// by showing each only some of the rows and each split only some of the features, and
// averages their predictions. The trees are those of package tree, and treat categories,
// missing values and weights as it does.
package forest

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"sync"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/cart"
	"github.com/rml-notebooks/robustml/rml/internal/memory"
	"github.com/rml-notebooks/robustml/rml/internal/random"
)

const (
	maxTrees = 100_000
	// bootstrapShare is the share of rows that appear in a bootstrap sample, 1 − 1/e.
	bootstrapShare = 0.632
)

// A Learner grows a forest. The zero value is a random forest of 100 full trees.
type Learner struct {
	// Trees is the number of trees. The default is 100.
	Trees int
	// MaxDepth is the most splits on the way to a leaf. Zero means no limit.
	MaxDepth int
	// MinLeaf is the least weight in a leaf; without weights, the fewest rows.
	MinLeaf float64
	// Features is how many features each split chooses from. The default is the square
	// root of their number for classes, and a third of it for regression.
	Features int
	// Extra grows extra trees: each number is tried at one threshold, drawn at random.
	Extra bool
	// Fraction is the share of the rows that each tree sees, drawn without replacement.
	// The default is 0.632, as many as a bootstrap sample holds. For extra trees it is
	// 1, except in [Learner.OutOfBag].
	Fraction float64
	// Seed fixes every draw.
	Seed uint64
	// Workers is how many trees grow at once. The default is one for each core. It does
	// not affect the result.
	Workers int
}

func (l Learner) check() error {
	switch {
	case l.Trees < 0 || l.Trees > maxTrees:
		return fmt.Errorf("forest: cannot grow %d trees; use 1 to %d", l.Trees, maxTrees)
	case l.MaxDepth < 0:
		return fmt.Errorf("forest: MaxDepth is %d; use a positive depth, or 0 for no limit", l.MaxDepth)
	case !(l.MinLeaf >= 0):
		return fmt.Errorf("forest: MinLeaf is %g; use 0 or more", l.MinLeaf)
	case l.Features < 0:
		return fmt.Errorf("forest: Features is %d; use a positive number, or 0 for the default", l.Features)
	case !(l.Fraction >= 0 && l.Fraction <= 1):
		return fmt.Errorf("forest: Fraction is %g; use a share of the rows, up to 1", l.Fraction)
	case l.Workers < 0:
		return fmt.Errorf("forest: Workers is %d; use 0 for every core", l.Workers)
	}
	return nil
}

// prepare fills in the defaults, and returns the rows to learn from.
func (l *Learner) prepare(d *rml.Dataset) (*rml.Dataset, error) {
	d, err := d.Training()
	if err := cmp.Or(l.check(), err); err != nil {
		return nil, err
	}
	s := d.Schema()
	features := (len(s.Features) + 2) / 3
	if s.Task() == rml.Classification {
		features = int(math.Round(math.Sqrt(float64(len(s.Features)))))
	}
	l.Trees, l.MaxDepth, l.Features = cmp.Or(l.Trees, 100), cmp.Or(l.MaxDepth, math.MaxInt), cmp.Or(l.Features, features)
	l.Fraction, l.Workers = cmp.Or(l.Fraction, bootstrapShare), min(cmp.Or(l.Workers, runtime.GOMAXPROCS(0)), l.Trees)
	return d, nil
}

// Fit returns a [*Model].
func (l Learner) Fit(ctx context.Context, d *rml.Dataset) (rml.Model, error) {
	m, err := l.fit(ctx, d)
	if err != nil {
		return nil, err
	}
	return m, nil
}

func (l Learner) fit(ctx context.Context, d *rml.Dataset) (*Model, error) {
	if l.Extra {
		l.Fraction = cmp.Or(l.Fraction, 1)
	}
	d, err := l.prepare(d)
	if err != nil {
		return nil, err
	}
	m, bags := &Model{schema: d.Schema()}, newBags(d.IDs(), l.Fraction, l.Seed)
	growing, refuse := context.WithCancel(ctx)
	defer refuse()
	var tooLarge error
	err = l.grow(growing, d, bags, func(t *cart.Tree, _ []int32) func() {
		kept := t.Clone()
		return func() {
			m.trees = append(m.trees, kept)
			if len(m.trees) > 1 {
				return
			}
			// Only a grown tree shows how large the others will be.
			if err := memory.Check(float64(l.Trees-1) * float64(kept.Bytes())); err != nil {
				tooLarge = fmt.Errorf("forest: %d trees of %d leaves: %w; use fewer trees or rows, or a larger MinLeaf",
					l.Trees, kept.Leaves(), err)
				refuse()
			}
		}
	})
	return m, cmp.Or(tooLarge, err)
}

// grow grows the trees. Workers call use, several at once, with each tree and the rows
// that it did not see. What use returns is called for one tree at a time and in order, so
// sums do not depend on the workers. After that the tree and the rows are overwritten.
func (l Learner) grow(
	ctx context.Context, d *rml.Dataset, bags *bags, use func(t *cart.Tree, unseen []int32) (finish func()),
) error {
	table, err := cart.NewTable(ctx, d)
	if err != nil {
		return err
	}
	progress := rml.Progress{Task: "growing trees", Total: l.Trees}
	rml.ReportProgress(ctx, progress)

	// The workers take the trees in rotation, and pass a turn round the ring.
	turns := make([]chan struct{}, l.Workers)
	for w := range turns {
		turns[w] = make(chan struct{}, 1)
	}
	turns[0] <- struct{}{}
	var team sync.WaitGroup
	for w := range l.Workers {
		team.Go(func() {
			grower := cart.NewGrower(table, cart.Options{
				Depth: l.MaxDepth, MinLeaf: l.MinLeaf, Features: l.Features, Extra: l.Extra,
			})
			bag := bags.newBag()
			for i := w; i < l.Trees; i += l.Workers {
				seen, unseen := bag.draw(i)
				t, err := grower.Grow(ctx, seen, stream(l.Seed, "forest splits", i))
				if err != nil {
					return
				}
				finish := use(t, unseen)
				select {
				case <-ctx.Done():
					return
				case <-turns[w]:
				}
				finish()
				progress.Done++
				rml.ReportProgress(ctx, progress)
				turns[(w+1)%l.Workers] <- struct{}{}
			}
		})
	}
	team.Wait()
	return ctx.Err()
}

// stream is random.New with a quicker generator, as a forest draws a great deal.
func stream(seed uint64, purpose string, index int) *rand.Rand {
	r := random.New(seed, purpose, index)
	return rand.New(rand.NewPCG(r.Uint64(), r.Uint64()))
}
