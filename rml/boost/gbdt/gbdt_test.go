package gbdt_test

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/data"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/boost/gbdt"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/loss"
	"github.com/rml-notebooks/robustml/rml/synth"
	"github.com/rml-notebooks/robustml/rml/weight"
)

// line returns a table of one feature.
func line(s rml.Schema, x, y []float64) *rml.Dataset {
	return fixture.Must(rml.New(s, mat.NewDense(len(x), 1, x), y))
}

func fit(t *testing.T, l gbdt.Learner, d *rml.Dataset) *gbdt.Model {
	return fixture.Must(l.Fit(t.Context(), d)).(*gbdt.Model)
}

// last returns the predicted numbers, or the probabilities of the last class.
func last(t *testing.T, m rml.Model, d *rml.Dataset) []float64 {
	return mat.Col(nil, m.Schema().Outputs()-1, fixture.Must(m.Predict(t.Context(), d)).Values)
}

var twoClasses = rml.Schema{Classes: []string{"a", "b"}}

func TestAgreesWithLightGBM(t *testing.T) {
	type peer struct {
		Table string
		Last  []float64
	}
	for _, p := range fixture.JSON[[]peer](t, "testdata/lightgbm.json") {
		source := fixture.Must(data.Find(p.Table))
		d := fixture.Must(rml.FromFrame(source.Frame().Subset(ints.UpTo(len(p.Last))), source.Label))
		weights := make([]float64, d.Len())
		for i := range weights {
			weights[i] = 2 + math.Sin(float64(i))
		}
		m := fit(t, gbdt.Learner{Rounds: 5, Leaves: 4, MinLeaf: 1e-3, Penalty: 5}, fixture.Must(d.WithWeights(weights)))
		fixture.Near(t, p.Table, 1e-5, last(t, m, d), p.Last...)
	}
}

// The label is 1 inside a box, and 0 outside.
func TestFindsABox(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	x := mat.NewDense(2000, 4, nil)
	y := make([]float64, 2000)
	for i := range y {
		x.SetRow(i, []float64{rng.Float64(), float64(rng.IntN(5)), rng.Float64(), 7})
		if x.At(i, 0) > 0.3 && x.At(i, 0) < 0.8 && x.At(i, 1) >= 2 {
			y[i] = 1
		}
	}
	for _, classes := range [][]string{nil, {"out", "in"}} {
		split := fixture.Must(rml.Holdout(fixture.Must(rml.New(rml.Schema{Classes: classes}, x, y)), 0.25, 0))
		m := fixture.Must(gbdt.Learner{Rounds: 50}.Fit(t.Context(), split.Train))
		if loss := fixture.Must(rml.Score(t.Context(), m, split.Test, rml.SquaredError)); loss > 0.02 {
			t.Errorf("classes %q: a squared error of %.3f, where guessing gives 0.21 or more", classes, loss)
		}
	}
}

// From the mean, one stump gives each side a quarter of Σ residual/(Σ hessian + 10).
func TestTakesANewtonStep(t *testing.T) {
	x, y := []float64{1, 2, 3, 4, 5, 6}, []float64{0, 0, 1, 1, 1, 1}
	probe := line(rml.Schema{}, []float64{2.49, 2.51}, nil)
	l := gbdt.Learner{Rounds: 1, Leaves: 2, Rate: 0.25, Penalty: 10}
	const mean, residuals = 2.0 / 3, 4.0 / 3
	fixture.Near(t, "numbers", 1e-7, last(t, fit(t, l, line(rml.Schema{}, x, y)), probe),
		mean-0.25*residuals/(2+10), mean+0.25*residuals/(4+10))
	const hessian = mean * (1 - mean)
	after := func(step float64) float64 { return 1 / (1 + math.Exp(-math.Ln2-step)) }
	fixture.Near(t, "classes", 1e-7, last(t, fit(t, l, line(twoClasses, x, y)), probe),
		after(-0.25*residuals/(2*hessian+10)), after(0.25*residuals/(4*hessian+10)))
}

var stump = gbdt.Learner{Rounds: 1, Leaves: 2, Rate: 1, Penalty: 1e-9, MinLeaf: 1}

