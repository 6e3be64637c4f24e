// Package tree grows decision trees for regression and classification (CART).
//
// A split is chosen to reduce the squared error of the predictions most. On class
// probabilities that is the Gini criterion. Trees need no encoding: a number is
// cut at a threshold, a category has one level set against the rest, and missing
// values go to whichever side fits better. Package internal/cart does the growing.
package tree

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/cart"
)

// maxSteps bounds a ladder of depths.
const maxSteps = 1000

// A Learner grows one tree. The zero value grows it until every leaf is pure.
// Of equally good splits it takes the first feature and the lowest threshold.
type Learner struct {
	// MaxDepth is the most splits on the way to a leaf. Zero means no limit.
	MaxDepth int
	// MinLeaf is the least weight in a leaf; without weights, the fewest rows.
	MinLeaf float64
}

// Fit returns a [*Model].
func (l Learner) Fit(ctx context.Context, d *rml.Dataset) (rml.Model, error) {
	if l.MaxDepth < 0 {
		return nil, fmt.Errorf("tree: MaxDepth is %d; use a positive depth, or 0 for no limit", l.MaxDepth)
	}
	m, err := grow(ctx, d, cmp.Or(l.MaxDepth, math.MaxInt), l.MinLeaf)
	if err != nil {
		return nil, err
	}
	return m, nil
}

func checkMinLeaf(minLeaf float64) error {
	if !(minLeaf >= 0) {
		return fmt.Errorf("tree: MinLeaf is %g; use 0 or more", minLeaf)
	}
	return nil
}

func grow(ctx context.Context, d *rml.Dataset, depth int, minLeaf float64) (*Model, error) {
	if err := checkMinLeaf(minLeaf); err != nil {
		return nil, err
	}
	d, err := d.Training()
	if err != nil {
		return nil, err
	}
	table, err := cart.NewTable(ctx, d)
	if err != nil {
		return nil, err
	}
	grower := cart.NewGrower(table, cart.Options{Depth: depth, MinLeaf: minLeaf, Inner: true})
	t, err := grower.Grow(ctx, cart.AllRows(d), nil)
	if err != nil {
		return nil, err
	}
	return &Model{d.Schema(), t}, nil
}

// Depths returns the ladder of trees whose depths run from first to last.
func Depths(first, last int) rml.Ladder { return Learner{}.Depths(first, last) }

// Depths returns the ladder that is l with each depth from first to last in place
// of MaxDepth. Here depth 0 is a single leaf. A split never depends on those below
// it, so one tree of the last depth holds all the others.
func (l Learner) Depths(first, last int) rml.Ladder { return ladder{first, last, l.MinLeaf} }

type ladder struct {
	first, last int
	minLeaf     float64
}

func (l ladder) Axis() rml.Axis {
	a := rml.Axis{Name: "depth"}
	for depth := l.first; depth <= l.last && len(a.Values) <= maxSteps; depth++ {
		a.Values = append(a.Values, float64(depth))
	}
	return a
}

func (l ladder) check() error {
	if l.first < 0 || l.last < l.first || l.last > maxSteps {
		return fmt.Errorf("tree: cannot run depths from %d to %d; they must rise, within 0 to %d",
			l.first, l.last, maxSteps)
	}
	return nil
}

func (l ladder) Fit(ctx context.Context, d *rml.Dataset) (rml.Staged, error) {
	if err := l.check(); err != nil {
		return nil, err
	}
	m, err := grow(ctx, d, l.last, l.minLeaf)
	if err != nil {
		return nil, err
	}
	return staged{l, m}, nil
}

type staged struct {
	ladder
	deepest *Model
}

func (s staged) Model(step int) rml.Model {
	return &Model{s.deepest.schema, s.deepest.tree.Pruned(s.first + step)}
}

// Predict walks down the tree once for each row, and reads it at every depth.
func (s staged) Predict(ctx context.Context, d *rml.Dataset) ([]*rml.Predictions, error) {
	return s.deepest.predict(ctx, d, s.first, s.last-s.first+1)
}
