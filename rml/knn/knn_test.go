package knn_test

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/rml-notebooks/robustml/data"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/learnertest"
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
	fixture.Property(t, func(t *rapid.T) {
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
		for _, i := range halves[:2*k] { // each place goes to any of the copies that tie for it
			tied := slices.DeleteFunc(slices.Clone(halves), func(j int) bool {
				return math.Abs(x[j]-query) != math.Abs(x[i]-query)
			})
			want += stat.Mean(ints.Pick(y, tied), nil) / float64(2*k)
		}

		d := fixture.Must(fixture.Must(rml.New(rml.Schema{}, mat.NewVecDense(n, x), y)).WithWeights(w))
		m := fixture.Must(knn.Learner{K: k}.Fit(t.Context(), d))
		p := fixture.Must(m.Predict(t.Context(), fixture.Must(rml.New(rml.Schema{}, mat.NewVecDense(1, []float64{query}), nil))))
		if got := p.Labels()[0]; math.Abs(got-want) > 1e-9 {
			t.Fatalf("got %g, want %g", got, want)
		}
	})
}

// Tables large enough for the vector kernels, with ties, light rows and vast distances.
func TestAgreesWithSortingEveryRow(t *testing.T) {
	const n, queries = 700, 70
	rng := rand.New(rand.NewPCG(1, 2))
	for name, draw := range map[string]func() float64{
		"smooth":   rng.NormFloat64,
		"tied":     func() float64 { return float64(rng.IntN(4)) },
		"constant": func() float64 { return 1 },
		"vast":     func() float64 { return math.Pow(1e7, float64(rng.IntN(14)-7)) * float64(rng.IntN(3)) },
	} {
		x, y, w := mat.NewDense(n, 3, nil), make([]float64, n), make([]float64, n)
		x.Apply(func(int, int, float64) float64 { return draw() }, x)
		for i := range n {
			if y[i], w[i] = rng.Float64(), 1; x.At(i, 0) < 1 {
				w[i] = 1.0 / 16
			}
		}
		d := fixture.Must(fixture.Must(rml.New(rml.Schema{}, x, y)).WithWeights(w))
		ladder := knn.Learner{Unscaled: true}.Ks(1, 7, 100)
		got := fixture.Must(fixture.Must(ladder.Fit(t.Context(), d)).Predict(t.Context(), fixture.Must(d.Subset(ints.UpTo(queries)))))
		for q := range queries {
			distances, order := make([]float64, n), ints.UpTo(n)
			for i := range n {
				gap := floats.SubTo(make([]float64, 3), d.Row(q), d.Row(i))
				fraction, exponent := math.Frexp(floats.Dot(gap, gap))
				distances[i] = math.Ldexp(math.Round(fraction*(1<<25)), exponent) // to seven digits
			}
			slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(distances[a], distances[b]) })
			sums, weights := map[float64]float64{}, map[float64]float64{} // of the rows at each distance
			for i, distance := range distances {
				sums[distance] += w[i] * y[i]
				weights[distance] += w[i]
			}
			for step, k := range ladder.Axis().Values {
				want, left := 0.0, k
				for _, i := range order {
					want += min(left, w[i]) * sums[distances[i]] / weights[distances[i]] / k
					left = max(0, left-w[i])
				}
				fixture.Near(t, fmt.Sprint(name, " row ", q, " at k = ", k), 1e-12, got[step].Values.RawRowView(q), want)
			}
		}
	}
}

func TestEmptyModel(t *testing.T) {
	d := fixture.Must(rml.FromFrame(data.Wine(), "label"))
	for _, m := range []*knn.Model{nil, {}} {
		fixture.Refusals{"is empty": fixture.Err(m.Predict(t.Context(), d)), "fit one": fixture.Err(m.MarshalBinary())}.Check(t)
		fixture.Near(t, "complexity", 0, []float64{m.Complexity()}, 0)
	}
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
	fixture.Near(t, "with weights", 0, fixture.Must(two.Disagreement(t.Context(), weighted)), 0.25, 0.875, 0.8125, 0.5, 1)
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
