package compare_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/compare"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/knn"
	"github.com/rml-notebooks/robustml/rml/linear"
	"github.com/rml-notebooks/robustml/rml/synth"
)

func must[T any](v T, err error) T { return fixture.Must(v, err) }

func moons(seed uint64) []compare.Table {
	return []compare.Table{{Name: "moons", Data: must(synth.Moons{Rows: 120}.Sample(seed))}}
}

// parity has 400 rows whose class is 1 if their ID is a multiple of 4.
func parity() []compare.Table {
	x, y := make([]float64, 400), make([]float64, 400)
	for i := range x {
		if x[i] = float64(i); i%4 == 0 {
			y[i] = 1
		}
	}
	return []compare.Table{{Name: "parity", Data: must(rml.New(rml.Schema{Classes: []string{"a", "b"}}, mat.NewDense(400, 1, x), y))}}
}

func neighbours(ks ...float64) compare.Method {
	return compare.Tuned("neighbours", "k", ks, func(k float64) rml.Learner { return knn.Learner{K: int(k)} })
}

var logistic = compare.Fixed("logistic", linear.Logistic{})

type learnerFunc func(d *rml.Dataset) (rml.Model, error)

func (f learnerFunc) Fit(_ context.Context, d *rml.Dataset) (rml.Model, error) { return f(d) }

// rule predicts parity's true class, or the other, without learning.
type rule struct{ right bool }

func (r rule) Fit(_ context.Context, d *rml.Dataset) (rml.Model, error) {
	return rml.NewModel(d.Schema(), func(out, x []float64) {
		if (int(x[0])%4 == 0) == r.right {
			out[1] = 1
		} else {
			out[0] = 1
		}
	}), nil
}

func TestTuningSeesNoiseAndTestingDoesNot(t *testing.T) {
	rules := compare.Tuned("rule", "right", []bool{true, false}, func(right bool) rml.Learner { return rule{right} })
	wrong := compare.Metric{Name: "error", Score: rml.SquaredError}
	for _, metrics := range [][]compare.Metric{{compare.Accuracy}, {wrong, compare.Accuracy}} {
		o := compare.Options{Noises: []compare.Noise{compare.Symmetric(0, 0.2, 1)}, Metrics: metrics}
		for _, run := range must(compare.Run(t.Context(), parity(), []compare.Method{rules}, o)).Runs() {
			// With every label flipped, honest tuning must choose the rule that is always wrong.
			setting, accuracy := "right = true", 1.0
			if run.Rate == 1 {
				setting, accuracy = "right = false", 0
			}
			if run.Setting != setting || run.Scores[len(metrics)-1] != accuracy {
				t.Errorf("got %+v, want %s and accuracy %g", run, setting, accuracy)
			}
			if noisy := run.Validation != 0 && run.Validation != 1; noisy != (run.Rate == 0.2) {
				t.Errorf("at rate %g the validation score is %g", run.Rate, run.Validation)
			}
		}
	}
}

func TestMethodsGetTheSameRowsAndNoTestRow(t *testing.T) {
	var mu sync.Mutex
	seen := map[string]int{}
	spy := learnerFunc(func(d *rml.Dataset) (rml.Model, error) {
		mu.Lock()
		defer mu.Unlock()
		seen[fmt.Sprint(d.IDs(), d.Labels())]++
		return rml.NewModel(d.Schema(), func(out, x []float64) {
			if out[0] = 1; slices.Contains(d.IDs(), int(x[0])) {
				t.Errorf("row %g is both trained on and scored", x[0])
			}
		}), nil
	})
	methods := []compare.Method{compare.Fixed("a", spy), compare.Fixed("b", spy)}
	must(compare.Run(t.Context(), parity(), methods, compare.Options{Splits: 3, Noises: []compare.Noise{compare.Symmetric(0.1, 0.3)}}))
	for _, n := range seen {
		if n != 2 || len(seen) != 6 {
			t.Fatalf("%d training sets, one of them used %d times; want 6, each twice", len(seen), n)
		}
	}
}

