package biasvar_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/rml-notebooks/robustml/data"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/biasvar"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/knn"
	"github.com/rml-notebooks/robustml/rml/linear"
	"github.com/rml-notebooks/robustml/rml/synth"
	"github.com/rml-notebooks/robustml/rml/tree"
)

var losses = []biasvar.Loss{biasvar.Squared, biasvar.Log, biasvar.ZeroOne}

func wine() *rml.Dataset { return must(rml.FromFrame(data.Wine(), "label")) }

// learnerFunc makes a learner of a function.
type learnerFunc func(ctx context.Context, d *rml.Dataset) (rml.Model, error)

func (f learnerFunc) Fit(ctx context.Context, d *rml.Dataset) (rml.Model, error) { return f(ctx, d) }

// Error is computed here the slow way, as the mean loss over labels and predictions.
func TestIdentitiesHoldForAnyPredictions(t *testing.T) {
	fixture.Property(t, func(t *rapid.T) {
		classes := rapid.IntRange(2, 4).Draw(t, "classes")
		distribution := rapid.Custom(func(t *rapid.T) []float64 {
			p := rapid.SliceOfN(rapid.SampledFrom([]float64{0, 1, 2, 7}), classes, classes).Draw(t, "counts")
			p[rapid.IntRange(0, classes-1).Draw(t, "sure")]++
			floats.Scale(1/floats.Sum(p), p)
			return p
		})
		s := script{distribution.Draw(t, "labels"), rapid.SliceOfN(distribution, 1, 9).Draw(t, "predictions")}
		want := map[biasvar.Loss]float64{}
		for y, chance := range s.labels {
			for _, p := range s.predictions {
				share := chance / float64(len(s.predictions))
				want[biasvar.Squared] += share * (floats.Dot(p, p) - 2*p[y] + 1)
				want[biasvar.Log] -= share * math.Log(max(p[y], rml.MinProbability))
				if floats.MaxIdx(p) != y {
					want[biasvar.ZeroOne] += share
				}
			}
		}
		for _, loss := range losses {
			terms := termsAt(s.sweep(loss).Curve(), 0)
			if !(math.Abs(terms[0]-want[loss]) < 1e-8 && math.Abs(terms[0]-floats.Sum(terms[1:])) < 1e-12) {
				t.Fatalf("%v: error, bias, variance and noise are %v; want an error of %g", loss, terms, want[loss])
			}
		}
	})
}

// A spy predicts the sum of its training IDs, and notes each prediction by row.
func TestSweepScoresEachRowEquallyAndOutOfBag(t *testing.T) {
	const n = 23
	ids := floats.Span(make([]float64, n), 0, n-1)
	d := must(rml.New(rml.Schema{}, mat.NewVecDense(n, ids), slices.Repeat([]float64{1e9 + 100}, n)))
	for fraction, size := range map[float64]int{0: 11, 0.2: 4, 0.75: 17, 0.99: 22} {
		var mu sync.Mutex
		seen := make([][]float64, n)
		spy := learnerFunc(func(_ context.Context, train *rml.Dataset) (rml.Model, error) {
			if rows := slices.Compact(train.IDs()); len(rows) != size {
				t.Errorf("fraction %g: trained on %d different rows, want %d", fraction, len(rows), size)
			}
			return rml.NewModel(train.Schema(), func(out, x []float64) {
				if slices.Contains(train.IDs(), int(x[0])) {
					t.Errorf("row %g was scored by a model that saw it", x[0])
				}
				mu.Lock()
				defer mu.Unlock()
				out[0] = 1e9 + floats.Sum(train.Column(0)) // far from zero, where raw moments would fail
				seen[int(x[0])] = append(seen[int(x[0])], out[0]-1e9)
			}), nil
		})
		r := must(biasvar.Sweep(t.Context(), d, single(spy), biasvar.Options{Replicates: 47, Fraction: fraction}))
		for row, predictions := range seen {
			if len(predictions) < 2 || len(predictions) != len(seen[0]) || r.Replicates() < 47 {
				t.Fatalf("fraction %g: row %d was scored %d times, and row 0 %d", fraction, row, len(predictions), len(seen[0]))
			}
			mean, variance := stat.PopMeanVariance(predictions, nil)
			bias := (mean - 100) * (mean - 100)
			fixture.Near(t, "terms", 1e-5, termsAt(must(r.CurveOf(row)), 0), bias+variance, bias, variance, 0)
		}
	}
}

func TestResultDependsOnSeedAndNotOnWorkers(t *testing.T) {
	sweep := func(seed uint64, workers int) []byte {
		o := biasvar.Options{Replicates: 90, Seed: seed, Workers: workers}
		return must(must(biasvar.Sweep(t.Context(), wine(), tree.Depths(1, 3), o)).MarshalBinary())
	}
	want := sweep(1, 1)
	for _, workers := range []int{2, 7, 64} {
		if !bytes.Equal(sweep(1, workers), want) {
			t.Errorf("%d workers give another result than one", workers)
		}
	}
	if bytes.Equal(sweep(2, 1), want) {
		t.Error("two seeds give one result")
	}
}

