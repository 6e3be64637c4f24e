package train_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/go-gota/gota/dataframe"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/biasvar"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/linear"
	"github.com/rml-notebooks/robustml/rml/loss"
	"github.com/rml-notebooks/robustml/rml/synth"
	"github.com/rml-notebooks/robustml/rml/train"
	"github.com/rml-notebooks/robustml/rml/tree"
	"github.com/rml-notebooks/robustml/rml/weight"
)

var (
	two     = fixture.Must(synth.Gaussians{Rows: 80, Features: 3}.Sample(1))
	three   = fixture.Must(synth.Gaussians{Rows: 90, Classes: 3}.Sample(1))
	numbers = fixture.Must(synth.Friedman{Rows: 60, Noise: 1}.Sample(1))
)

func fit(t *testing.T, l rml.Learner, d *rml.Dataset) rml.Model {
	return fixture.Must(l.Fit(t.Context(), d))
}

func fitted(t *testing.T, l rml.Learner, d *rml.Dataset) []float64 {
	return fixture.Must(fit(t, l, d).Predict(t.Context(), d)).Values.RawMatrix().Data
}

func settled(l train.Learner) train.Learner {
	l.Batch, l.Epochs, l.Rate, l.Anneal = train.FullBatch, 600, 0.1, true
	return l
}

func TestReachesTheMinimaOfExactSolvers(t *testing.T) {
	l := settled(train.Learner{Penalty: 2})
	fixture.Near(t, "two classes", 1e-4, fitted(t, l, two), fitted(t, linear.Logistic{Penalty: 2}, two)...)
	fixture.Near(t, "three classes", 1e-4, fitted(t, l, three), fitted(t, linear.Logistic{Penalty: 2}, three)...)
	fixture.Near(t, "regression", 1e-4, fitted(t, l, numbers), fitted(t, linear.Ridge{Penalty: 2}, numbers)...)
}

// Four positives and one negative at x = 1. The minima were found to 50 digits.
func TestOneWeight(t *testing.T) {
	d := fixture.Must(rml.New(rml.Schema{Classes: []string{"no", "yes"}}, mat.NewVecDense(5, []float64{1, 1, 1, 1, 1}), []float64{1, 1, 1, 1, 0}))
	for want, l := range map[float64]train.Learner{
		1.3862943611: {},
		0.5177215198: {Loss: loss.Focal{Gamma: 2}},
		0.4620981204: {Weighting: weight.Focal{Gamma: 2}},
		0.9879881160: {Adversary: train.Adversary{Radius: 0.25}},
		1.7743246277: {Loss: loss.Bootstrap{Lambda: 0.2}},
	} {
		l.Unscaled, l.NoIntercept = true, true
		fixture.Near(t, "intercept and w", 1e-6, fit(t, settled(l), d).(*train.Model).Frame().Col("weight").Float(), 0, want)
	}
}

func TestMiniBatchesHonourWeights(t *testing.T) {
	weights := two.Labels()
	floats.Scale(4, weights)
	floats.AddConst(1, weights)
	d := fixture.Must(two.WithWeights(weights))
	l := train.Learner{Penalty: 5, Batch: 16, Epochs: 400, Anneal: true}
	fixture.Near(t, "probabilities", 0.01, fitted(t, l, d), fitted(t, linear.Logistic{Penalty: 5}, d)...)
}

func TestNeutralSettingsArePlainTraining(t *testing.T) {
	for k, l := range []train.Learner{
		{Loss: loss.Focal{}}, {Loss: loss.Bootstrap{}}, {Loss: loss.Bootstrap{Hard: true}}, {Loss: loss.Generalised{}}, {Loss: loss.Smoothed{}},
		{Loss: loss.OfProbability{Loss: func(p float64) float64 { return -math.Log(p) }}},
		{Weighting: weight.Focal{}}, {Weighting: weight.Unified{}}, {Weighting: weight.Unified{Form: weight.Eq56}},
		{Weighting: weight.SelfPaced{Quantile: weight.Constant(1)}}, {Weighting: weight.SelfPaced{Threshold: weight.Constant(1e9)}},
		{Adversary: train.Adversary{Norm: train.L2, Steps: 3}},
		{Adversary: train.Adversary{Radius: 1, Skip: train.SkipEasy, Threshold: 1e9}},
		{Adversary: train.Adversary{Radius: 1, Skip: train.SkipHard, Threshold: 1e-300}},
	} {
		for _, hidden := range [][]int{nil, {5}} {
			l.Hidden, l.Epochs = hidden, 8
			fixture.Near(t, fmt.Sprint("case ", k), 1e-7, fitted(t, l, three), fitted(t, train.Learner{Hidden: hidden, Epochs: 8}, three)...)
		}
	}
	robust := train.Learner{Loss: loss.Focal{Gamma: 2}, Weighting: weight.SelfPaced{}, Adversary: train.Adversary{Radius: 1}, Warmup: 4}
	warm := fixture.Must(fixture.Must(robust.AtEpochs(4, 9).Fit(t.Context(), two)).Predict(t.Context(), two))
	fixture.Near(t, "warm-up", 0, warm[0].Values.RawMatrix().Data, fitted(t, train.Learner{Epochs: 4}, two)...)
	fixture.Near(t, "refit", 1e-12, fitted(t, train.Refit{Learner: linear.Ridge{}, Weighting: weight.Focal{}}, numbers), fitted(t, linear.Ridge{}, numbers)...)
}

