package knn_test

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/rml-notebooks/robustml/data"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/learnertest"
	"github.com/rml-notebooks/robustml/rml/internal/property"
	"github.com/rml-notebooks/robustml/rml/knn"
)

func TestConformance(t *testing.T) {
	at := func(k float64) rml.Learner { return knn.Learner{K: int(k)} }
	learnertest.Suite{Learner: knn.Learner{}, Ladders: []learnertest.Ladder{{Ladder: knn.Ks(1, 120, 2, 15), At: at}}}.Run(t)
}

func TestStoredModel(t *testing.T) {
	learnertest.Stored(t, "testdata/model.v1", knn.Learner{K: 3}, new(knn.Model))
}

// Whole numbers tie often, and standardising must not break the ties.
func TestAgreesWithSortingEveryCopy(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		n, query := rapid.IntRange(1, 80).Draw(t, "rows"), float64(rapid.IntRange(0, 20).Draw(t, "query"))
		x, y, w := make([]float64, n), make([]float64, n), make([]float64, n)
		var halves []int // each row, once for each half unit of its weight
		for i := range n {
			copies := rapid.IntRange(1, 5).Draw(t, "halves")
			x[i], y[i], w[i] = float64(rapid.IntRange(0, 20).Draw(t, "x")), float64(i*i), float64(copies)/2
			halves = append(halves, slices.Repeat([]int{i}, copies)...)
		}
		if len(halves) < 2 {
			t.Skip("less than one row's weight")
		}
		k, want := rapid.IntRange(1, len(halves)/2).Draw(t, "k"), 0.0
		slices.SortStableFunc(halves, func(a, b int) int { return cmp.Compare(math.Abs(x[a]-query), math.Abs(x[b]-query)) })
		for _, i := range halves[:2*k] {
			want += y[i] / float64(2*k)
		}

		d := fixture.Must(fixture.Must(rml.New(rml.Schema{}, mat.NewVecDense(n, x), y)).WithWeights(w))
		m := fixture.Must(knn.Learner{K: k}.Fit(t.Context(), d))
		p := fixture.Must(m.Predict(t.Context(), fixture.Must(rml.New(rml.Schema{}, mat.NewVecDense(1, []float64{query}), nil))))
		if got := p.Labels()[0]; math.Abs(got-want) > 1e-9 {
			t.Fatalf("got %g, want %g", got, want)
		}
	})
}

func TestUnscaledKeepsUnits(t *testing.T) {
	train := fixture.Must(rml.New(rml.Schema{}, mat.NewDense(2, 2, []float64{0, 0, 100, 1}), []float64{0, 1}))
	query := fixture.Must(rml.New(rml.Schema{}, mat.NewDense(1, 2, []float64{40, 1}), nil))
	for unscaled, want := range map[bool]float64{true: 0, false: 1} {
		m := fixture.Must(knn.Learner{K: 1, Unscaled: unscaled}.Fit(t.Context(), train))
		fixture.Near(t, fmt.Sprint("Unscaled ", unscaled), 0, fixture.Must(m.Predict(t.Context(), query)).Labels(), want)
	}
}

func TestDisagreementByHand(t *testing.T) {
	d := fixture.Must(rml.New(rml.Schema{Classes: []string{"a", "b"}}, mat.NewVecDense(5, []float64{0, 1, 3, 7, 7}), []float64{0, 0, 1, 1, 0}))
	two := knn.Learner{K: 2}
	fixture.Near(t, "shares", 0, fixture.Must(two.Disagreement(t.Context(), d)), 0.5, 0.5, 1, 0.5, 1)
	weighted := fixture.Must(d.WithWeights([]float64{0, 1.5, 1, 3, 1}))
	fixture.Near(t, "with weights", 0, fixture.Must(two.Disagreement(t.Context(), weighted)), 0.25, 1, 0.75, 0.5, 1)
	fixture.Refusals{
		"too few for k = 5": fixture.Err(knn.Learner{K: 5}.Disagreement(t.Context(), d)),
		"needs classes":     fixture.Err(two.Disagreement(t.Context(), fixture.Must(rml.FromFrame(data.Diabetes(), "target")))),
	}.Check(t)
}

func TestBadOptions(t *testing.T) {
	d := fixture.Must(rml.FromFrame(data.Wine(), "label"))
	fixture.Refusals{
		"k = 179 neighbours from 178": fixture.Err(knn.Learner{K: 179}.Fit(t.Context(), d)),
		"k = -1":                      fixture.Err(knn.Learner{K: -1}.Fit(t.Context(), d)),
		"k = 0":                       fixture.Err(knn.Ks(0, 3).Fit(t.Context(), d)),
		"no steps":                    fixture.Err(knn.Ks().Fit(t.Context(), d)),
		"two steps at k = 3":          fixture.Err(knn.Ks(3, 1, 3).Fit(t.Context(), d)),
	}.Check(t)
}

func ExampleKs() {
	wine, _ := rml.FromFrame(data.Wine(), "label")
	ladder := knn.Ks(1, 89, 178)
	models, _ := ladder.Fit(context.Background(), wine)
	for step, k := range ladder.Axis().Values {
		fmt.Println("k =", k, "has complexity", models.Model(step).(rml.Measured).Complexity())
	}
	// Output:
	// k = 178 has complexity 1
	// k = 89 has complexity 2
	// k = 1 has complexity 178
}