// A standard error should match the spread of its estimate over seeds. The number
// of rounds is no multiple of the number of groups.
func TestStandardErrorsMatchTheSpreadOverSeeds(t *testing.T) {
	d := must(synth.Moons{Rows: 60}.Sample(1))
	for _, loss := range losses {
		var values, errs [6][]float64
		for seed := range uint64(80) {
			r := must(biasvar.Sweep(t.Context(), d, tree.Depths(2, 2), biasvar.Options{Loss: loss, Replicates: 90, Seed: seed}))
			for i, c := range []biasvar.Curve{r.Curve(), must(r.CurveOf(0, 1, 2, 3, 4, 5, 6, 7, 8, 9))} {
				for j, se := range []float64{c.ErrorSE[0], c.BiasSE[0], c.VarianceSE[0]} {
					values[3*i+j], errs[3*i+j] = append(values[3*i+j], termsAt(c, 0)[j]), append(errs[3*i+j], se*se)
				}
			}
		}
		for i := range values {
			ratio, most := math.Sqrt(stat.Mean(errs[i], nil)/stat.Variance(values[i], nil)), 1.35
			if jumps := loss != biasvar.Squared && i%3 > 0; jumps {
				// The jackknife then errs on the safe side: a little for the table, and
				// without limit for a few rows, whose bias may hardly vary at all.
				most = []float64{2, math.Inf(1)}[i/3]
			}
			if !(ratio > 0.75 && ratio <= most) {
				t.Errorf("%v, statistic %d: the standard error is %.2f times the spread", loss, i, ratio)
			}
		}
	}
}

func TestRareClassIsScoredAndReported(t *testing.T) {
	d := must(rml.New(rml.Schema{Classes: []string{"a", "b", "c"}}, mat.NewVecDense(7, []float64{1, 2, 3, 4, 5, 6, 7}), []float64{0, 0, 0, 1, 1, 1, 2}))
	for _, ladder := range []rml.Ladder{tree.Depths(0, 2), knn.Ks(1, 3), linear.Logistic{}.Penalties(1), linear.Ridge{}.Degrees(0, 2)} {
		for _, loss := range losses {
			r := must(biasvar.Sweep(t.Context(), d, ladder, biasvar.Options{Loss: loss, Replicates: 30}))
			if err := r.Rows().Err; err != nil {
				t.Errorf("%v: %v", loss, err)
			}
			if !slices.Equal(r.RareClasses(), []string{"c"}) || !strings.Contains(r.String(), `too rare to judge: ["c"]`) {
				t.Errorf("got %v, want c reported as too rare", r)
			}
		}
	}
}

func TestDuplicatesAreReported(t *testing.T) {
	r := must(biasvar.Sweep(t.Context(), must(wine().Subset([]int{0, 0, 0, 1, 2, 100})), tree.Depths(0, 1), biasvar.Options{Replicates: 4}))
	if !strings.Contains(r.String(), "2 duplicate rows") || r.Curve().VarianceSE[0] == 0 {
		t.Errorf("got %v with a variance of %v ± %v", r, r.Curve().Variance, r.Curve().VarianceSE)
	}
}

func TestWeights(t *testing.T) {
	d, o := wine(), biasvar.Options{Replicates: 20}
	weights := d.Weights()
	weights[0], weights[1] = 0, 5
	d = must(d.WithWeights(weights))
	r := must(biasvar.Sweep(t.Context(), d, tree.Depths(2, 2), o))
	dropped := must(biasvar.Sweep(t.Context(), must(d.Training()), tree.Depths(2, 2), o))
	fixture.Near(t, "weight 0 against dropped", 1e-12, termsAt(r.Curve(), 0), termsAt(dropped.Curve(), 0)...)

	o.TrainingWeights = weights
	trained := must(biasvar.Sweep(t.Context(), wine(), tree.Depths(2, 2), o))
	errs := r.Rows().Col("error").Float()
	fixture.Near(t, "weighted mean", 1e-12, r.Curve().Error, stat.Mean(errs, weights))
	fixture.Near(t, "weights in training alone", 1e-12, trained.Curve().Error, stat.Mean(errs, nil))
	fixture.Near(t, "the weightless row", 1e-12, must(r.CurveOf(0)).Error, errs[0])
}

func TestFramesKeepRowsAndNames(t *testing.T) {
	d := must(must(rml.FromFrame(data.Penguins(), "species")).Subset([]int{343, 3, 200, 201, 5, 300}))
	ladder := rml.LadderOf("noise", []float64{1, 2}, func(v float64) rml.Learner { return tree.Learner{MaxDepth: int(v)} })
	got := must(biasvar.Sweep(t.Context(), d, ladder, biasvar.Options{})).Rows().Records()
	for i, want := range []string{"row label noise_value error bias variance noise error_se", "343 Chinstrap 1.0", "343 Chinstrap 2.0", "3 Adelie 1.0"} {
		if line := strings.Join(got[i], " "); !strings.HasPrefix(line, want) {
			t.Errorf("line %d is %q, want %q", i, line, want)
		}
	}
}

