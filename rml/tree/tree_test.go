package tree_test

import (
	"context"
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/rml-notebooks/robustml/data"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/learnertest"
	"github.com/rml-notebooks/robustml/rml/tree"
)

func TestConformance(t *testing.T) {
	for _, l := range []tree.Learner{{}, {MinLeaf: 4}} {
		at := func(depth float64) rml.Learner { return tree.Learner{MaxDepth: int(depth), MinLeaf: l.MinLeaf} }
		learnertest.Suite{Learner: l, Ladders: []learnertest.Ladder{{Ladder: l.Depths(2, 14), At: at}}}.Run(t)
	}
}

func TestStoredModel(t *testing.T) {
	learnertest.Stored(t, "testdata/model.v1", tree.Learner{}, new(tree.Model))
}

func column(x, y []float64) *rml.Dataset {
	return fixture.Must(rml.New(rml.Schema{}, mat.NewVecDense(len(x), x), y))
}

func fitted(l tree.Learner, train, test *rml.Dataset) []float64 {
	m := fixture.Must(l.Fit(context.Background(), train))
	return fixture.Must(m.Predict(context.Background(), test)).Labels()
}

func TestStumpIsTheBestOfAllSplits(t *testing.T) {
	fixture.Property(t, func(t *rapid.T) {
		n := rapid.IntRange(2, 12).Draw(t, "rows")
		draw := func(name string, values ...float64) []float64 {
			return rapid.SliceOfN(rapid.SampledFrom(values), n, n).Draw(t, name)
		}
		x, y, w := draw("x", 0, 1, 2, 3, math.NaN()), draw("y", -2, 0, 1, 7), draw("w", 0.5, 1, 3)
		scatter := func(left func(x float64) bool) (sum float64) {
			for _, side := range []bool{true, false} {
				var ys, ws []float64
				for i := range x {
					if left(x[i]) == side {
						ys, ws = append(ys, y[i]), append(ws, w[i])
					}
				}
				for i := range ys {
					sum += ws[i] * math.Pow(ys[i]-stat.Mean(ys, ws), 2)
				}
			}
			return sum
		}
		want := math.Inf(1)
		for _, cut := range []float64{0, 1, 2, 3} {
			want = min(want, scatter(func(x float64) bool { return x <= cut }), scatter(func(x float64) bool { return x > cut }))
		}
		d, got := fixture.Must(column(x, y).WithWeights(w)), 0.0
		for i, f := range fitted(tree.Learner{MaxDepth: 1}, d, d) {
			got += w[i] * (y[i] - f) * (y[i] - f)
		}
		if math.Abs(got-want) > 1e-9 {
			t.Fatalf("the stump's squared error is %g, and the best split's is %g", got, want)
		}
	})
}

func TestThresholds(t *testing.T) {
	d := fixture.Must(column([]float64{0, 1, 2, 100}, []float64{0, 0, 1, 0}).WithWeights([]float64{1, 1, 1, 0}))
	fixture.Near(t, "with a weightless row", 0, fitted(tree.Learner{}, d, column([]float64{1.49, 1.51, 100}, nil)), 0, 1, 1)

	next := math.Nextafter(1<<52, 1<<53) // whole numbers, which are not taken for rounding error
	d = column([]float64{1 << 52, next, math.Nextafter(next, 1<<53)}, []float64{0, 1, 2})
	fixture.Near(t, "between adjacent floats", 0, fitted(tree.Learner{}, d, d), 0, 1, 2)

	d = column([]float64{0, 1, 2, 3}, []float64{1e12, 1e12, 1e12, 1e12 + 1})
	fixture.Near(t, "far from zero", 0, fitted(tree.Learner{MaxDepth: 1}, d, d), d.Labels()...)
	fixture.Near(t, "with MinLeaf", 0, fitted(tree.Learner{MinLeaf: 2}, d, d), 1e12, 1e12, 1e12+0.5, 1e12+0.5)
}

func TestSplitsWithNoGainStillLearnExclusiveOr(t *testing.T) {
	d := fixture.Must(rml.New(rml.Schema{}, mat.NewDense(4, 2, []float64{0, 0, 0, 1, 1, 0, 1, 1}), []float64{0, 1, 1, 0}))
	fixture.Near(t, "predictions", 0, fitted(tree.Learner{}, d, d), 0, 1, 1, 0)
}

func TestBadOptions(t *testing.T) {
	d := column([]float64{0, 1}, []float64{0, 1})
	fixture.Refusals{
		"MaxDepth is -1": fixture.Err(tree.Learner{MaxDepth: -1}.Fit(t.Context(), d)),
		"MinLeaf is NaN": fixture.Err(tree.Learner{MinLeaf: math.NaN()}.Fit(t.Context(), d)),
		"from 5 to 1":    fixture.Err(tree.Depths(5, 1).Fit(t.Context(), d)),
		"0 to 1000":      fixture.Err(tree.Depths(1, math.MaxInt).Fit(t.Context(), d)),
	}.Check(t)
}

func ExampleDepths() {
	wine, _ := rml.FromFrame(data.Wine(), "label")
	trees, _ := tree.Depths(0, 2).Fit(context.Background(), wine)
	for depth := range 3 {
		accuracy, _ := rml.Score(context.Background(), trees.Model(depth), wine, rml.Accuracy)
		fmt.Printf("depth %d fits %.0f%%\n", depth, 100*accuracy)
	}
	// Output:
	// depth 0 fits 40%
	// depth 1 fits 70%
	// depth 2 fits 92%
}

func TestNoSplitFallsInsideRoundingError(t *testing.T) {
	d := column([]float64{0.3, math.Nextafter(0.3, 1), 0.6, math.Nextafter(0.6, 1), math.NaN()}, []float64{0, 2, 4, 6, 9})
	fixture.Near(t, "two blurred doses", 0, fitted(tree.Learner{}, d, d), 1, 1, 5, 5, 9)

	x := make([]float64, 100) // each is within rounding of the next, but not of them all
	for i := range x {
		x[i] = 1.7e9 + float64(i)*1e-4
	}
	d = column(x, x)
	fixture.Near(t, "close times", 0, fitted(tree.Learner{}, d, d), x...)
}
