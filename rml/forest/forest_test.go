package forest_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/data"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/forest"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/learnertest"
	"github.com/rml-notebooks/robustml/rml/tree"
)

func values(p *rml.Predictions, err error) []float64 {
	return fixture.Must(p, err).Values.RawMatrix().Data
}

func fitted(l rml.Learner, train, test *rml.Dataset) []float64 {
	return values(fixture.Must(l.Fit(context.Background(), train)).Predict(context.Background(), test))
}

func concrete() *rml.Dataset {
	return fixture.Must(rml.FromFrame(data.Concrete(), "compressive_strength"))
}

// named returns n rows in a line, each with a class of its own. A prediction then shows
// which rows were learned from.
func named(n int) *rml.Dataset {
	x, classes := make([]float64, n), make([]string, n)
	for i := range x {
		x[i], classes[i] = float64(i), fmt.Sprint(i)
	}
	return fixture.Must(rml.New(rml.Schema{Classes: classes}, mat.NewVecDense(n, x), x))
}

func TestConformance(t *testing.T) {
	for name, l := range map[string]forest.Learner{
		"random":  {Trees: 20},
		"extra":   {Trees: 20, Extra: true},
		"limited": {Trees: 20, MaxDepth: 5, MinLeaf: 2.5, Features: 3, Fraction: 0.4, Seed: 7},
	} {
		at := func(trees float64) rml.Learner { l := l; l.Trees = int(trees); return l }
		t.Run(name, learnertest.Suite{Learner: l, Seeded: true, Ladders: []learnertest.Ladder{
			{Ladder: l.Sizes(1, 9, 4), At: at},
		}}.Run)
	}
}

func TestStoredModel(t *testing.T) {
	learnertest.Stored(t, "testdata/model.v1", forest.Learner{Trees: 5, MinLeaf: 2}, new(forest.Model))
}

func TestWithNothingToDrawAForestIsATree(t *testing.T) {
	d := concrete()
	want := fitted(tree.Learner{MaxDepth: 3, MinLeaf: 40}, d, d)
	fixture.Near(t, "predictions", 1e-12, fitted(forest.Learner{Trees: 3, MaxDepth: 3, MinLeaf: 40, Features: 100, Fraction: 1}, d, d), want...)
}

// Between two rows an extra tree's threshold is uniform, so the forest is a straight line.
func TestExtraTreesInterpolate(t *testing.T) {
	line := fixture.Must(rml.New(rml.Schema{}, mat.NewVecDense(5, []float64{0, 0.1, 0.5, 0.8, 1}), []float64{0, 0.1, 0.5, 0.8, 1}))
	fixture.Near(t, "predictions", 0.03, fitted(forest.Learner{Trees: 4000, Extra: true}, fixture.Must(line.Subset([]int{0, 4})), line), line.Labels()...)
}

func TestOnlyTheSeedMatters(t *testing.T) {
	d := concrete()
	both := func(l forest.Learner) []float64 {
		return append(fitted(l, d, d), values(l.OutOfBag(t.Context(), d))...)
	}
	want := both(forest.Learner{Trees: 11, Workers: 1})
	for _, workers := range []int{2, 3, 50} {
		fixture.Near(t, fmt.Sprint(workers, " workers"), 0, both(forest.Learner{Trees: 11, Workers: workers}), want...)
	}
	if slices.Equal(both(forest.Learner{Trees: 11, Seed: 1}), want) {
		t.Error("the seed made no difference")
	}
}

func TestOutOfBagNeverSeesARowOrItsGroup(t *testing.T) {
	const n = 23
	groups := make([]int, n)
	for i := range groups {
		groups[i] = i / 3
	}
	for _, l := range []forest.Learner{{Trees: 3}, {Trees: 30, Extra: true}, {Trees: 2, Fraction: 0.1}, {Trees: n, Fraction: 0.99}} {
		for size, d := range map[int]*rml.Dataset{1: named(n), 3: fixture.Must(named(n).WithGroups(groups))} {
			p := fixture.Must(l.OutOfBag(t.Context(), d))
			if err := p.Check(d); err != nil {
				t.Fatal(err)
			}
			for i := range n * n {
				if row, other := i/n, i%n; row/size == other/size && p.Values.At(row, other) != 0 {
					t.Fatalf("%+v: row %d was predicted from row %d", l, row, other)
				}
			}
		}
	}
}

func TestWeightlessRowsArePredictedByTheWholeForest(t *testing.T) {
	d := concrete()
	weights := d.Weights()
	weights[0], weights[500] = 0, 0
	d = fixture.Must(d.WithWeights(weights))
	l := forest.Learner{Trees: 10}
	got, want := values(l.OutOfBag(t.Context(), d)), fitted(l, d, d)
	fixture.Near(t, "predictions", 0, []float64{got[0], got[500]}, want[0], want[500])
}

func TestBadOptions(t *testing.T) {
	ctx, d := t.Context(), named(10)
	cancelled, cancel := context.WithCancel(ctx)
	midway := rml.WithProgress(cancelled, func(p rml.Progress) {
		if p.Done == 5 {
			cancel()
		}
	})
	defer cancel()
	fixture.Refusals{
		"cannot grow -1 trees": fixture.Err(forest.Learner{Trees: -1}.Fit(ctx, d)),
		"MaxDepth is -1":       fixture.Err(forest.Learner{MaxDepth: -1}.Fit(ctx, d)),
		"MinLeaf is NaN":       fixture.Err(forest.Learner{MinLeaf: math.NaN()}.Fit(ctx, d)),
		"Features is -1":       fixture.Err(forest.Learner{Features: -1}.Fit(ctx, d)),
		"Fraction is 2":        fixture.Err(forest.Learner{Fraction: 2}.Fit(ctx, d)),
		"Workers is -1":        fixture.Err(forest.Learner{Workers: -1}.OutOfBag(ctx, d)),
		"no row is out of bag": fixture.Err(forest.Learner{Fraction: 1}.OutOfBag(ctx, d)),
		"use at least 10":      fixture.Err(forest.Learner{Trees: 9, Fraction: 0.9}.OutOfBag(ctx, d)),
		"single row or group":  fixture.Err(forest.Learner{}.OutOfBag(ctx, fixture.Must(d.WithGroups(make([]int, 10))))),
		"no rows":              fixture.Err(forest.Learner{}.OutOfBag(ctx, nil)),
		"canceled":             fixture.Err(forest.Learner{Workers: 3}.OutOfBag(midway, d)),
		"at 0 trees":           fixture.Err(forest.Sizes(0, 1).Fit(ctx, d)),
		"no steps":             fixture.Err(forest.Sizes().Fit(ctx, d)),
	}.Check(t)
}

func ExampleLearner_OutOfBag() {
	wine, _ := rml.FromFrame(data.Wine(), "label")
	p, _ := forest.Learner{}.OutOfBag(context.Background(), wine)
	accuracy, _ := rml.Accuracy(p, wine)
	fmt.Printf("%.0f%% of unseen rows are right\n", 100*accuracy)
	// Output:
	// 98% of unseen rows are right
}