func TestProgressAndCancelling(t *testing.T) {
	var reports []int
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ctx = rml.WithProgress(ctx, func(p rml.Progress) {
		if reports = append(reports, p.Done); p.Total > 4 && p.Done == 3 {
			cancel()
		}
	})
	if must(biasvar.Sweep(ctx, wine(), tree.Depths(1, 2), biasvar.Options{Replicates: 4})); !slices.Equal(reports, []int{0, 1, 2, 3, 4}) {
		t.Errorf("progress went %v", reports)
	}
	if _, err := biasvar.Sweep(ctx, wine(), tree.Depths(1, 2), biasvar.Options{Replicates: 1 << 30}); !errors.Is(err, context.Canceled) {
		t.Errorf("got error %v, want context.Canceled", err)
	}
}

func TestBadInput(t *testing.T) {
	d, trees := wine(), tree.Depths(1, 2)
	sweep := func(d *rml.Dataset, l rml.Ladder, o biasvar.Options) error {
		return fixture.Err(biasvar.Sweep(t.Context(), d, l, o))
	}
	simulate := func(g rml.Generator, at *rml.Dataset, o biasvar.Options) error {
		return fixture.Err(biasvar.Simulate(t.Context(), g, at, trees, o))
	}
	predicting := func(out float64) rml.Ladder {
		return single(learnerFunc(func(_ context.Context, d *rml.Dataset) (rml.Model, error) {
			return rml.NewModel(d.Schema(), func(dst, _ []float64) { dst[0] = out }), nil
		}))
	}
	panicking := single(learnerFunc(func(context.Context, *rml.Dataset) (rml.Model, error) { panic("oops") }))
	numbers, r := must(synth.Curve{}.Sample(1)), must(biasvar.Sweep(t.Context(), d, trees, biasvar.Options{Replicates: 4}))
	var none biasvar.Options
	fixture.Refusals{
		"TrainingWeights: rml: 1 weights": sweep(d, trees, biasvar.Options{TrainingWeights: []float64{1}}),
		"no rows":                         sweep(nil, trees, none),
		"nothing to train on":             sweep(must(d.Subset([]int{0})), trees, none),
		"ladder is nil":                   sweep(d, nil, none),
		"no steps":                        sweep(d, tree.Depths(3, 1), none),
		"k = 100 neighbours":              sweep(d, knn.Ks(100), none),
		"use at least 4":                  sweep(d, trees, biasvar.Options{Replicates: 3}),
		"Fraction is 50":                  sweep(d, trees, biasvar.Options{Fraction: 50}),
		"Workers is -1":                   sweep(d, trees, biasvar.Options{Workers: -1}),
		"unknown loss":                    sweep(d, trees, biasvar.Options{Loss: 9}),
		"log loss needs classes":          sweep(numbers, trees, biasvar.Options{Loss: biasvar.Log}),
		"over the limit":                  sweep(must(synth.Curve{Rows: 20000}.Sample(1)), tree.Depths(1, 1000), none),
		"predicted [NaN]":                 sweep(numbers, predicting(math.NaN()), none),
		"overflows":                       sweep(numbers, predicting(1e200), none),
		"to see where: oops":              sweep(d, panicking, none),
		"generator is nil":                simulate(nil, d, none),
		"no rows to score":                simulate(synth.Curve{}, nil, none),
		"applies to Sweep only":           simulate(synth.Curve{}, numbers, biasvar.Options{Fraction: 0.5}),
		`lacks the feature "x"`:           simulate(synth.Curve{}, d, none),
		"does not suit the rows":          simulate(synth.Moons{}, must(synth.Gaussians{Classes: 3}.Sample(1)), none),
		"no rows were chosen":             fixture.Err(r.CurveOf()),
		"no row 178":                      fixture.Err(r.CurveOf(178)),
		"no step 2":                       r.Rows(2).Err,
		"no step -1":                      fixture.Err(r.Central(-1)),
		`needs steps, and a finite`:       biasvar.Curve{}.Frame().Err,
	}.Check(t)
}

func TestStoredResult(t *testing.T) {
	x := mat.NewVecDense(6, []float64{1, 2.01, 3.03, 4.06, 5.1, 6.15}) // the gaps widen, so no neighbours tie
	d := must(rml.New(rml.Schema{Classes: []string{"a", "b"}}, x, []float64{0, 0, 0, 0, 1, 1}))
	want, old := must(biasvar.Sweep(t.Context(), d, knn.Ks(1, 3), biasvar.Options{Replicates: 8, Loss: biasvar.Log})), new(biasvar.Result)
	fixture.Stored(t, "testdata/result.v1", want, old)
	describe := func(r *biasvar.Result) string {
		return fmt.Sprint(r, r.Frame().Records(), r.Rows().Records(), must(r.Difficulty(biasvar.DifficultyOptions{})).Frame().Records(), must(r.Central(1)).Frame().Records())
	}
	if describe(old) != describe(want) {
		t.Errorf("the stored result is\n%s\nwant\n%s", describe(old), describe(want))
	}
}
