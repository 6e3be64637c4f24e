package biasvar_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/biasvar"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/part"
	"github.com/rml-notebooks/robustml/rml/knn"
	"github.com/rml-notebooks/robustml/rml/linear"
	"github.com/rml-notebooks/robustml/rml/shard"
	"github.com/rml-notebooks/robustml/rml/synth"
	"github.com/rml-notebooks/robustml/rml/tree"
)

var meanLabel = learnerFunc(func(_ context.Context, d *rml.Dataset) (rml.Model, error) {
	mean := stat.Mean(d.Labels(), d.Weights())
	return rml.NewModel(d.Schema(), func(out, _ []float64) { out[0] = mean }), nil
})

// The mean of n labels of variance 1 has error 1 + 1/n, and training error 1 − 1/n.
func TestLearningCurveOfAMean(t *testing.T) {
	g := synth.Curve{F: func(float64) float64 { return 0 }, Noise: 1, Rows: 10}
	options := biasvar.Options{Replicates: 2000, TrainingError: true}
	c := must(biasvar.Simulate(t.Context(), g, must(g.Sample(0)), biasvar.Rows(meanLabel, 8, 2, 4), options)).Curve()
	for step, n := range []float64{2, 4, 8} {
		se := math.Sqrt(2*(n-1)/2000) / n // of a mean of χ² variables over n
		fixture.Near(t, "training error", 4*se, c.TrainingError[step:][:1], 1-1/n)
		fixture.Near(t, "error", 4*c.ErrorSE[step], c.Error[step:][:1], 1+1/n)
		if ratio := c.TrainingErrorSE[step] / se; ratio < 0.4 || ratio > 2 {
			t.Errorf("at %v rows the standard error is %v times the true one", n, ratio)
		}
	}
}

func TestTrainingErrorIsThatOfTheWeightedTrainingRows(t *testing.T) {
	d := must(synth.Friedman{Rows: 30}.Sample(0))
	var variances []float64
	spy := learnerFunc(func(ctx context.Context, train *rml.Dataset) (rml.Model, error) {
		variances = append(variances, stat.PopVariance(train.Labels(), train.Weights()))
		return meanLabel(ctx, train)
	})
	o := biasvar.Options{Replicates: 26, Workers: 1, TrainingError: true, TrainingWeights: ints.Floats(ints.UpTo(30))}
	r := must(biasvar.Sweep(t.Context(), d, single(spy), o))
	fixture.Near(t, "training error", 1e-12, r.Frame().Col("training_error").Float(), stat.Mean(variances, nil))
	derived := []biasvar.Curve{must(r.CurveOf(1)), must(r.Subset(1)).Curve(), must(r.Weighted(d.Weights())).Curve()}
	for _, c := range derived {
		if c.TrainingError != nil {
			t.Error("a derived curve has the training error of the whole sweep")
		}
	}
}

func TestTrainingErrorChangesNothingElse(t *testing.T) {
	for _, ladder := range []rml.Ladder{tree.Depths(1, 3), knn.Ks(5, 1), linear.Ridge{}.Penalties(10, 1)} {
		for _, loss := range losses {
			o := biasvar.Options{Replicates: 8, Loss: loss}
			want := must(biasvar.Sweep(t.Context(), wine(), ladder, o)).Curve()
			o.TrainingError = true
			got := must(biasvar.Sweep(t.Context(), wine(), ladder, o)).Curve()
			fixture.Near(t, "error", 1e-9, got.Error, want.Error...)
			fixture.Near(t, "bias", 1e-9, got.Bias, want.Bias...)
			if want.TrainingError != nil || got.TrainingError[1] > got.Error[1] {
				t.Errorf("%v: training error %v, and %v unasked", loss, got.TrainingError, want.TrainingError)
			}
		}
	}
}

