package blend_test

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"runtime"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/data"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/blend"
	"github.com/rml-notebooks/robustml/rml/internal/basemodel"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/learnertest"
	"github.com/rml-notebooks/robustml/rml/internal/random"
	"github.com/rml-notebooks/robustml/rml/synth"
)

func predict(train, test *rml.Dataset) *rml.Predictions {
	ctx := context.Background()
	return fixture.Must(fixture.Must(blend.Learner{}.Fit(ctx, train)).Predict(ctx, test))
}

func corrupt(d *rml.Dataset, n synth.Noise) *rml.Dataset {
	noisy, _, err := synth.Corrupt(d, n, 1)
	return fixture.Must(noisy, err)
}

func TestConformance(t *testing.T) {
	const weights = "it refuses weights"
	learnertest.Suite{Learner: blend.Learner{}, Robust: true, Tolerance: 1e-6, Except: map[string]string{
		"weight 2 is two rows": weights, "extreme values": weights, "notices small weights": weights,
		"one row":               "rows must judge each other",
		"weight 0 is no row":    "a level has a coordinate even if no row with a weight has that level",
		"ignores the row order": "it takes too many fits, and each base model is checked by itself",
	}}.Run(t)
}

func TestRefusals(t *testing.T) {
	d := fixture.Must(synth.Moons{Rows: 6}.Sample(1))
	d = fixture.Must(d.WithLabels([]float64{0, 1, 0, 1, 0, 1}))
	numbers := fixture.Must(synth.Friedman{Rows: 6}.Sample(1))
	fit := func(d *rml.Dataset, err error) error {
		return fixture.Err(blend.Learner{}.Fit(t.Context(), fixture.Must(d, err)))
	}
	fixture.Refusals{
		"leave the weights out": fit(d.WithWeights([]float64{1, 1, 1, 1, 1, 2})),
		"nothing to learn":      fit(numbers.WithLabels(make([]float64, 6))),
		"give at least 5":       fit(d.WithGroups([]int{0, 0, 1, 1, 2, 3})),
	}.Check(t)
	if err := fit(d.WithWeights([]float64{1, 1, 1, 1, 1, 0})); err != nil {
		t.Errorf("with five rows: %v", err)
	}
}

// The classes lie at ±2 on the first feature, so the log odds of the second are 4x or −4x. A model of
// the given labels would be out by 0.15 on average, or more.
func TestProbabilitiesAreThoseOfTheTrueClass(t *testing.T) {
	clouds := synth.Gaussians{Radius: 2, Features: 4, Rows: 800}
	train, test := fixture.Must(clouds.Sample(1)), fixture.Must(clouds.Sample(2))
	classes := train.Schema().Classes
	side := math.Copysign(1, stat.Covariance(test.Column(0), test.Labels(), nil))
	for name, n := range map[string]synth.Noise{
		"clean": synth.Symmetric{}, "symmetric": synth.Symmetric{Rate: 0.2},
		"one way": synth.ClassConditional{{From: classes[0], To: classes[1], Rate: 0.35}},
	} {
		p := predict(corrupt(train, n), test)
		gap := 0.0
		for i, x := range test.Column(0) {
			gap += math.Abs(p.Values.At(i, 1)-1/(1+math.Exp(-4*side*x))) / float64(test.Len())
		}
		if gap > 0.06 {
			t.Errorf("%s: the probabilities are out by %.3f on average", name, gap)
		}
	}
}

func TestUselessFeaturesScoreNoBetterThanChance(t *testing.T) {
	var scores []float64
	for seed := range uint64(6) {
		d := fixture.Must(synth.Gaussians{Radius: 1e-9, Features: 10, Rows: 80}.Sample(seed))
		scores = append(scores, fixture.Must(rml.Accuracy(fixture.Must(blend.Learner{}.CrossFit(t.Context(), d)).OutOfFold, d)))
	}
	if mean := stat.Mean(scores, nil); mean > 0.56 {
		t.Errorf("the out-of-fold accuracies are %.2f", scores)
	}
}