// The worst point is found by trying points all round the edge of the ball.
func TestAdversaryAgainstBruteForce(t *testing.T) {
	moons := fixture.Must(synth.Moons{Rows: 60}.Sample(1))
	for _, norm := range []train.Norm{train.LInf, train.L2} {
		for tolerance, hidden := range map[float64][]int{1e-4: nil, 0.02: {8}} {
			m := fit(t, train.Learner{Hidden: hidden, Unscaled: true}, moons)
			worst := slices.Repeat([]float64{1}, moons.Len())
			for degrees := range 360 {
				dx, dy := math.Sincos(float64(degrees) * math.Pi / 180)
				shift, x := []float64{dx, dy}, moons.Matrix()
				floats.Scale(0.1/floats.Norm(shift, map[train.Norm]float64{train.LInf: math.Inf(1), train.L2: 2}[norm]), shift)
				x.Apply(func(_, j int, v float64) float64 { return v + shift[j] }, x)
				moved := fixture.Must(rml.New(moons.Schema(), x, moons.Labels()))
				for i, p := range fixture.Must(rml.Likelihoods(fixture.Must(m.Predict(t.Context(), moved)), moved)) {
					worst[i] = min(worst[i], p)
				}
			}
			p := fixture.Must(train.Adversary{Radius: 0.1, Norm: norm, Steps: 10}.Predict(t.Context(), m, moons))
			fixture.Near(t, fmt.Sprint("norm ", norm, hidden), tolerance, fixture.Must(rml.Likelihoods(p, moons)), worst...)
		}
	}
}

func TestEarlyStoppingGivesTheBestEpoch(t *testing.T) {
	l := train.Learner{Hidden: []int{30}, Epochs: 500, Patience: 5, Validation: 0.25}
	h := fixture.Must(l.Record(t.Context(), numbers))
	m := h.Model
	if m.Stop() != train.Stalled || m.Epochs() != floats.MinIdx(h.HeldOut)+1 || len(h.HeldOut) != m.Epochs()+5 || len(h.IDs) != 45 {
		t.Fatalf("got %v at epoch %d, with held-out losses %v", m.Stop(), m.Epochs(), h.HeldOut)
	}
	short := fit(t, train.Learner{Hidden: l.Hidden, Epochs: m.Epochs()}, fixture.Must(numbers.Subset(h.IDs)))
	fixture.Near(t, "parameters", 0, m.Frame().Col("weight").Float(), short.(*train.Model).Frame().Col("weight").Float()...)
}

func TestHistory(t *testing.T) {
	h := fixture.Must(train.Learner{Epochs: 2, Weighting: weight.SelfPaced{}}.Record(t.Context(), two))
	m := h.Model
	ps, summary := fixture.Must(rml.Likelihoods(fixture.Must(m.Predict(t.Context(), two)), two)), h.DataMap()
	for i, p := range ps {
		q := math.Exp(-h.Losses[0][i])
		got := []float64{h.Losses[1][i], summary.Elem(i, 1).Float(), summary.Elem(i, 2).Float(), summary.Elem(i, 3).Float()}
		fixture.Near(t, "loss and data map", 1e-12, got, -math.Log(p), (p+q)/2, math.Abs(p-q)/2, math.Log(p*q/(1-p)/(1-q))/2)
		if admitted := h.Losses[0][i] <= slices.Sorted(slices.Values(h.Losses[0]))[39]; h.Weights[1][i] != map[bool]float64{true: 2}[admitted] {
			t.Errorf("row %d has weight %g", i, h.Weights[1][i])
		}
	}
	if rows := h.Frame().Nrow(); rows != 160 {
		t.Errorf("the frame has %d lines", rows)
	}
}

func TestStateStaysInItsFit(t *testing.T) {
	l := train.Learner{Weighting: weight.Stateful(func(rows int) weight.Func {
		calls := make([]int, rows)
		return func(r weight.Row) float64 {
			if calls[r.Index]++; calls[r.Index] != r.Epoch || len(r.Past) != r.Epoch || r.Past[r.Epoch-1] != r.Loss {
				t.Errorf("call %d saw %+v", calls[r.Index], r)
			}
			return 1 / (r.Loss + float64(calls[r.Index]))
		}
	})}
	sweep := func(workers int) []float64 {
		return fixture.Must(biasvar.Sweep(t.Context(), two, l.AtEpochs(2, 5), biasvar.Options{Replicates: 20, Workers: workers})).Curve().Error
	}
	fixture.Near(t, "errors", 0, sweep(4), sweep(1)...)
}

