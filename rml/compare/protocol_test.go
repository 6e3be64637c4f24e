package compare_test

import (
	"bytes"
	"context"
	"log"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/compare"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/knn"
	"github.com/rml-notebooks/robustml/rml/shard"
	"github.com/rml-notebooks/robustml/rml/synth"
)

// drifting has two features and an error that each keep a share of their value from row to row.
// The class is the sign of their sum, so the features are equally useful.
func drifting(seed uint64, rows int, memory float64) *rml.Dataset {
	rng := rand.New(rand.NewPCG(seed, 1))
	x, y := mat.NewDense(rows, 2, nil), make([]float64, rows)
	state := []float64{rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64()}
	for i := range y {
		for j := range state {
			state[j] = memory*state[j] + math.Sqrt(1-memory*memory)*rng.NormFloat64()
		}
		x.SetRow(i, state[:2])
		if state[0]+state[1]+state[2] > 0 {
			y[i] = 1
		}
	}
	return must(rml.New(rml.Schema{Classes: []string{"down", "up"}}, x, y))
}

func inOrder(d *rml.Dataset) *rml.Dataset { return must(d.WithTimes(ints.Floats(d.IDs()))) }

// byFeature predicts from the sign of one feature, less its mean in the training rows.
type byFeature int

func (j byFeature) Fit(_ context.Context, d *rml.Dataset) (rml.Model, error) {
	mean := stat.Mean(d.Column(int(j)), nil)
	return rml.NewModel(d.Schema(), func(out, x []float64) {
		out[int(max(0, math.Copysign(1, x[j]-mean)))] = 1
	}), nil
}

var rivals = []compare.Method{compare.Fixed("first", byFeature(0)), compare.Fixed("second", byFeature(1))}

func covers(e compare.Estimate, truth float64) int {
	if e.Low <= truth && truth <= e.High {
		return 1
	}
	return 0
}

func TestIntervalsCoverTheTruthInOrderOfTime(t *testing.T) {
	const tables = 400
	for memory, least := range map[float64]float64{0: 0.93, 0.9: 0.93, 0.98: 0.88} {
		covered := 0
		for seed := range uint64(tables) {
			series := []compare.Table{{Name: "t", Data: inOrder(drifting(seed, 400, memory))}}
			r := must(compare.Run(t.Context(), series, rivals, compare.Options{}))
			covered += covers(must(r.Differences("accuracy", "first")).Estimates[0], 0)
		}
		t.Logf("with the autocorrelation %g, %d of %d intervals cover the truth", memory, covered, tables)
		if float64(covered) < least*tables {
			t.Errorf("want %g of them", least)
		}
	}
}

// The training table stays the same, and the truth is the score on very many test rows.
func TestIntervalsCoverTheTruthOnAFixedTest(t *testing.T) {
	const tests = 400
	train := drifting(tests, 200, 0)
	summaries := func(test *rml.Dataset) (mean, gap compare.Estimate) {
		tables := []compare.Table{{Name: "t", Data: train, Test: test}}
		r := must(compare.Run(t.Context(), tables, rivals, compare.Options{Splits: 4}))
		return must(r.Means("accuracy")).Estimates[0], must(r.Differences("accuracy", "first")).Estimates[0]
	}
	trueMean, trueGap := summaries(drifting(tests+1, 50_000, 0))
	var means, gaps, naive int
	for seed := range uint64(tests) {
		mean, gap := summaries(drifting(seed, 200, 0))
		means += covers(mean, trueMean.Mean)
		gaps += covers(gap, trueGap.Mean)
		const t3 = 3.182
		if math.Abs(gap.Mean-trueGap.Mean) <= t3*gap.SD/2 {
			naive++
		}
	}
	t.Logf("of %d intervals, %d cover the mean and %d the difference; from the seeds alone, %d", tests, means, gaps, naive)
	if min(means, gaps) < 0.92*tests || max(means, gaps) > 0.99*tests || naive > 0.7*tests {
		t.Error("want near 95%, and far fewer without the jackknife")
	}
}

