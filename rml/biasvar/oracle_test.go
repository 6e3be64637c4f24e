package biasvar_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/biasvar"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/knn"
	"github.com/rml-notebooks/robustml/rml/linear"
	"github.com/rml-notebooks/robustml/rml/synth"
)

func must[T any](v T, err error) T { return fixture.Must(v, err) }

type smoother struct {
	Degree, K      int
	Lambda         float64
	Weights        []float64 `json:"training_weights"`
	Freedom        float64   `json:"effective_dof"`
	MeanPrediction []float64 `json:"mean_prediction"`
	Bias2          []float64
	Variance       []float64
	MeanBias       float64 `json:"mean_bias2"`
	MeanVariance   float64 `json:"mean_variance"`
	Error          float64 `json:"error_on_fresh_labels"`
}

type oracles struct {
	Design struct {
		X, F                   []float64
		Polynomial, Ridge, KNN []smoother
		WeightedRidge          []smoother `json:"weighted_ridge"`
	} `json:"fixed_design_oracles"`
	ZeroOne struct {
		Cases []struct {
			Labels                        []float64 `json:"label_distribution"`
			Votes                         []float64 `json:"prediction_distribution"`
			Noise, Bias, Variance, C1, C2 float64
			Loss                          float64 `json:"expected_loss"`
		}
	} `json:"domingos_zero_one"`
	Log struct {
		Cases []struct {
			Labels                []float64   `json:"label_distribution"`
			Predictions           [][]float64 `json:"equally_likely_predictions"`
			Centroid              []float64
			Noise, Bias, Variance float64
			Loss                  float64 `json:"expected_log_loss"`
		}
	} `json:"kl_log_loss"`
	Shrinkage struct {
		Cases map[string]struct {
			Samples          [][2]float64 `json:"samples_a_v"`
			Weights          []float64
			Argmin, Crossing float64
			MinError         float64 `json:"min_error"`
		}
		Shifts []struct {
			Delta            string
			Argmin, Crossing float64
		} `json:"additive_terms_on_a1_v1"`
	} `json:"shrinkage_oracle"`
	Weights struct {
		Cases []struct {
			AppliedTo        string `json:"weights_1_3_applied_to"`
			Argmin, Crossing float64
		}
	} `json:"training_vs_evaluation_weights"`
}

func readOracles(t *testing.T) oracles { return fixture.JSON[oracles](t, "testdata/oracles.json") }

// signs adds noise of ±1 to five labels. Any 32 consecutive seeds give all 32
// patterns, so a sweep of them computes expectations exactly.
type signs struct {
	x    mat.Matrix
	f, w []float64
}

func (g signs) Sample(seed uint64) (*rml.Dataset, error) {
	y := slices.Clone(g.f)
	for i := range y {
		y[i] += 2*float64(seed>>i&1) - 1
	}
	return must(rml.New(rml.Schema{}, g.x, y)).WithWeights(g.w)
}

func (g signs) Truth(*rml.Dataset) (rml.Truth, error) {
	return rml.Truth{Mean: mat.NewDense(5, 1, g.f), Variance: []float64{1, 1, 1, 1, 1}}, nil
}

func TestExactSmoothers(t *testing.T) {
	o := readOracles(t).Design
	plain, powers := mat.NewVecDense(5, o.X), mat.NewDense(5, 3, nil)
	powers.Apply(func(i, j int, _ float64) float64 { return math.Pow(o.X[i], float64(j)) }, powers)
	// Of two rows that are equally near, the oracle takes the earlier. Here that one is nearer.
	untied := mat.NewDense(5, 1, nil)
	untied.Apply(func(i, _ int, _ float64) float64 { return o.X[i] + 0.001*float64(i*i) }, untied)
	raw := linear.Ridge{Unscaled: true, NoIntercept: true} // so the column of ones is penalised
	for name, c := range map[string]struct {
		x      mat.Matrix
		ladder rml.Ladder
		cases  []smoother
	}{
		"polynomial":     {plain, linear.Ridge{}.Degrees(0, 4), o.Polynomial},
		"ridge":          {powers, raw.Penalties(1, 10), o.Ridge},
		"weighted ridge": {powers, raw.Penalties(1), o.WeightedRidge},
		"neighbours":     {untied, knn.Ks(1, 2, 3, 4, 5), o.KNN},
	} {
		at := must(rml.New(rml.Schema{}, c.x, nil))
		r := must(biasvar.Simulate(t.Context(), signs{c.x, o.F, c.cases[0].Weights}, at, c.ladder, biasvar.Options{Replicates: 32}))
		curve := r.Curve()
		for _, want := range c.cases {
			value := want.Lambda + float64(want.K)
			if name == "polynomial" {
				value = float64(want.Degree)
			}
			what, step := fmt.Sprint(name, " ", value), slices.Index(curve.Axis.Values, value)
			fixture.Near(t, what+": bias", 1e-12, r.Rows(step).Col("bias").Float(), want.Bias2...)
			fixture.Near(t, what+": variance", 1e-12, r.Rows(step).Col("variance").Float(), want.Variance...)
			fixture.Near(t, what+": mean prediction", 1e-12, must(r.Central(step)).Labels(), want.MeanPrediction...)
			fixture.Near(t, what+": curve", 1e-12, append(termsAt(curve, step), curve.Complexity[step]), want.Error, want.MeanBias, want.MeanVariance, 1, want.Freedom)
		}
	}
}

