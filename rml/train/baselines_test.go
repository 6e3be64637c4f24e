package train_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/learnertest"
	"github.com/rml-notebooks/robustml/rml/loss"
	"github.com/rml-notebooks/robustml/rml/synth"
	"github.com/rml-notebooks/robustml/rml/train"
	"github.com/rml-notebooks/robustml/rml/weight"
)

// predicted returns what a fit to d predicts for the test rows, row after row.
func predicted(t *testing.T, l rml.Learner, d, test *rml.Dataset) []float64 {
	return fixture.Must(fixture.Must(l.Fit(t.Context(), d)).Predict(t.Context(), test)).Values.RawMatrix().Data
}

func under(l train.Learner, o loss.Objective) train.Learner {
	l.Loss = o
	return l
}

func identity(classes int) (t loss.Transition) {
	for k := range classes {
		t = append(t, make([]float64, classes))
		t[k][k] = 1
	}
	return t
}

// noisy returns a generator whose labels pass through a transition matrix.
func noisy(g rml.Generator, t loss.Transition) synth.Noisy {
	return synth.Noisy{Clean: g, Noise: synth.Transition(func(to, _ []float64, class int) { copy(to, t[class]) })}
}

// A byRow learner ignores its training rows, and predicts what is listed under a row's first feature.
type byRow [][]float64

func (b byRow) Fit(_ context.Context, d *rml.Dataset) (rml.Model, error) {
	return rml.NewModel(d.Schema(), func(out, x []float64) { copy(out, b[int(x[0])]) }), nil
}

// numbered returns rows with these labels, whose one feature counts from 0.
func numbered(classes []string, labels ...float64) *rml.Dataset {
	x := floats.Span(make([]float64, len(labels)), 0, float64(len(labels)-1))
	return fixture.Must(rml.New(rml.Schema{Classes: classes}, mat.NewDense(len(x), 1, x), labels))
}

// A scale keeps the weights that it is fitted to.
type scale struct{ weights []float64 }

func (s *scale) Fit(ctx context.Context, d *rml.Dataset) (rml.Model, error) {
	s.weights = d.Weights()
	return byRow{}.Fit(ctx, d)
}

func TestNeutralBaselinesArePlainTraining(t *testing.T) {
	for _, classes := range []int{2, 3} {
		d := fixture.Must(synth.Gaussians{Rows: 150, Classes: classes}.Sample(1))
		var memorised byRow
		for _, label := range d.Labels() {
			memorised = append(memorised, identity(classes)[int(label)])
		}
		d = fixture.Must(rml.New(rml.Schema{Classes: d.Schema().Classes}, withRowNumbers(d), d.Labels()))
		for _, plain := range []train.Learner{
			{}, {Batch: train.FullBatch, Warmup: 2, Validation: 0.2}, {Batch: 100, Adversary: train.Adversary{Radius: 0.1}},
			{Batch: train.FullBatch, Weighting: weight.SelfPaced{}},
		} {
			plain.Hidden = []int{5}
			plain.Epochs = 6
			want := predicted(t, plain, d, d)
			for name, l := range map[string]rml.Learner{
				"symmetric":   under(plain, loss.SymmetricCrossEntropy{}),
				"early":       under(plain, loss.EarlyLearning{}),
				"forward":     under(plain, loss.Forward{Transition: identity(classes)}),
				"backward":    under(plain, loss.Backward{Transition: identity(classes)}),
				"soft":        under(plain, loss.ByRow(func(r loss.Row) loss.Objective { return loss.Soft(memorised[r.ID]) })),
				"estimated":   train.Corrected{Learner: plain, Estimator: memorised},
				"co-teaching": train.CoTeaching{Learner: plain},
				"confident":   train.Confident{Learner: plain, Damping: 1, Folds: 2},
				"no suspect":  train.Confident{Learner: plain, Estimator: memorised},
				"by class":    train.ClassWeights{Learner: plain, Damping: 1},
			} {
				fixture.Near(t, fmt.Sprintf("%s, %d classes, %+v", name, classes, plain), 1e-8, predicted(t, l, d, d), want...)
			}
		}
	}
}

func withRowNumbers(d *rml.Dataset) *mat.Dense {
	var x mat.Dense
	x.Augment(numbered(d.Schema().Classes, d.Labels()...).Matrix(), d.Matrix())
	return &x
}