func TestRefitWithFoldsShedsWrongLabels(t *testing.T) {
	clean := fixture.Must(synth.Gaussians{Rows: 400, Radius: 3}.Sample(1))
	noisy, _, _ := synth.Corrupt(clean, synth.Symmetric{Rate: 0.15}, 1)
	r := train.Refit{Learner: tree.Learner{}, Weighting: weight.SelfPaced{Threshold: weight.Constant(1)}, Folds: 4}
	score := func(l rml.Learner) float64 {
		return fixture.Must(rml.Score(t.Context(), fit(t, l, noisy), clean, rml.Accuracy))
	}
	if plain, got := score(r.Learner), score(r); got < plain+0.05 {
		t.Errorf("accuracy went from %.3f to %.3f", plain, got)
	}
}

func TestRunsThatCannotGoOn(t *testing.T) {
	for k, c := range []struct {
		train.Learner
		data *rml.Dataset
		want error
	}{
		{train.Learner{Hidden: []int{8}, Rate: 1e4}, numbers, train.ErrDiverged},
		{train.Learner{Rate: 1e300, Epochs: 1, Batch: train.FullBatch}, two, train.ErrDiverged},
		{train.Learner{Loss: loss.OfProbability{Loss: func(p float64) float64 { return math.Sqrt(0.6 - p) }}}, two, train.ErrDiverged},
		{train.Learner{Weighting: weight.SelfPaced{Threshold: weight.Constant(1e-6)}}, two, weight.ErrVanished},
		{train.Learner{Weighting: weight.Focal{Gamma: 1e6}}, two, weight.ErrVanished},
	} {
		if m, err := c.Fit(t.Context(), c.data); m != nil || !errors.Is(err, c.want) {
			t.Errorf("case %d: got error %v, want %v", k, err, c.want)
		}
	}
	fading := weight.Func(func(r weight.Row) float64 { return max(0, float64(3-r.Epoch)) })
	if m := fit(t, train.Learner{Weighting: fading}, two).(*train.Model); m.Stop() != train.NoWeight || m.Epochs() != 3 {
		t.Errorf("after %d epochs, %v", m.Epochs(), m.Stop())
	}
}

func TestBadOptions(t *testing.T) {
	try := func(l rml.Learner) error { return fixture.Err(l.Fit(t.Context(), two)) }
	words := fixture.Must(rml.FromFrame(dataframe.LoadRecords([][]string{{"x", "y"}, {"a", "b"}, {"c", "d"}}), "y"))
	fixture.Refusals{
		"widths [0]":        try(train.Learner{Hidden: []int{0}}),
		"narrower":          try(train.Learner{Hidden: []int{1e6, 1e6}}),
		"fewer or narrower": try(train.Learner{Hidden: []int{1 << 20}}),
		"Epochs is -1":      try(train.Learner{Epochs: -1}),
		"Batch is -1":       try(train.Learner{Batch: -1}),
		"Rate is NaN":       try(train.Learner{Rate: math.NaN()}),
		"Penalty is -1":     try(train.Learner{Penalty: -1}),
		"Warmup is 50":      try(train.Learner{Warmup: 50}),
		"second epoch":      try(train.Learner{Epochs: 1, Weighting: weight.Focal{}}),
		"fewer epochs":      try(train.Learner{Epochs: 1e7, Weighting: weight.Focal{}}),
		"between 0 and 1":   try(train.Learner{Validation: 2}),
		"has classes":       try(train.Learner{Loss: loss.Huber{}}),
		"Radius is -1":      try(train.Learner{Adversary: train.Adversary{Radius: -1}}),
		"set Skip":          try(train.Learner{Adversary: train.Adversary{Threshold: 1}}),
		"set Folds":         try(train.Refit{Learner: tree.Learner{}, Weighting: weight.Focal{Gamma: 1}}),
		"row overflows":     try(train.Learner{Weighting: weight.Focal{Gamma: -1000, Cap: 0.1}}),
		"is empty; fit":     fixture.Err(new(train.Model).Predict(t.Context(), two)),
		"model is empty":    fixture.Err(new(train.Model).MarshalBinary()),
		"fit one first":     fixture.Err(train.Adversary{Radius: 1}.Accuracy(t.Context(), new(train.Model), two)),
		"make 1 folds":      try(train.Refit{Folds: 1}),
		"is a category":     fixture.Err(train.Learner{Adversary: train.Adversary{Radius: 1}}.Fit(t.Context(), words)),
		"step at 0 epochs":  fixture.Err(train.Learner{}.AtEpochs(0, 1).Fit(t.Context(), two)),
		"is a *tree.Model;": fixture.Err(train.Adversary{}.Accuracy(t.Context(), fit(t, tree.Learner{}, two), two)),
	}.Check(t)
}
