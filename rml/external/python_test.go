package external_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/data"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/biasvar"
	"github.com/rml-notebooks/robustml/rml/external"
	"github.com/rml-notebooks/robustml/rml/internal/batch"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/linear"
)

var python = flag.Bool("python", false, "test with $RML_PYTHON, which has scikit-learn, XGBoost and mlxtend")

func needPython(t *testing.T) {
	t.Helper()
	if !*python {
		t.Skip("run .ci/python")
	}
}

// replay is a generator of given samples, whose truth is the labels.
type replay struct {
	data    *rml.Dataset
	samples [][]int
}

func (r replay) Sample(seed uint64) (*rml.Dataset, error) {
	return r.data.Subset(r.samples[seed%uint64(len(r.samples))])
}

func (replay) Truth(d *rml.Dataset) (rml.Truth, error) {
	mean := mat.NewDense(d.Len(), d.Schema().Outputs(), nil)
	for i, y := range d.Labels() {
		k, v := batch.Target(d.Schema().Task(), y)
		mean.Set(i, k, v)
	}
	return rml.Truth{Mean: mean}, nil
}

// Both sides fit the same tree to the same samples, so they must agree but for rounding.
func TestPythonTreeDecomposesAsInMlxtend(t *testing.T) {
	needPython(t)
	for _, test := range []struct {
		table      data.Table
		tree, name string
		loss       biasvar.Loss
	}{
		{must(data.Find("diabetes")), "DecisionTreeRegressor", "mse", biasvar.Squared},
		{must(data.Find("wine")), "DecisionTreeClassifier", "0-1_loss", biasvar.ZeroOne},
	} {
		d := must(rml.FromFrame(test.table.Frame(), test.table.Label))
		x := slices.Collect(slices.Chunk(d.Matrix().RawMatrix().Data, len(d.Row(0))))
		job := map[string]any{"X": x, "Y": d.Labels(), "Tree": test.tree, "Loss": test.name}
		cmd := exec.CommandContext(t.Context(), os.Getenv("RML_PYTHON"), "testdata/decompose.py")
		cmd.Stdin = bytes.NewReader(must(json.Marshal(job)))
		cmd.Stderr = os.Stderr
		var want struct {
			Error, Bias, Variance float64
			Samples               [][]int
		}
		if err := json.Unmarshal(must(cmd.Output()), &want); err != nil {
			t.Fatal(err)
		}

		odd := must(d.Subset(slices.DeleteFunc(ints.UpTo(d.Len()), func(i int) bool { return i%2 == 0 })))
		ladder := external.Learner{Python: "sklearn.tree." + test.tree}.Ladder("max_depth", 3)
		options := biasvar.Options{Loss: test.loss, Replicates: len(want.Samples)}
		r := must(biasvar.Simulate(t.Context(), replay{d, want.Samples}, odd, ladder, options))
		c := r.Curve()
		variance := c.Variance[0]
		if test.loss == biasvar.ZeroOne { // mlxtend's has no sign: it is the chance of straying from the mode
			variance = 1
			for i := range odd.Len() {
				variance -= floats.Max(must(r.Central(0)).Values.RawRowView(i)) / float64(odd.Len())
			}
		}
		got := []float64{c.Error[0], c.Bias[0], variance}
		fixture.Near(t, test.tree, 1e-12, got, want.Error, want.Bias, want.Variance)
	}
}

func predictions(t *testing.T, l rml.Learner, train, test *rml.Dataset) []float64 {
	t.Helper()
	return must(must(l.Fit(t.Context(), train)).Predict(t.Context(), test)).Values.RawMatrix().Data
}