// Both kinds of label have a mean that is far above their median.
func TestNumbersArePredictedByTheirMean(t *testing.T) {
	const rows = 600
	for name, label := range map[string]func(x, z float64) float64{
		"log-normal": func(x, z float64) float64 { return math.Exp(2*x + 0.8*z) },
		"often zero": func(x, z float64) float64 { return max(0, 10*(x+z/3-0.8)) },
	} {
		rng, x, y := random.New(1, "labels", 0), mat.NewDense(rows, 1, nil), make([]float64, rows)
		for i := range y {
			x.Set(i, 0, rng.Float64())
			y[i] = label(x.At(i, 0), rng.NormFloat64())
		}
		d := fixture.Must(rml.New(rml.Schema{}, x, y))
		if ratio := floats.Sum(predict(d, d).Labels()) / floats.Sum(y); math.Abs(ratio-1) > 0.1 {
			t.Errorf("%s: the predictions sum to %.2f of the labels", name, ratio)
		}
	}
}

// A long table has other base models, and kernels in many cells.
func TestALongTableSurvivesStorage(t *testing.T) {
	moons := synth.Moons{Spread: 0.15, Rows: basemodel.Large + 1}
	test := fixture.Must(moons.Sample(2))
	m := fixture.Must(blend.Learner{}.Fit(t.Context(), corrupt(fixture.Must(moons.Sample(1)), synth.Symmetric{Rate: 0.2})))
	back := new(blend.Model)
	if err := back.UnmarshalBinary(fixture.Must(m.(*blend.Model).MarshalBinary())); err != nil {
		t.Fatal(err)
	}
	p := fixture.Must(back.Predict(t.Context(), test))
	if !mat.Equal(p.Values, fixture.Must(m.Predict(t.Context(), test)).Values) {
		t.Error("the decoded model predicts otherwise")
	}
	if accuracy := fixture.Must(rml.Accuracy(p, test)); accuracy < 0.97 {
		t.Errorf("the accuracy is %.3f", accuracy)
	}
}

func TestOnlyTheSeedMatters(t *testing.T) {
	d := fixture.Must(synth.Moons{}.Sample(1))
	fit := func(cores int, seed uint64) []byte {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		return fixture.Must(fixture.Must(blend.Learner{Seed: seed}.Fit(t.Context(), d)).(*blend.Model).MarshalBinary())
	}
	if want := fit(1, 0); !bytes.Equal(fit(3, 0), want) || bytes.Equal(fit(1, 1), want) {
		t.Error("the cores made a difference, or the seed none")
	}
}

// The stored models need not be what a fit gives, only predict as they did when they were stored.
func TestStoredModels(t *testing.T) {
	for path, c := range map[string]struct {
		generator rml.Generator
		want      float64
	}{
		"testdata/classes.v1": {synth.Moons{Rows: 20}, 0.0122394355916024},
		"testdata/number.v1":  {synth.Friedman{Rows: 20}, 15.3104117636568},
	} {
		t.Run(path, func(t *testing.T) {
			old := new(blend.Model)
			fresh := fixture.Must(blend.Learner{}.Fit(t.Context(), fixture.Must(c.generator.Sample(1))))
			fixture.Stored(t, path, fresh.(*blend.Model), old)
			p := fixture.Must(old.Predict(t.Context(), fixture.Must(c.generator.Sample(2))))
			fixture.Near(t, "predictions", 1e-6, p.Values.RawRowView(0)[:1], c.want)
			fixture.Near(t, "shares", 1e-9, []float64{floats.Sum(old.Frame().Col("share").Float())}, 1)
		})
	}
}

func Example() {
	wine, _ := rml.FromFrame(data.Wine(), "label")
	split, _ := rml.Holdout(wine, 0.3, 0)
	split.Train, _, _ = synth.Corrupt(split.Train, synth.Symmetric{Rate: 0.3}, 0)

	accuracy, _ := split.Score(context.Background(), blend.Learner{}, rml.Accuracy)
	fmt.Println("over 85% right:", accuracy > 0.85)
	// Output:
	// over 85% right: true
}

func TestTheEstimateFindsNothingInPureNoise(t *testing.T) {
	const tables = 12
	var total float64
	for seed := range uint64(tables) {
		d := fixture.Must(synth.Friedman{Rows: 20}.Sample(seed))
		unrelated := fixture.Must(synth.Friedman{Rows: 20}.Sample(tables + seed))
		d = fixture.Must(d.WithLabels(unrelated.Labels()))
		total += fixture.Must(rml.R2(fixture.Must(blend.Learner{}.CrossFit(t.Context(), d)).OutOfFold, d))
	}
	if total >= 0 {
		t.Errorf("the mean R² is %.3f, which no honest prediction of noise reaches", total/tables)
	}
}
