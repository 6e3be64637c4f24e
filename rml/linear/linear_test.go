package linear_test

import (
	"context"
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/data"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/learnertest"
	"github.com/rml-notebooks/robustml/rml/linear"
	"github.com/rml-notebooks/robustml/rml/synth"
)

func TestRidgeConformance(t *testing.T) {
	for _, r := range []linear.Ridge{{}, {Penalty: 3, Degree: 2}} {
		learnertest.Suite{Learner: r, Ladders: []learnertest.Ladder{
			{Ladder: r.Penalties(0, 100, 1), At: func(v float64) rml.Learner { return linear.Ridge{Penalty: v, Degree: r.Degree} }},
			{Ladder: r.Degrees(1, 3), At: func(v float64) rml.Learner { return linear.Ridge{Penalty: r.Penalty, Degree: int(v)} }},
		}}.Run(t)
	}
}

func TestLogisticConformance(t *testing.T) {
	learnertest.Suite{Learner: linear.Logistic{}, ClassesOnly: true, Tolerance: 1e-4, Ladders: []learnertest.Ladder{
		{Ladder: linear.Logistic{}.Penalties(0.1, 100, 1), At: func(v float64) rml.Learner { return linear.Logistic{Penalty: v} }},
		{Ladder: linear.Logistic{}.Degrees(2, 2), At: func(v float64) rml.Learner { return linear.Logistic{Degree: int(v)} }},
	}}.Run(t)
}

func TestStoredModels(t *testing.T) {
	learnertest.Stored(t, "testdata/ridge.v1", linear.Ridge{Penalty: 1, Degree: 2}, new(linear.Model))
	learnertest.Stored(t, "testdata/logistic.v1", linear.Logistic{}, new(linear.Model))
}

func TestHighDegreeRecoversAPolynomial(t *testing.T) {
	chebyshev := func(x float64) float64 { return math.Cos(18 * math.Acos(2*x-1)) }
	train := fixture.Must(synth.Curve{F: chebyshev}.Sample(1))
	test := fixture.Must(synth.Curve{F: chebyshev, Rows: 37}.Sample(1))
	m := fixture.Must(linear.Ridge{Degree: 18}.Fit(t.Context(), train))
	fixture.Near(t, "predictions", 1e-7, fixture.Must(m.Predict(t.Context(), test)).Labels(), test.Labels()...)
}

// Four positives and one negative at x = 1 give σ(w) = 4/5, so w = ln 4.
func TestLogisticClosedForm(t *testing.T) {
	d := fixture.Must(rml.New(rml.Schema{Classes: []string{"no", "yes"}}, mat.NewVecDense(5, []float64{1, 1, 1, 1, 1}), []float64{1, 1, 1, 1, 0}))
	m := fixture.Must(linear.Logistic{Penalty: 1e-10, Unscaled: true, NoIntercept: true}.Fit(t.Context(), d))
	fixture.Near(t, "intercept and w", 1e-7, m.(*linear.Model).Frame().Col("yes").Float(), 0, math.Log(4))

	constant := fixture.Must(linear.Logistic{}.Degrees(0, 0).Fit(t.Context(), d)).Model(0)
	fixture.Near(t, "degree 0", 1e-7, fixture.Must(constant.Predict(t.Context(), d)).Values.RawRowView(0), 0.2, 0.8)
}

func TestLogisticConvergesOnHardProblems(t *testing.T) {
	cancer := fixture.Must(rml.FromFrame(data.BreastCancer(), "label"))
	wine := fixture.Must(rml.FromFrame(data.Wine(), "label"))
	for name, c := range map[string]struct {
		linear.Logistic
		*rml.Dataset
	}{
		"separable":   {linear.Logistic{Penalty: 1e-6}, wine},
		"raw units":   {linear.Logistic{Unscaled: true}, cancer},
		"high degree": {linear.Logistic{Degree: 8, Penalty: 0.01}, fixture.Must(synth.Moons{Spread: 0.2}.Sample(1))},
	} {
		m, err := c.Fit(t.Context(), c.Dataset)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if accuracy := fixture.Must(rml.Score(t.Context(), m, c.Dataset, rml.Accuracy)); accuracy < 0.95 {
			t.Errorf("%s: training accuracy is %.3f", name, accuracy)
		}
	}
}

func TestBadOptions(t *testing.T) {
	d := fixture.Must(rml.FromFrame(data.Wine(), "label"))
	huge := fixture.Must(rml.New(rml.Schema{}, mat.NewVecDense(2, []float64{1, 1e40}), []float64{0, 1}))
	curve := fixture.Must(linear.Ridge{Degree: 12}.Fit(t.Context(), fixture.Must(rml.New(rml.Schema{}, mat.NewVecDense(3, []float64{0, 1, 3}), []float64{0, 1, 0}))))
	unlike := fixture.Must(rml.New(rml.Schema{}, mat.NewDense(2, 2, []float64{0, 0, 1, 1e15}), []float64{0, 1}))
	fixture.Refusals{
		"varies 1e+15 times":   fixture.Err(linear.Ridge{Unscaled: true}.Fit(t.Context(), unlike)),
		"penalty is -1":        fixture.Err(linear.Ridge{Penalty: -1}.Fit(t.Context(), d)),
		"penalty is NaN":       fixture.Err(linear.Logistic{Penalty: math.NaN()}.Fit(t.Context(), d)),
		"positive penalty":     fixture.Err(linear.Logistic{}.Penalties(1, 0).Fit(t.Context(), d)),
		"degree is -2":         fixture.Err(linear.Ridge{Degree: -2}.Fit(t.Context(), d)),
		"more than 4096 terms": fixture.Err(linear.Ridge{Degree: math.MaxInt}.Fit(t.Context(), d)),
		"no steps":             fixture.Err(linear.Ridge{}.Degrees(3, 1).Fit(t.Context(), d)),
		"overflow in row 1":    fixture.Err(linear.Ridge{Degree: 9, Unscaled: true}.Fit(t.Context(), huge)),
		"for row 1":            fixture.Err(curve.Predict(t.Context(), huge)),
	}.Check(t)
}

func TestEmptyModel(t *testing.T) {
	d := fixture.Must(rml.FromFrame(data.Wine(), "label"))
	for _, m := range []*linear.Model{nil, {}} {
		fixture.Refusals{"is empty": fixture.Err(m.Predict(t.Context(), d)), "fit one": fixture.Err(m.MarshalBinary()), "empty;": m.Frame().Err}.Check(t)
		fixture.Near(t, "complexity", 0, []float64{m.Complexity()}, 0)
	}
}

func ExampleRidge() {
	parabola, _ := synth.Curve{F: func(x float64) float64 { return 1 - 2*x + 3*x*x }}.Sample(1)
	model, _ := linear.Ridge{Degree: 2, Unscaled: true}.Fit(context.Background(), parabola)
	fmt.Println(model.(*linear.Model).Frame().Records())
	// Output: [[term y] [intercept 1.000000] [x -2.000000] [x·x 3.000000]]
}