func TestPythonTakesWeightsAsCopies(t *testing.T) {
	needPython(t)
	d := must(rml.FromFrame(data.Diabetes(), "target"))
	weights := make([]float64, d.Len())
	var copies []int
	for i := range weights {
		weights[i] = float64(i % 3)
		copies = append(copies, slices.Repeat([]int{i}, i%3)...)
	}
	weighted := must(d.WithWeights(weights))
	ridge := external.Learner{Python: "sklearn.linear_model.Ridge(alpha=2)"}
	want := predictions(t, linear.Ridge{Penalty: 2, Unscaled: true}, weighted, d)
	fixture.Near(t, "sample_weight", 1e-8, predictions(t, ridge, weighted, d), want...)

	knn := external.Learner{Python: "sklearn.neighbors.KNeighborsRegressor"}
	want = predictions(t, knn, must(d.Subset(copies)), d)
	fixture.Near(t, "repeated rows", 0, predictions(t, knn, weighted, d), want...)
	floats.Scale(0.5, weights)
	fixture.Refusals{"no sample_weight": fixture.Err(knn.Fit(t.Context(), must(d.WithWeights(weights))))}.Check(t)
}

// The penguins have categories and missing values, and each class in turn is left out of training.
func TestPythonCopesWithAnUntidyTable(t *testing.T) {
	needPython(t)
	d := must(rml.FromFrame(data.Penguins(), "species"))
	for _, estimator := range []string{
		"xgboost.XGBClassifier(n_estimators=10, verbosity=3)",
		"sklearn.pipeline.make_pipeline(sklearn.preprocessing.StandardScaler(), sklearn.svm.SVC(verbose=True))",
		`sklearn.pipeline.make_pipeline(
			sklearn.compose.make_column_transformer(
				(sklearn.preprocessing.OneHotEncoder(categories=[["Dream"]], handle_unknown="ignore"), ["island"]),
				(sklearn.impute.SimpleImputer(), ["bill_length_mm"])),
			sklearn.tree.DecisionTreeClassifier())`,
	} {
		for _, seen := range [][]float64{{0, 1, 2}, {0, 2}, {1}} {
			unseen := func(i int) bool { return !slices.Contains(seen, d.Label(i)) }
			train := must(d.Subset(slices.DeleteFunc(ints.UpTo(d.Len()), unseen)))
			m := must(external.Learner{Python: estimator}.Fit(t.Context(), train))
			for _, class := range must(m.Predict(t.Context(), d)).Labels() {
				if !slices.Contains(seen, class) {
					t.Fatalf("%s predicts class %v, having seen %v", estimator, class, seen)
				}
			}
			if accuracy := must(rml.Score(t.Context(), m, train, rml.Accuracy)); accuracy < 0.9 {
				t.Errorf("%s has accuracy %v on classes %v", estimator, accuracy, seen)
			}
		}
	}
}

func TestPythonFollowsTheSeed(t *testing.T) {
	needPython(t)
	t.Chdir("testdata")
	d := must(rml.FromFrame(data.Diabetes(), "target"))
	for _, estimator := range []string{"sklearn.ensemble.RandomForestRegressor(3)", "mine.Mean(jitter=1)"} {
		seeded := func(seed uint64) []float64 {
			return predictions(t, external.Learner{Python: estimator, Seed: seed}, d, d)
		}
		if first := seeded(1); slices.Equal(first, seeded(2)) || !slices.Equal(first, seeded(1)) {
			t.Errorf("%s does not follow its seed", estimator)
		}
	}
}

func TestPythonExplainsMistakes(t *testing.T) {
	needPython(t)
	t.Chdir("testdata")
	fit := func(estimator string, classes ...string) error {
		d := twoRows(classes...)
		m, err := external.Learner{Python: estimator}.Fit(t.Context(), d)
		if err != nil {
			return err
		}
		return fixture.Err(m.Predict(t.Context(), d))
	}
	fixture.Refusals{
		"cannot find SVC":             fit("SVC"),
		"not an estimator":            fit("mine"),
		"unexpected keyword argument": fit("mine.Mean(depth=1)"),
		"exit status 9":               fit("mine.Mean(die=True)"),
		"mine.py:":                    fit("mine.Mean(jitter='a')"),
		"that are not classes":        fit("mine.Mean", "a", "b"),
		"it is a classifier":          fit("sklearn.tree.DecisionTreeClassifier"),
	}.Check(t)
}