func termsAt(c biasvar.Curve, step int) []float64 {
	return []float64{c.Error[step], c.Bias[step], c.Variance[step], c.Noise[step]}
}

// script is a generator and a learner in one: at its one row the label has the
// given distribution, and consecutive replicates make the given predictions.
type script struct {
	labels      []float64
	predictions [][]float64
}

func (s script) Sample(seed uint64) (*rml.Dataset, error) {
	turn := float64(seed % uint64(len(s.predictions)))
	return rml.New(rml.Schema{Classes: []string{"a", "b", "c", "d"}[:len(s.labels)]}, mat.NewDense(1, 1, []float64{turn}), []float64{0})
}

func (s script) Truth(*rml.Dataset) (rml.Truth, error) {
	return rml.Truth{Mean: mat.NewDense(1, len(s.labels), s.labels)}, nil
}

func (s script) Fit(_ context.Context, d *rml.Dataset) (rml.Model, error) {
	return rml.NewModel(d.Schema(), func(out, _ []float64) { copy(out, s.predictions[int(d.Row(0)[0])]) }), nil
}

func (s script) sweep(loss biasvar.Loss) *biasvar.Result {
	return must(biasvar.Simulate(context.Background(), s, must(s.Sample(0)), single(s), biasvar.Options{Loss: loss, Replicates: 2 * len(s.predictions)}))
}

func single(l rml.Learner) rml.Ladder {
	return rml.LadderOf("step", []float64{0}, func(float64) rml.Learner { return l })
}

func TestExactLogLoss(t *testing.T) {
	for _, c := range readOracles(t).Log.Cases {
		r := script{c.Labels, c.Predictions}.sweep(biasvar.Log)
		fixture.Near(t, "terms", 1e-12, termsAt(r.Curve(), 0), c.Loss, c.Bias, c.Variance, c.Noise)
		fixture.Near(t, "centroid", 1e-12, must(r.Central(0)).Values.RawRowView(0), c.Centroid...)
	}
}

func TestExactZeroOneLoss(t *testing.T) {
	for _, c := range readOracles(t).ZeroOne.Cases {
		s := script{labels: c.Labels}
		for k, share := range c.Votes {
			vote := make([]float64, len(c.Votes))
			vote[k] = 1
			s.predictions = append(s.predictions, slices.Repeat([][]float64{vote}, int(math.Round(20*share)))...)
		}
		fixture.Near(t, "terms", 1e-12, termsAt(s.sweep(biasvar.ZeroOne).Curve(), 0), c.Loss, c.Bias, c.C2*c.Variance, c.C1*c.Noise)
	}
	helped := script{[]float64{0, 1}, [][]float64{{1, 0}, {1, 0}, {0, 1}}}.sweep(biasvar.ZeroOne)
	fixture.Near(t, "variance helps a biased row", 1e-12, termsAt(helped.Curve(), 0), 2.0/3, 1, -1.0/3, 0)
}

// shrinkage returns a set of samples (a, v). Each is predicted by c·z, and has bias
// a(1 − c)² and variance vc².
func shrinkage(steps int, samples ...[2]float64) *biasvar.Result {
	var rows []biasvar.Curve
	for _, s := range samples {
		row := biasvar.Curve{Axis: rml.Axis{Name: "c", Values: floats.Span(make([]float64, steps), 0, 1)}}
		for _, c := range row.Axis.Values {
			bias, variance := s[0]*(1-c)*(1-c), s[1]*c*c
			row.Bias, row.Variance, row.Error = append(row.Bias, bias), append(row.Variance, variance), append(row.Error, bias+variance)
		}
		rows = append(rows, row)
	}
	return must(biasvar.FromCurves(rows...))
}