func TestBaselinesConform(t *testing.T) {
	l := train.Learner{Hidden: []int{6}, Batch: train.FullBatch, Rate: 0.05, Epochs: 30}
	for name, suite := range map[string]learnertest.Suite{
		"early":       {Learner: under(l, loss.EarlyLearning{Lambda: 1}), ClassesOnly: true},
		"co-teaching": {Learner: train.CoTeaching{Learner: l, Forget: 0.1}},
		"corrected":   {Learner: train.Corrected{Learner: l}, ClassesOnly: true},
		"confident": {Learner: train.Confident{Learner: l, Folds: 3}, ClassesOnly: true, Seeded: true, Except: map[string]string{
			"weight 2 is two rows": "the folds are drawn by row, whatever its weight",
			"one row":              "it cannot be cross-validated",
		}},
		"by class": {Learner: train.ClassWeights{Learner: l}, ClassesOnly: true},
	} {
		suite.Tolerance = 1e-6
		t.Run(name, suite.Run)
	}
}

// The clean posterior of Gaussian classes is a linear model's, so only the noise stands in the way.
func TestCorrectionsRecoverTheCleanPosterior(t *testing.T) {
	transition := loss.Transition{{0.6, 0.4, 0}, {0.1, 0.8, 0.1}, {0.25, 0.05, 0.7}}
	world := synth.Gaussians{Rows: 6000, Classes: 3, Radius: 2}
	d := fixture.Must(noisy(world, transition).Sample(1))
	truth := fixture.Must(world.Truth(d)).Mean.RawMatrix().Data
	miss := func(l rml.Learner) float64 {
		return floats.Distance(predicted(t, l, d, d), truth, 1) / float64(len(truth))
	}
	linear := train.Learner{Epochs: 15, Batch: 100, Rate: 0.1, Anneal: true}
	estimated := train.Corrected{Learner: linear, Quantile: 0.75}
	estimated.Estimator = train.Learner{Hidden: []int{8}, Epochs: 10, Batch: 100, Rate: 0.05, Anneal: true}
	fixture.Near(t, "the estimated matrix", 0.06,
		slices.Concat(fixture.Must(estimated.Transition(t.Context(), d))...), slices.Concat(transition...)...)
	if got := miss(linear); got < 0.15 {
		t.Errorf("plain training misses the posterior by only %.3f", got)
	}
	fixture.Near(t, "the mean miss", 0.025, []float64{
		miss(under(linear, loss.Forward{Transition: transition})),
		miss(under(linear, loss.Backward{Transition: transition})),
		miss(estimated),
	}, 0, 0, 0)
}

func TestAnchorsAreAtTheQuantile(t *testing.T) {
	d := numbered([]string{"a", "b", "none"}, 0, 0, 0, 0, 1, 1)
	p := byRow{{0.9, 0.1, 0}, {0.6, 0.4, 0}, {0.8, 0.2, 0}, {0.7, 0.3, 0}, {0.25, 0.75, 0}, {0.45, 0.55, 0}}
	for quantile, want := range map[float64][]float64{
		1:   {0.9, 0.1, 0, 0.25, 0.75, 0, 0, 0, 1},
		0.5: {0.7, 0.3, 0, 0.45, 0.55, 0, 0, 0, 1},
	} {
		got := fixture.Must(train.Corrected{Estimator: p, Quantile: quantile}.Transition(t.Context(), d))
		fixture.Near(t, fmt.Sprint("quantile ", quantile), 1e-12, slices.Concat(got...), want...)
	}
}

// The thresholds are 0.62 and 0.6, so C = {{3, 1}, {1, 2}}, and the fourth row of each class is
// not counted. With the sizes 5 and 4, Q ∝ {{15/4, 5/4}, {4/3, 8/3}}.
func TestConfidentLearningByHand(t *testing.T) {
	var p byRow
	for _, a := range []float64{0.9, 0.8, 0.7, 0.5, 0.2, 0.1, 0.3, 0.75, 0.45} {
		p = append(p, []float64{a, 1 - a})
	}
	var s scale
	d := numbered([]string{"a", "b"}, 0, 0, 0, 0, 0, 1, 1, 1, 1)
	fixture.Must(train.Confident{Learner: &s, Estimator: p}.Fit(t.Context(), d))
	a, b := (15./4+4./3)/(15./4), (5./4+8./3)/(8./3)
	fixture.Near(t, "weights", 1e-12, s.weights, a, a, a, a, 0, b, b, 0, b)
}

func TestConfidentLearningPrunesTheWrongLabels(t *testing.T) {
	clean := fixture.Must(synth.Gaussians{Rows: 600, Classes: 3, Radius: 3}.Sample(1))
	d, flipped, _ := synth.Corrupt(clean, synth.PairFlip{Rate: 0.25}, 1)
	var s scale
	fixture.Must(train.Confident{Learner: &s, Estimator: train.Learner{Epochs: 10, Rate: 0.05}}.Fit(t.Context(), d))
	var wrong, pruned, both float64
	for i, w := range s.weights {
		if flipped[i] {
			wrong++
		}
		if w == 0 {
			pruned++
		}
		if flipped[i] && w == 0 {
			both++
		}
	}
	if both/pruned < 0.75 || both/wrong < 0.75 { // chance would give a quarter of each
		t.Errorf("it pruned %g rows, with %g of the %g wrong ones", pruned, both, wrong)
	}
}