func TestNoises(t *testing.T) {
	d := parity()[0].Data
	count := func(d *rml.Dataset) (n [2]int) {
		for _, y := range d.Labels() {
			n[int(y)]++
		}
		return n
	}
	for rate, want := range map[float64][2]int{0: {300, 100}, 0.9: {300, 10}, 0.999: {300, 2}} {
		if got := count(must(compare.Imbalance().Apply(d, rate, 0))); got != want {
			t.Errorf("imbalance of %g leaves %v, want %v", rate, got, want)
		}
	}
	if got := count(must(compare.Asymmetric().Apply(d, 1, 0))); got != [2]int{0, 400} {
		t.Errorf("certain asymmetric noise leaves %v", got)
	}
	line := []compare.Table{{Name: "line", Data: must(synth.Curve{F: func(x float64) float64 { return x }}.Sample(0))}}
	o := compare.Options{Splits: 2, Noises: []compare.Noise{compare.Outliers(0, 0.3)}}
	for _, run := range must(compare.Run(t.Context(), line, []compare.Method{compare.Fixed("1-NN", knn.Learner{K: 1})}, o)).Runs() {
		if hurt := run.Scores[0] > 0.1; hurt != (run.Rate > 0) {
			t.Errorf("the absolute error at rate %g is %g", run.Rate, run.Scores[0])
		}
	}
}

func TestBudget(t *testing.T) {
	methods := []compare.Method{neighbours(1, 2, 3, 4, 5, 6, 7, 8, 9), logistic}
	r := must(compare.Run(t.Context(), moons(0), methods, compare.Options{Budget: 2, Splits: 20}))
	chosen := map[string]bool{}
	for _, run := range r.Runs() {
		chosen[run.Setting] = true
	}
	if r.Fitted() != 20*(2+1) || len(chosen) < 6 {
		t.Errorf("%d fits chose %v; want 60, from all over the grid", r.Fitted(), chosen)
	}
}

func TestWorkersAndCompanyChangeNothing(t *testing.T) {
	o := compare.Options{Noises: []compare.Noise{compare.InstanceDependent(0.1, 0.3)}, Splits: 4, Budget: 2, Workers: 1}
	methods := []compare.Method{logistic, neighbours(1, 5, 15)}
	whole := must(compare.Run(t.Context(), moons(0), methods, o)).Runs()
	o.Workers = 7
	if diff := cmp.Diff(whole, must(compare.Run(t.Context(), moons(0), methods, o)).Runs()); diff != "" {
		t.Error(diff)
	}
	o.Noises, o.Seed, o.Splits = []compare.Noise{compare.InstanceDependent(0.3)}, 3, 1
	if diff := cmp.Diff(whole[len(whole)-1:], must(compare.Run(t.Context(), moons(0), methods[1:], o)).Runs()); diff != "" {
		t.Error(diff)
	}
}

func TestFailuresLoseNothingElse(t *testing.T) {
	fussy := learnerFunc(func(d *rml.Dataset) (rml.Model, error) {
		if d.IDs()[0] != 0 {
			return nil, errors.New("row 0 is missing")
		}
		return rule{true}.Fit(t.Context(), d)
	})
	panics := learnerFunc(func(*rml.Dataset) (rml.Model, error) { panic("oops") })
	nan := learnerFunc(func(d *rml.Dataset) (rml.Model, error) {
		return rml.NewModel(d.Schema(), func(out, _ []float64) { out[0] = math.NaN() }), nil
	})
	r := must(compare.Run(t.Context(), parity(), []compare.Method{
		compare.Fixed("rule", rule{true}), compare.Fixed("fussy", fussy), compare.Fixed("nan", nan),
		{"half", []compare.Setting{{"bad", panics}, {"poor", rule{false}}}},
	}, compare.Options{}))
	for _, want := range []string{"row 0 is missing", "nan: 10 of 10 fits failed", "predicted [NaN", "half: 10 of 20 fits failed, which left 0 of 10", "bad: panic: oops"} {
		if !strings.Contains(r.String(), want) {
			t.Errorf("the report lacks %q:\n%s", want, r)
		}
	}
	e := must(r.Differences("accuracy", "rule")).Estimates
	if e[0].Runs == 0 || e[0].Lost == 0 || e[0].Runs+e[0].Lost != 10 || e[0].Mean != 0 || e[1].Lost != 10 || e[2].Runs != 10 || e[2].Mean != -1 {
		t.Errorf("got %+v", e)
	}
	df := r.Frame()
	if df.Nrow() != 40 || !df.Col("accuracy").Elem(2).IsNA() || df.Col("accuracy").Elem(0).Float() != 1 || df.Col("seed").Elem(4).String() != "1" {
		t.Errorf("got the frame %v", df)
	}
}