func TestStepsOfRowsAreNestedAndFull(t *testing.T) {
	fixture.Property(t, func(t *rapid.T) {
		n := rapid.IntRange(12, 40).Draw(t, "rows")
		var groups []int
		for g := 0; len(groups) < n; g++ {
			groups = append(groups, slices.Repeat([]int{g}, rapid.IntRange(1, 4).Draw(t, "group"))...)
		}
		rand.New(rand.NewPCG(1, 1)).Shuffle(n, func(i, j int) { groups[i], groups[j] = groups[j], groups[i] })
		d := must(must(synth.Curve{Rows: n}.Sample(0)).WithGroups(groups[:n]))
		most := rapid.IntRange(3, n-4).Draw(t, "most")
		var seen [][]int
		spy := learnerFunc(func(ctx context.Context, train *rml.Dataset) (rml.Model, error) {
			seen = append(seen, train.IDs())
			return meanLabel(ctx, train)
		})
		must(biasvar.Sweep(t.Context(), d, biasvar.Rows(spy, 2, most), biasvar.Options{Replicates: 2 * n, Workers: 1}))
		for pair := range slices.Chunk(seen, 2) {
			if len(pair[1]) != most || !slices.Equal(pair[0], pair[1][:2]) {
				t.Fatalf("one replicate trained on %v", pair)
			}
		}
	})
}

func TestRowsIgnoresHowATableIsSorted(t *testing.T) {
	y := append(make([]float64, 50), slices.Repeat([]float64{1}, 50)...)
	d := must(rml.New(rml.Schema{}, mat.NewVecDense(100, nil), y))
	r := must(biasvar.Sweep(t.Context(), d, biasvar.Rows(meanLabel, 4), biasvar.Options{}))
	fixture.Near(t, "the mean prediction", 0.1, []float64{stat.Mean(must(r.Central(0)).Labels(), nil)}, 0.5)
}

func TestRowsRefusals(t *testing.T) {
	sweep := func(fraction float64, ladder rml.Ladder) error {
		return fixture.Err(biasvar.Sweep(t.Context(), wine(), ladder, biasvar.Options{Fraction: fraction}))
	}
	fixture.Refusals{
		"no steps":     sweep(0, biasvar.Rows(tree.Learner{})),
		"nil learner":  sweep(0.5, biasvar.Rows(nil, 5)),
		"at 0 rows":    sweep(0, biasvar.Rows(tree.Learner{}, 0, 5)),
		"below 178":    sweep(0, biasvar.Rows(tree.Learner{}, 500)),
		"has only 89;": sweep(0.5, biasvar.Rows(tree.Learner{}, 100)),
	}.Check(t)
}

func TestStoredLearningCurve(t *testing.T) {
	d := must(rml.New(rml.Schema{}, mat.NewVecDense(6, nil), []float64{1, 2, 4, 8, 16, 32}))
	ladder := biasvar.Rows(tree.Learner{}, 2, 4)
	o := biasvar.Options{Replicates: 12, TrainingError: true}
	want := must(biasvar.Sweep(t.Context(), d, ladder, o))
	old := new(biasvar.Result)
	fixture.Stored(t, "testdata/result.v2", want, old)
	var paths []string
	for i := range 2 {
		which := shard.Shard{Index: i, Count: 2}
		paths = append(paths, filepath.Join("testdata", "v2-"+which.FileName()))
		var fresh part.Part
		if err := fresh.UnmarshalBinary(must(biasvar.SweepShard(t.Context(), d, ladder, o, which))); err != nil {
			t.Fatal(err)
		}
		fixture.Stored(t, paths[i], &fresh, new(part.Part))
	}
	dir := t.TempDir()
	for i := range 5 { // more shards than rounds
		saveShard(t, dir, d, ladder, o, shard.Shard{Index: i, Count: 5})
	}
	merged := func(paths ...string) *biasvar.Result {
		return must(biasvar.Merge(t.Context(), must(shard.Open(paths...))))
	}
	training := func(c biasvar.Curve) []float64 { return slices.Concat(c.TrainingError, c.TrainingErrorSE) }
	for i, got := range []*biasvar.Result{old, merged(paths...), merged(dir)} {
		checkSame(t, got, want)
		fixture.Near(t, fmt.Sprint("result ", i), 1e-12, training(got.Curve()), training(want.Curve())...)
	}
}