const fine = 1001 // steps

func checkBalance(t *testing.T, what string, r *biasvar.Result, minimum, crossing float64) {
	t.Helper()
	b := r.Curve().Balance()
	fixture.Near(t, what+": minimum", 0.5/(fine-1), []float64{b.Minimum.Value}, minimum)
	fixture.Near(t, what+": crossing", 1e-6, []float64{b.Crossing.Value}, crossing)
}

func TestExactBalancePoints(t *testing.T) {
	o := readOracles(t).Shrinkage
	for name, c := range o.Cases {
		r := must(shrinkage(fine, c.Samples...).Weighted(c.Weights))
		checkBalance(t, name, r, c.Argmin, c.Crossing)
		fixture.Near(t, name+": least error", 1e-5, []float64{floats.Min(r.Curve().Error)}, c.MinError)
	}
	for _, c := range o.Shifts {
		shifted := must(shrinkage(fine, [2]float64{1, 1}).Shifted(func(_, step int, _ float64) float64 {
			x := float64(step) / (fine - 1)
			return map[string]float64{"1/2": 0.5, "c/5": x / 5, "-c/5": -x / 5}[c.Delta]
		}))
		checkBalance(t, c.Delta, shifted, c.Argmin, c.Crossing)
	}
}

// pair draws two labels with means 1 and 2 and noise of ±√2, and as a learner predicts
// a multiple of their weighted mean.
type pair float64

func (pair) Sample(seed uint64) (*rml.Dataset, error) {
	noise := func(bit int) float64 { return math.Sqrt2 * (2*float64(seed>>bit&1) - 1) }
	return rml.New(rml.Schema{}, mat.NewDense(2, 1, nil), []float64{1 + noise(0), 2 + noise(1)})
}

func (pair) Truth(*rml.Dataset) (rml.Truth, error) {
	return rml.Truth{Mean: mat.NewDense(2, 1, []float64{1, 2})}, nil
}

func (c pair) Fit(_ context.Context, d *rml.Dataset) (rml.Model, error) {
	return rml.NewModel(d.Schema(), func(out, _ []float64) { out[0] = float64(c) * stat.Mean(d.Labels(), d.Weights()) }), nil
}

func TestScoringAndTrainingWeightsPullOppositeWays(t *testing.T) {
	ladder := rml.LadderOf("c", floats.Span(make([]float64, fine), 0, 1), func(c float64) rml.Learner { return pair(c) })
	for _, c := range readOracles(t).Weights.Cases {
		weights := map[string][]float64{"evaluation": {1, 1}}
		weights[c.AppliedTo] = []float64{1, 3}
		r := must(biasvar.Simulate(t.Context(), pair(0), must(pair(0).Sample(0)), ladder, biasvar.Options{Replicates: 4, TrainingWeights: weights["training"]}))
		checkBalance(t, c.AppliedTo, must(r.Weighted(weights["evaluation"])), c.Argmin, c.Crossing)
	}
}

// On a fixed design, k neighbours have variance σ²/k, and the mean of a constant
// window of F as their mean.
func TestRandomReplicatesApproachTheClosedForm(t *testing.T) {
	const n, sigma, replicates = 180, 0.5, 400
	g := synth.Curve{Rows: n, Noise: sigma}
	at := must(g.Sample(0))
	f := must(g.Truth(at)).Mean.RawMatrix().Data
	c := must(biasvar.Simulate(t.Context(), g, at, knn.Ks(1, 9, 21, 59), biasvar.Options{Replicates: replicates})).Curve()
	for step, k := range c.Axis.Values {
		bias, variance := 0.0, sigma*sigma/k
		for i := range n {
			from := min(max(0, i-int(k)/2), n-int(k))
			bias += math.Pow(floats.Sum(f[from:from+int(k)])/k-f[i], 2) / n
		}
		bias, variance = bias+variance/replicates, variance-variance/replicates // the divisor is n
		fixture.Near(t, fmt.Sprint("bias at k = ", k), 5*c.BiasSE[step], c.Bias[step:step+1], bias)
		fixture.Near(t, fmt.Sprint("variance at k = ", k), 5*c.VarianceSE[step], c.Variance[step:step+1], variance)
	}
}