func TestTuningAndTestingFollowTime(t *testing.T) {
	var seen [][]float64
	span := func(d *rml.Dataset) { seen = append(seen, []float64{slices.Min(d.Times()), slices.Max(d.Times())}) }
	spy := learnerFunc(func(d *rml.Dataset) (rml.Model, error) {
		span(d)
		return byFeature(0).Fit(t.Context(), d)
	})
	scored := compare.Metric{Name: "spy", OfModel: func(_ context.Context, _ rml.Model, d *rml.Dataset) (float64, error) {
		span(d)
		return 0, nil
	}}
	shuffled := must(inOrder(drifting(0, 160, 0)).Subset(rand.New(rand.NewPCG(0, 0)).Perm(160)))
	o := compare.Options{
		Splits: 2, Seed: 7, Workers: 1, Metrics: []compare.Metric{scored}, Noises: []compare.Noise{compare.Symmetric(0.2)},
	}
	must(compare.Run(t.Context(), []compare.Table{{Name: "t", Data: shuffled}}, []compare.Method{compare.Fixed("spy", spy)}, o))
	want := [][]float64{{0, 59}, {60, 79}, {80, 119}, {0, 89}, {90, 119}, {120, 159}}
	if diff := cmp.Diff(want, seen); diff != "" {
		t.Errorf("the times of training, validation and test rows: %s", diff)
	}
}

func TestAFixedTestIsMatchedByName(t *testing.T) {
	x := mat.NewDense(4, 2, []float64{0, 9, 0, 9, 0, -9, 0, -9})
	swapped := rml.Schema{Features: []rml.Feature{{Name: "x2"}, {Name: "x1"}}, Classes: []string{"up", "down", "flat"}}
	run := func(test *rml.Dataset, metrics ...compare.Metric) (*compare.Result, error) {
		tables := []compare.Table{{Name: "t", Data: drifting(0, 100, 0), Test: test}}
		o := compare.Options{Metrics: metrics, Noises: []compare.Noise{compare.Symmetric(0.4)}}
		return compare.Run(t.Context(), tables, rivals[:1], o)
	}
	r := must(run(must(rml.New(swapped, x, []float64{0, 1, 1, 1})), compare.Accuracy, compare.AUC))
	// Without its one row that is up, the test table has no AUC, and so the jackknife fails.
	if e := must(r.Means("accuracy")).Estimates[0]; e.Mean != 0.75 || e.SD != 0 {
		t.Errorf("got %+v", e)
	}
	if e := must(r.Means("AUC")).Estimates[0]; !math.IsNaN(e.Low) {
		t.Errorf("got %+v", e)
	}
	fixture.Refusals{
		`the class "flat"`:       fixture.Err(run(must(rml.New(swapped, x, []float64{0, 1, 1, 2})))),
		`lacks the feature "x2"`: fixture.Err(run(parity()[0].Data)),
		"are for regression":     fixture.Err(run(must(synth.Curve{}.Sample(0)))),
		"no labels":              fixture.Err(run(must(rml.New(swapped, x, nil)))),
		"no accuracy of up":      fixture.Err(run(nil, compare.Accuracy.Of("up"))),
		`no class "flat"`:        fixture.Err(run(nil, compare.F1.Of("flat"))),
	}.Check(t)
}

func TestIntervalsStayWithinTheMetricsRange(t *testing.T) {
	unlimited := compare.Metric{Name: "unlimited", Score: rml.Accuracy}
	o := compare.Options{Splits: 2, Metrics: []compare.Metric{compare.Accuracy, compare.SquaredError, unlimited}}
	r := must(compare.Run(t.Context(), []compare.Table{{Name: "t", Data: drifting(2, 24, 0)}}, rivals, o))
	for name, c := range map[string]struct {
		s         compare.Summary
		low, high float64
	}{
		"accuracy":    {must(r.Means("accuracy")), 0, 1},
		"overall":     {must(r.Means("accuracy")).Overall(), 0, 1},
		"differences": {must(r.Differences("accuracy", "first")), -1, 1},
		"Brier score": {must(r.Means("squared error")), 0, 2},
	} {
		fixture.Near(t, name, 0, []float64{c.s.Estimates[0].Low, c.s.Estimates[0].High}, c.low, c.high)
	}
	if e := must(r.Means("unlimited")).Estimates[0]; !(e.Low < 0 && e.High > 1) {
		t.Errorf("without a range, the interval is only %g to %g", e.Low, e.High)
	}
}

