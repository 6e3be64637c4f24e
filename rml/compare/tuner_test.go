package compare_test

import (
	"context"
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/data"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/compare"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/random"
	"github.com/rml-notebooks/robustml/rml/knn"
	"github.com/rml-notebooks/robustml/rml/linear"
	"github.com/rml-notebooks/robustml/rml/synth"
	"github.com/rml-notebooks/robustml/rml/tree"
)

func TestTunerRefitsTheBestSettingThatWorks(t *testing.T) {
	d := fixture.Must(synth.Friedman{}.Sample(1))
	ridge := compare.Tuned("ridge", "penalty", []float64{-1, 1e6, 1, 1e4}, func(v float64) rml.Learner {
		return linear.Ridge{Penalty: v}
	})
	want := fixture.Must(fixture.Must(linear.Ridge{Penalty: 1}.Fit(t.Context(), d)).Predict(t.Context(), d))
	for _, metric := range []compare.Metric{{}, compare.R2} {
		got := fixture.Must(compare.Tuner{Method: ridge, Metric: metric}.CrossFit(t.Context(), d))
		p := fixture.Must(got.Model.(*linear.Model).Predict(t.Context(), d))
		if got.Method != "ridge (penalty = 1)" || !mat.Equal(p.Values, want.Values) {
			t.Errorf("by %q it chose %s, or did not fit all the rows", metric.Name, got.Method)
		}
	}
	fit := func(l compare.Tuner) error { return fixture.Err(l.Fit(t.Context(), d)) }
	fixture.Refusals{
		"lacks a learner":       fit(compare.Tuner{}),
		"ridge (penalty = -1):": fit(compare.Tuner{Method: compare.Method{Name: "ridge", Grid: ridge.Grid[:1]}}),
		"is for classification": fit(compare.Tuner{Method: compare.Fixed("ridge", linear.Ridge{}), Metric: compare.Accuracy}),
		"cannot make 1 folds":   fit(compare.Tuner{Method: ridge, Folds: 1}),
	}.Check(t)
}

// A guesser predicts a class by lot, the same each time for a row.
type guesser int

func (g guesser) Fit(_ context.Context, d *rml.Dataset) (rml.Model, error) {
	return rml.NewModel(d.Schema(), func(out, x []float64) {
		out[random.New(math.Float64bits(x[0]), "guess", int(g)).IntN(2)] = 1
	}), nil
}

// The luckiest of 50 guessers scores about 0.62 on 80 rows.
func TestTunerIsNotFlatteredByTheWinnersLuck(t *testing.T) {
	guessers := compare.Tuned("guess", "seed", ints.UpTo(50), func(i int) rml.Learner { return guesser(i) })
	var scores []float64
	for seed := range uint64(10) {
		d := fixture.Must(synth.Moons{Rows: 80}.Sample(seed))
		fitted := fixture.Must(compare.Tuner{Method: guessers}.CrossFit(t.Context(), d))
		scores = append(scores, fixture.Must(rml.Accuracy(fitted.OutOfFold, d)))
	}
	fixture.Near(t, "accuracy", 0.06, []float64{stat.Mean(scores, nil)}, 0.5)
}

// If y = Σ b·x exactly, shuffling x raises the squared error by 2b²·Var(x), which is b²/6 here.
func TestImportanceOfALinearModel(t *testing.T) {
	d := fixture.Must(synth.Friedman{Rows: 2000}.Sample(1))
	m := rml.NewModel(d.Schema(), func(out, x []float64) { out[0] = x[0] + 3*x[4] })
	d = fixture.Must(d.WithLabels(fixture.Must(m.Predict(t.Context(), d)).Labels()))
	for _, c := range []struct {
		metric compare.Metric
		unit   float64
	}{{compare.SquaredError, 1}, {compare.R2, 10.0 / 12}} {
		r := fixture.Must(compare.Permutation{Metric: c.metric}.Importance(t.Context(), m, d))
		df := r.Frame()
		fixture.Near(t, c.metric.Name, 0.08, df.Col("importance").Float()[:3], 9.0/6/c.unit, 1.0/6/c.unit, 0)
		if got := fmt.Sprint(df.Col("feature").Records()[:3]); got != "[x5 x1 x2]" || r.Features[0].Deviation == 0 {
			t.Errorf("%s: got %v", c.metric.Name, r.Features)
		}
	}
	fixture.Refusals{
		"model is nil": fixture.Err(compare.Permutation{}.Importance(t.Context(), nil, d)),
		"no labels":    fixture.Err(compare.Permutation{}.Importance(t.Context(), m, fixture.Must(d.WithLabels(nil)))),
		"use 2 to":     fixture.Err(compare.Permutation{Repeats: 1}.Importance(t.Context(), m, d)),
	}.Check(t)
}

func ExampleTuner() {
	cancer, _ := rml.FromFrame(data.BreastCancer(), "label")
	neighbours := compare.Tuned("knn", "k", []int{300, 9}, func(k int) rml.Learner { return knn.Learner{K: k} })
	fitted, _ := compare.Tuner{Method: neighbours}.CrossFit(context.Background(), cancer)
	fmt.Printf("%s, a %T\n", fitted.Method, fitted.Model)
	// Output:
	// knn (k = 9), a *knn.Model
}

func ExamplePermutation() {
	ctx := context.Background()
	diabetes, _ := rml.FromFrame(data.Diabetes(), "target")
	split, _ := rml.Holdout(diabetes, 0.3, 0)
	stump, _ := tree.Learner{MaxDepth: 1}.Fit(ctx, split.Train)

	importance, _ := compare.Permutation{}.Importance(ctx, stump, split.Test)
	fmt.Println(importance.Features[0].Loss > 0, importance.Features[1].Loss)
	// Output:
	// true 0
}