func TestClassWeightsBalanceTheClasses(t *testing.T) {
	d := numbered([]string{"a", "b", "none"}, 0, 0, 0, 0, 1)
	var s scale
	fixture.Must(train.ClassWeights{Learner: &s}.Fit(t.Context(), d))
	fixture.Near(t, "rows/(classes·size)", 1e-12, s.weights, 5./8, 5./8, 5./8, 5./8, 5./2)
	fixture.Must(train.ClassWeights{Learner: &s, Damping: 0.5}.Fit(t.Context(), d))
	fixture.Near(t, "the inverse square root", 1e-12, s.weights, 5./6, 5./6, 5./6, 5./6, 10./6)

	// Between two like clouds, the odds are those of the classes' weights.
	even := fixture.Must(synth.Gaussians{Rows: 2000, Radius: 1}.Sample(1))
	weights := even.Labels()
	floats.Scale(8, weights)
	floats.AddConst(1, weights)
	skewed := fixture.Must(even.WithWeights(weights))
	midway := fixture.Must(rml.New(even.Schema(), mat.NewDense(1, 2, nil), nil))
	l := train.Learner{Batch: train.FullBatch, Epochs: 100, Rate: 0.2, Anneal: true}
	fixture.Near(t, "plain", 0.03, predicted(t, l, skewed, midway), 0.1, 0.9)
	fixture.Near(t, "balanced", 0.04, predicted(t, train.ClassWeights{Learner: l}, skewed, midway), 0.5, 0.5)
}

// A network with room to memorise learns the wrong labels, unless a method stops it.
func TestBaselinesResistMemorisation(t *testing.T) {
	plain := train.Learner{Hidden: []int{32}, Epochs: 40}
	for seed := range uint64(3) {
		clean := fixture.Must(synth.Gaussians{Rows: 200, Features: 20, Classes: 3, Radius: 4}.Sample(seed))
		d, flipped, _ := synth.Corrupt(clean, synth.Symmetric{Rate: 0.25}, seed)
		var rows []int
		for i := range flipped {
			if flipped[i] {
				rows = append(rows, i)
			}
		}
		memorised := func(l rml.Learner) float64 {
			return fixture.Must(rml.Split{Train: d, Test: fixture.Must(d.Subset(rows))}.Score(t.Context(), l, rml.Accuracy))
		}
		most := memorised(plain)
		if most < 0.8 {
			t.Errorf("seed %d: plain training learns only %.2f of the wrong labels", seed, most)
		}
		for name, l := range map[string]rml.Learner{
			"symmetric":   under(plain, loss.SymmetricCrossEntropy{Alpha: 0.01, Beta: 1}),
			"absolute":    under(plain, loss.MeanAbsolute{}),
			"early":       under(plain, loss.EarlyLearning{Lambda: 3}),
			"co-teaching": train.CoTeaching{Learner: plain, Forget: 0.25},
		} {
			if got := memorised(l); got > most*2/3 {
				t.Errorf("seed %d: %s learns %.2f of the wrong labels", seed, name, got)
			}
		}
	}
}

// Under a penalty, the unhinged loss gives w = Σ y*·x/Penalty, which noise only shrinks.
func TestUnhingedIsTheMeanClassifier(t *testing.T) {
	d := fixture.Must(synth.Gaussians{Rows: 50}.Sample(1))
	want := make([]float64, 3)
	for i, y := range d.Labels() {
		floats.AddScaled(want[1:], (2*y-1)/100, d.Row(i))
	}
	l := train.Learner{
		Loss: loss.Unhinged{}, Penalty: 100, NoIntercept: true, Unscaled: true,
		Batch: train.FullBatch, Epochs: 400, Rate: 0.05, Anneal: true,
	}
	got := fixture.Must(l.Fit(t.Context(), d)).(*train.Model).Frame().Col("weight").Float()
	fixture.Near(t, "weights", 1e-6, got, want...)
}

func TestRowwiseLossesSeeTheRun(t *testing.T) {
	all := fixture.Must(synth.Gaussians{Rows: 300, Classes: 3}.Sample(1))
	d := fixture.Must(rml.Holdout(all, 0.5, 1)).Train
	var seen [][][]float64 // by network and row, the epochs
	spy := loss.Stateful(func(rows, _ int) loss.ByRow {
		epochs := make([][]float64, rows)
		seen = append(seen, epochs)
		return func(r loss.Row) loss.Objective {
			epochs[r.Index] = append(epochs[r.Index], float64(r.Epoch), r.Progress)
			if !slices.Equal(r.Features, all.Row(r.ID)) || r.Label != all.Label(r.ID) || r.Peer.ID != r.ID ||
				slices.Equal(r.P, r.Peer.P) || math.Abs(r.Loss+math.Log(r.P[int(r.Label)])) > 1e-12 {
				t.Errorf("a loss saw %+v", r)
			}
			return loss.CrossEntropy{}
		}
	})
	fixture.Must(train.Learner{Hidden: []int{8}, Peer: true, Loss: spy, Warmup: 2, Epochs: 5, Batch: 80}.Fit(t.Context(), d))
	if len(seen) != 2 {
		t.Fatalf("the loss was started %d times", len(seen))
	}
	for _, epochs := range slices.Concat(seen...) {
		fixture.Near(t, "epochs and progress", 0, epochs, 2, 0, 3, 0.5, 4, 1)
	}
}