func TestMissingValuesGoWhereTheyFit(t *testing.T) {
	nan := math.NaN()
	x := []float64{1, 2, 3, 4, 5, nan, nan}
	for _, y := range [][]float64{{0, 0, 1, 1, 1, 0, 0}, {0, 0, 0, 1, 1, 1, 1}, {0, 0, 0, 0, 0, 1, 1}} {
		d := line(rml.Schema{}, x, y)
		fixture.Near(t, "predictions", 1e-6, last(t, fit(t, stump, d), d), y...)
	}
	for _, y := range [][]float64{{0, 0, 1, 1, 1}, {1, 1, 1, 0, 0}} {
		m := fit(t, stump, line(rml.Schema{}, x[:5], y))
		fixture.Near(t, "with none in training", 1e-6, last(t, m, line(rml.Schema{}, x[5:6], nil)), 1)
	}
}

func category(levels int) rml.Schema {
	f := rml.Feature{Name: "c"}
	for level := range levels {
		f.Levels = append(f.Levels, fmt.Sprint("level ", level))
	}
	return rml.Schema{Features: []rml.Feature{f}}
}

// One stump is set against every way to divide six levels and the missing values.
func TestFindsTheBestSetOfLevels(t *testing.T) {
	const levels, copies = 7, 10
	rng := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		var x, y, means []float64
		for _, level := range []float64{0, 1, 2, 3, 4, 5, math.NaN()} {
			means = append(means, rng.NormFloat64())
			x = append(x, slices.Repeat([]float64{level}, copies)...)
			y = append(y, slices.Repeat(means[len(means)-1:], copies)...)
		}
		least := math.Inf(1)
		for set := 1; set < 1<<levels-1; set++ {
			var sums, counts [2]float64
			for level, mean := range means {
				sums[set>>level&1] += mean
				counts[set>>level&1]++
			}
			least = min(least, (floats.Dot(means, means)-sums[0]*sums[0]/counts[0]-sums[1]*sums[1]/counts[1])/levels)
		}
		d := line(category(levels-1), x, y)
		got := fixture.Must(rml.Score(t.Context(), fit(t, stump, d), d, rml.SquaredError))
		fixture.Near(t, "squared error", 1e-6, []float64{got}, least)
	}
}

// The 255 commonest of 400 levels alternate in label, and the others share that of the missing values.
func TestManyLevels(t *testing.T) {
	var x, y []float64
	for level := range 400 {
		x = append(x, float64(level))
		y = append(y, 0)
		if level >= 400-255 {
			x = append(x, float64(level))
			y = append(y[:len(y)-1], float64(level%2), float64(level%2))
		}
	}
	d := line(category(400), x, y)
	var back gbdt.Model
	if err := back.UnmarshalBinary(fixture.Must(fit(t, stump, d).MarshalBinary())); err != nil {
		t.Fatal(err)
	}
	fixture.Near(t, "predictions", 1e-4, last(t, &back, d), y...)
}

func TestLimitsOnATree(t *testing.T) {
	x := ints.Floats(ints.UpTo(64))
	d := line(rml.Schema{}, x, x)
	for leaves, l := range map[float64]gbdt.Learner{5: {Leaves: 5}, 8: {MaxDepth: 3}, 4: {MinLeaf: 16}, 3: {Bins: 3}} {
		l.Rounds = 1
		if got := fit(t, l, d).Complexity(); got != leaves {
			t.Errorf("%+v: got %g leaves, want %g", l, got, leaves)
		}
	}
}

func TestHugeWeightsAreCopiesToo(t *testing.T) {
	d := fixture.Must(synth.Moons{Rows: 200, Spread: 0.3}.Sample(1))
	want := last(t, fit(t, gbdt.Learner{Rounds: 3, Leaves: 3, MinLeaf: 10, Penalty: 1}, d), d)
	heavy := fixture.Must(d.WithWeights(slices.Repeat([]float64{1e20}, d.Len())))
	got := last(t, fit(t, gbdt.Learner{Rounds: 3, Leaves: 3, MinLeaf: 1e21, Penalty: 1e20}, heavy), d)
	fixture.Near(t, "predictions", 1e-3, got, want...)
}

func TestWorkersChangeNothing(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	d := fixture.Must(synth.Gaussians{Classes: 3, Features: 10, Rows: 15_000}.Sample(1))
	model := func(workers int, seed uint64) []byte {
		l := gbdt.Learner{Rounds: 2, RowFraction: 0.8, FeatureFraction: 0.9, Workers: workers, Seed: seed}
		return fixture.Must(fit(t, l, d).MarshalBinary())
	}
	if alone := model(1, 1); !bytes.Equal(alone, model(3, 1)) || bytes.Equal(alone, model(1, 2)) {
		t.Error("the model should change with the seed, and not with the workers")
	}
}