func TestRefusals(t *testing.T) {
	run := func(tables []compare.Table, o compare.Options, methods ...compare.Method) error {
		return fixture.Err(compare.Run(t.Context(), tables, methods, o))
	}
	with := func(n ...compare.Noise) compare.Options { return compare.Options{Noises: n} }
	curve := []compare.Table{{Name: "curve", Data: must(synth.Curve{}.Sample(0))}}
	r := must(compare.Run(t.Context(), moons(0), []compare.Method{logistic}, compare.Options{}))
	fixture.Refusals{
		"no table":              run(nil, with(), logistic),
		"no method":             run(moons(0), with()),
		"no rows":               run([]compare.Table{{Name: "nil"}}, with(), logistic),
		"more than one method":  run(moons(0), with(), logistic, logistic),
		"lacks a learner":       run(moons(0), with(), neighbours()),
		"each kind separately":  run(append(moons(0), curve...), with(), logistic),
		"set Budget":            run(moons(0), with(), neighbours(1, 2), compare.Method{"b", neighbours(1, 2, 3).Grid}),
		"no validation rows":    run(moons(0), compare.Options{Validation: -1}, neighbours(1, 2)),
		"between 0 and 1":       run(moons(0), compare.Options{Test: 25}, logistic),
		"none may be negative":  run(moons(0), compare.Options{Splits: -1}, logistic),
		"over the limit":        run(moons(0), compare.Options{Splits: math.MaxInt}, logistic),
		"at least one rate":     run(moons(0), with(compare.Symmetric()), logistic),
		"each once":             run(moons(0), with(compare.Symmetric(0, 0)), logistic),
		"such as 0.2 for 20%":   run(moons(0), with(compare.Symmetric(0, 20)), logistic),
		"such as 0.9 to keep":   run(moons(0), with(compare.Imbalance(1)), logistic),
		"use compare.Outliers":  run(curve, with(compare.Symmetric(0.1)), logistic),
		"use label noise":       run(moons(0), with(compare.Outliers(0.1)), logistic),
		"scored by R²":          run(moons(0), compare.Options{Metrics: []compare.Metric{compare.R2}}, logistic),
		"just one of Score":     run(moons(0), compare.Options{Metrics: []compare.Metric{{Name: "m"}}}, logistic),
		"scores cannot be":      run(moons(0), compare.Options{Store: "doc.go"}, logistic),
		`no metric "AUC"`:       fixture.Err(r.Means("AUC")),
		`compare with "linear"`: fixture.Err(r.Differences("accuracy", "linear")),
	}.Check(t)
}

func TestStoredResult(t *testing.T) {
	methods := []compare.Method{compare.Fixed("right", rule{true}), compare.Fixed("wrong", rule{false})}
	fresh, old := must(compare.Run(t.Context(), parity(), methods, compare.Options{Splits: 2})), new(compare.Result)
	fixture.Stored(t, "testdata/result.v1", fresh, old)
	if diff := cmp.Diff(fresh.Frame().Records(), old.Frame().Records()); diff != "" {
		t.Error(diff)
	}
}