func TestEveryProtocolIsStoredAndSharded(t *testing.T) {
	tables := []compare.Table{
		{Name: "timed", Data: inOrder(drifting(0, 60, 0))},
		{Name: "fixed", Data: drifting(1, 60, 0), Test: drifting(2, 12, 0)},
	}
	o := compare.Options{Splits: 2, Store: t.TempDir(), Metrics: []compare.Metric{compare.F1.Of("up")}}
	whole := must(compare.Run(t.Context(), tables, rivals, o))
	dir := t.TempDir()
	for i := range 3 {
		saveShard(t, dir, tables, rivals, o, shard.Shard{Index: i, Count: 3})
	}
	old := new(compare.Result)
	fixture.Stored(t, filepath.Join("testdata", "result.v2"), whole, old)
	again := must(compare.Run(t.Context(), tables, rivals, o))
	want := must(whole.Means("F1 of up")).String()
	for _, r := range []*compare.Result{again, old, must(compare.Merge(t.Context(), must(shard.Open(dir))))} {
		if got := must(r.Means("F1 of up")).String(); got != want || r.Fitted() != 0 {
			t.Errorf("after %d fits, got\n%s\nwant\n%s", r.Fitted(), got, want)
		}
	}
	for _, m := range []compare.Metric{compare.F1.Of("down"), compare.Recall.Of("up"), compare.F1} {
		o.Metrics = []compare.Metric{m}
		for _, want := range []int{8, 0} {
			if fits := must(compare.Run(t.Context(), tables, rivals, o)).Fitted(); fits != want {
				t.Errorf("%s took %d fits, want %d", m.Name, fits, want)
			}
		}
	}
}

func TestLeaksAreWarnedOf(t *testing.T) {
	var logged bytes.Buffer
	defer log.SetOutput(log.Writer())
	log.SetOutput(&logged)
	plain := drifting(0, 300, 0)
	var visits []int
	for row := range 300 {
		visits = append(visits, row/3)
	}
	related := must(plain.Subset(visits))
	schema := plain.Schema()
	schema.Label = "rml_suggested"
	suggested := must(rml.New(schema, plain.Matrix(), plain.Labels()))
	for _, c := range []struct {
		data, test *rml.Dataset
		want       string
	}{
		{plain, nil, ""},
		{related, nil, "neighbouring rows are related"},
		{inOrder(related), nil, ""},
		{suggested, nil, "audit's suggestions"},
		{suggested, drifting(1, 50, 0), ""},
		{plain, related, "300 of the 300 test rows"},
	} {
		logged.Reset()
		tables := []compare.Table{{Name: "t", Data: c.data, Test: c.test}}
		must(compare.Run(t.Context(), tables, []compare.Method{compare.Fixed("knn", knn.Learner{})}, compare.Options{Splits: 1}))
		if got := logged.String(); !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("logged %q, want %q", got, c.want)
		}
	}
}

func TestATunerFoldsByStretchesOfTime(t *testing.T) {
	firstFeature := learnerFunc(func(d *rml.Dataset) (rml.Model, error) {
		if times := d.Times(); len(times) == 20 && slices.Max(times)-slices.Min(times) != 19 {
			t.Errorf("a fold trains on the times %v", times)
		}
		return byFeature(0).Fit(t.Context(), d)
	})
	tuner := compare.Tuner{Method: compare.Fixed("first", firstFeature), Metric: compare.F1.Of("up"), Folds: 2}
	must(tuner.Fit(t.Context(), inOrder(drifting(0, 40, 0))))
}