// Rows that a round does not see must still take its steps, or the run would not settle on the means.
func TestSampledRunSettles(t *testing.T) {
	x := slices.Repeat([]float64{1, 2, 3, 4}, 50)
	d := line(rml.Schema{}, x, x)
	fixture.Near(t, "predictions", 1e-6, last(t, fit(t, gbdt.Learner{Rate: 0.5, RowFraction: 0.5}, d), d), x...)
}

func TestStopsAtTheBestRound(t *testing.T) {
	d := fixture.Must(synth.Moons{Rows: 400, Spread: 0.5}.Sample(1))
	var progress rml.Progress
	ctx := rml.WithProgress(t.Context(), func(p rml.Progress) { progress = p })
	m := fixture.Must(gbdt.Learner{Rounds: 1000, Validation: 0.25, Patience: 7, Seed: 3}.Fit(ctx, d)).(*gbdt.Model)
	losses := m.Frame().Col("held_out").Float()
	if m.Stop() != gbdt.Stalled || m.Rounds() != floats.MinIdx(losses)+1 || len(losses) != m.Rounds()+7 {
		t.Errorf("it kept %d rounds (%s), with the losses %.3f", m.Rounds(), m.Stop(), losses)
	}
	held := fixture.Must(rml.Score(t.Context(), m, fixture.Must(rml.Holdout(d, 0.25, 3)).Test, rml.LogLoss))
	fixture.Near(t, "the held-out loss", 1e-9, []float64{held}, floats.Min(losses))
	if progress.Done != 1000 || progress.Total != 1000 {
		t.Errorf("the last report was %+v", progress)
	}
}

func TestStopsWhenNoWeightIsLeft(t *testing.T) {
	fading := weight.Func(func(r weight.Row) float64 { return max(0, 3-float64(r.Epoch)) })
	m := fit(t, gbdt.Learner{Weighting: fading}, fixture.Must(synth.Moons{Rows: 50}.Sample(1)))
	if m.Stop() != gbdt.NoWeight || m.Rounds() != 3 {
		t.Errorf("it kept %d rounds (%s)", m.Rounds(), m.Stop())
	}
}

func TestStopsPartWay(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	ctx = rml.WithProgress(ctx, func(rml.Progress) { cancel() })
	d := fixture.Must(synth.Moons{Rows: 50}.Sample(1))
	fixture.Refusals{"round 2: context canceled": fixture.Err(gbdt.Learner{}.Fit(ctx, d))}.Check(t)
}

func TestRefusals(t *testing.T) {
	d := fixture.Must(synth.Moons{Rows: 50}.Sample(1))
	nan := func(float64) float64 { return math.NaN() }
	refusals := fixture.Refusals{"Leaves must be from 2": fixture.Err(gbdt.Learner{}.AtLeaves(0, 2).Fit(t.Context(), d))}
	for words, l := range map[string]gbdt.Learner{
		"-1 rounds": {Rounds: -1}, "Rounds is": {Rounds: 1e7}, "Warmup is": {Warmup: 100}, "Rate is": {Rate: math.NaN()},
		"Leaves must": {Leaves: 1}, "MaxDepth is": {MaxDepth: -1}, "MinLeaf is": {MinLeaf: -1}, "Bins is": {Bins: 256},
		"Penalty is": {Penalty: -1}, "RowFraction is": {RowFraction: 2}, "FeatureFraction is": {FeatureFraction: -1},
		"Patience is": {Patience: -1}, "Workers is": {Workers: -1}, "holding out": {Validation: 1},
		"only one":                   {Rounds: 1, Weighting: weight.Focal{}},
		"Focal.Gamma":                {Weighting: weight.Focal{Gamma: -1}},
		"needs a label that is a":    {Loss: loss.Huber{}},
		"is not finite":              {Loss: loss.OfProbability{Loss: nan}},
		"give one for each of the 2": {Loss: loss.Soft{0.5, 0.25, 0.25}},
	} {
		refusals[words] = fixture.Err(l.Fit(t.Context(), d))
	}
	fixture.CapMemory(t, 1<<30)
	refusals["fewer rows"] = fixture.Err(gbdt.Learner{Rounds: 1e6}.Fit(t.Context(), d))
	refusals.Check(t)
}