func TestARowWithoutALossIsLeftOut(t *testing.T) {
	d := fixture.Must(synth.Gaussians{Rows: 40}.Sample(1))
	odd := loss.ByRow(func(r loss.Row) loss.Objective { return []loss.Objective{nil, loss.CrossEntropy{}}[r.ID%2] })
	l := train.Learner{Batch: train.FullBatch, Unscaled: true, Penalty: 5}
	doubled := fixture.Must(d.WithWeights(slices.Repeat([]float64{0, 2}, 20)))
	fixture.Near(t, "predictions", 1e-9, predicted(t, under(l, odd), d, d), predicted(t, l, doubled, d)...)
	none := loss.ByRow(func(loss.Row) loss.Objective { return nil })
	fixture.Near(t, "with no rows", 0, predicted(t, train.Learner{Loss: none}, d, d), slices.Repeat([]float64{0.5}, 80)...)
}

// The third class is nobody's hard label.
func TestSoftLabelsAreLearned(t *testing.T) {
	d := numbered([]string{"a", "b", "c"}, 0, 1)
	labels := []loss.Soft{{0.6, 0.1, 0.3}, {0.2, 0.7, 0.1}}
	l := train.Learner{Epochs: 300, Rate: 0.1, Loss: loss.ByRow(func(r loss.Row) loss.Objective { return labels[r.ID] })}
	fixture.Near(t, "predictions", 1e-4, predicted(t, l, d, d), slices.Concat(labels...)...)
}

func TestWarmStart(t *testing.T) {
	for _, g := range []rml.Generator{synth.Moons{}, synth.Friedman{}} {
		first, second := fixture.Must(g.Sample(1)), fixture.Must(g.Sample(2))
		from := fixture.Must(train.Learner{Hidden: []int{8}, Epochs: 5}.Fit(t.Context(), first))
		before := fixture.Must(from.Predict(t.Context(), first)).Values.RawMatrix().Data
		fixture.Near(t, "with no step to speak of", 1e-8, predicted(t, train.Learner{From: from, Rate: 1e-14}, second, first), before...)
		if slices.Equal(predicted(t, train.Learner{From: from}, second, first), before) {
			t.Error("a warm start learned nothing")
		}
		fixture.Near(t, "the first model", 0, fixture.Must(from.Predict(t.Context(), first)).Values.RawMatrix().Data, before...)
	}
}

func TestBaselinesRefuseBadOptions(t *testing.T) {
	abc := []string{"a", "b", "c"}
	d := numbered(abc, 0, 1, 2, 0, 1, 2)
	refusal := func(l rml.Learner) error { return fixture.Err(l.Fit(t.Context(), d)) }
	model := func(d *rml.Dataset) rml.Model { return fixture.Must(train.Learner{}.Fit(t.Context(), d)) }
	fixture.Refusals{
		"Forget is 1":          refusal(train.CoTeaching{Forget: 1}),
		"Quantile is 97":       refusal(train.Corrected{Quantile: 97}),
		"leave that out":       refusal(train.Corrected{Learner: train.Learner{Loss: loss.Focal{}}}),
		"Damping is 2":         refusal(train.ClassWeights{Damping: 2}),
		"cannot make 7 folds":  refusal(train.Confident{Folds: 7}),
		"each of the 3":        refusal(train.Learner{Loss: loss.Forward{Transition: identity(2)}}),
		"cannot see it":        refusal(train.Learner{Peer: true}),
		"set Hidden":           refusal(train.Learner{Peer: true, Loss: loss.EarlyLearning{}}),
		"Learner fitted":       refusal(train.Learner{From: rml.NewModel(d.Schema(), nil)}),
		"leave Hidden out":     refusal(train.Learner{From: model(d), Hidden: []int{4}}),
		"fit both alike":       refusal(train.Learner{From: model(d), NoIntercept: true}),
		"has the classes":      refusal(train.Learner{From: model(numbered(abc[:2], 0, 1))}),
		`no row of the class`:  refusal(train.Learner{From: model(numbered(abc, 0, 1))}),
		"would never differ; ": refusal(train.Learner{From: model(d), Peer: true}),
	}.Check(t)
}
