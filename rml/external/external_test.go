package external_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/biasvar"
	"github.com/rml-notebooks/robustml/rml/compare"
	"github.com/rml-notebooks/robustml/rml/external"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/program"
	"github.com/rml-notebooks/robustml/rml/internal/programtest"
	"github.com/rml-notebooks/robustml/rml/shard"
	"github.com/rml-notebooks/robustml/rml/synth"
	"github.com/rml-notebooks/robustml/rml/tree"
)

func TestMain(m *testing.M) {
	programtest.ServeIfAsked()
	m.Run()
}

func must[T any](v T, err error) T { return fixture.Must(v, err) }

func serving(mode string, arguments ...string) external.Learner {
	return external.Learner{Command: programtest.Command(mode, arguments...)}
}

func twoRows(classes ...string) *rml.Dataset {
	return must(rml.New(rml.Schema{Classes: classes}, mat.NewVecDense(2, []float64{-1, 1}), []float64{0, 1}))
}

func clouds() *rml.Dataset { return must(synth.Gaussians{Classes: 3, Rows: 60}.Sample(0)) }

func TestARequestIsAsDocumented(t *testing.T) {
	s := rml.Schema{
		Features: []rml.Feature{{Name: "size"}, {Name: "colour", Levels: []string{"red", "blü"}}},
		Classes:  []string{"a", "b", "absent"},
	}
	d := must(rml.New(s, mat.NewDense(3, 2, []float64{1e-9, 1, 7, 0, math.NaN(), 0}), []float64{1, 2, 0}))
	l := serving("echo").With("depth", 3).With("share", 1.0).With("kernel", "rbf").With("cap", nil)
	l.Seed = 1<<31 + 5
	fixture.Refusals{
		`{"op":"fit","features":[{"name":"size"},{"name":"colour","levels":["red","blü"]}],` +
			`"classes":["a","b","absent"],"x":[[1e-09,1],[null,0]],"y":[1,0],"weights":[2,0.5],` +
			`"parameters":{"cap":null,"depth":3,"kernel":"rbf","share":1.0},"seed":5}`: fixture.Err(
			l.Fit(t.Context(), must(d.WithWeights([]float64{2, 0, 0.5})))),
	}.Check(t)
	steps := func(values ...float64) error {
		return fixture.Err(serving("echo").Ladder("k", values...).Fit(t.Context(), twoRows()))
	}
	fixture.Refusals{`"y":[0,1],"parameters":{"k":1},"seed":0}`: steps(1, 2), `{"k":1.0}`: steps(1, 0.5)}.Check(t)
}

func TestPredictionsComeBackExactly(t *testing.T) {
	d := must(rml.New(rml.Schema{}, mat.NewVecDense(3, []float64{1, 2, 3}), []float64{0, 1, 1e-300}))
	m := must(serving("sound").With("split", 2.5).Fit(t.Context(), must(d.WithWeights([]float64{2, 1, 1}))))
	if got := must(m.Predict(t.Context(), d)).Labels(); !slices.Equal(got, []float64{1.0 / 3, 1.0 / 3, 1e-300}) {
		t.Errorf("got %v", got)
	}
}

func TestASweepIsTheSameOnAnyNumberOfWorkers(t *testing.T) {
	sweep := func(workers int) []byte {
		options := biasvar.Options{Replicates: 8, Workers: workers}
		r := must(biasvar.Sweep(t.Context(), clouds(), serving("sound").Ladder("split", -0.5, 0), options))
		return must(r.MarshalBinary())
	}
	if !slices.Equal(sweep(1), sweep(3)) {
		t.Error("the results differ")
	}
}

func TestAProcessServesManyFitsAndWarnsOnce(t *testing.T) {
	var warnings []string
	ctx := program.WithWarnings(t.Context(), func(warning string) { warnings = append(warnings, warning) })
	l := serving("pid", t.TempDir())
	first, second := fixture.Err(l.Fit(ctx, twoRows())), fixture.Err(l.With("k", 2).Fit(ctx, twoRows()))
	if first.Error() != second.Error() {
		t.Errorf("two processes answered: %v, and %v", first, second)
	}
	if len(warnings) != 1 || !strings.HasSuffix(warnings[0], "mind the gap") {
		t.Errorf("got the warnings %q", warnings)
	}
}

func TestFaultsAreExplained(t *testing.T) {
	fit := func(l external.Learner) error { return fixture.Err(l.Fit(t.Context(), twoRows())) }
	predict := func(answer string, classes ...string) error {
		d := twoRows(classes...)
		return fixture.Err(must(serving("predict", answer).Fit(t.Context(), d)).Predict(t.Context(), d))
	}
	hasty := func(l external.Learner) external.Learner {
		l.Timeout = 100 * time.Millisecond
		return l
	}
	weighted := must(twoRows().WithWeights([]float64{1, 2}))
	absent := []string{filepath.Join(t.TempDir(), "absent")}
	fixture.Refusals{
		"there is no program":     fit(external.Learner{}),
		"it cannot start":         fit(external.Learner{Command: absent}),
		"set RML_PYTHON":          fit(external.Learner{Python: "a.B", Command: absent}),
		"must suit JSON":          fit(serving("sound").With("k", math.NaN())),
		"no greeting in 100ms":    fit(hasty(serving("mute"))),
		" in 100ms; raise the":    fit(hasty(serving("hang"))),
		"names no protocol":       fit(serving("greet", "{}")),
		"protocol 2":              fit(serving("greet", `{"protocol": 2}`)),
		"no licence":              fit(serving("greet", `{"error": "no licence"}`)),
		`printed "Loading"`:       fit(serving("greet", "Loading")),
		`printed "epoch 1"`:       fit(serving("fit", "epoch 1")),
		`has no "model"`:          fit(serving("fit", "{}")),
		"(exit status 3)":         fit(serving("crash")),
		"ends:\nout of cheese":    fit(serving("crash")),
		`lacks "weights"`:         fixture.Err(serving("greet", `{"protocol": 1}`).Fit(t.Context(), weighted)),
		`1 "predictions" for 2`:   predict(`{"predictions": [1]}`),
		"null for row 1":          predict(`{"predictions": [1, null]}`),
		`"7" for row 0`:           predict(`{"predictions": ["7", 1]}`),
		"NaN":                     predict(`{"predictions": [NaN, 1]}`),
		"[1,2] for row 0":         predict(`{"predictions": [[1,2], [3,4]]}`),
		"list of 2 probabilities": predict(`{"predictions": [0, 1]}`, "a", "b"),
		"sum to 1":                predict(`{"predictions": [[1,1], [0,1]]}`, "a", "b"),
	}.Check(t)
}

func TestAComparisonStopsAtAFaultButNotAtARefusal(t *testing.T) {
	run := func(l external.Learner) error {
		methods := []compare.Method{compare.Fixed("outside", l), compare.Fixed("tree", tree.Learner{})}
		tables := []compare.Table{{Name: "clouds", Data: clouds()}}
		return fixture.Err(compare.Run(t.Context(), tables, methods, compare.Options{Splits: 2}))
	}
	fixture.Refusals{"out of cheese": run(serving("crash"))}.Check(t)
	if err := run(serving("fit", `{"error": "ν is infeasible"}`)); err != nil {
		t.Error(err)
	}
}

func TestAStoreKeepsOnlyTheOtherMethods(t *testing.T) {
	methods := []compare.Method{compare.Fixed("outside", serving("sound")), compare.Fixed("tree", tree.Learner{})}
	tables := []compare.Table{{Name: "clouds", Data: clouds()}}
	options := compare.Options{Splits: 2, Store: t.TempDir()}
	for _, want := range []int{4, 2} {
		if got := must(compare.Run(t.Context(), tables, methods, options)).Fitted(); got != want {
			t.Errorf("it made %d fits, want %d", got, want)
		}
	}
}

func TestAnEditDuringASweepStopsIt(t *testing.T) {
	script := filepath.Join(t.TempDir(), "model.R")
	ctx := rml.WithProgress(t.Context(), func(p rml.Progress) {
		if err := os.WriteFile(script, make([]byte, p.Done), 0o600); err != nil {
			t.Error(err)
		}
	})
	_, err := biasvar.Sweep(ctx, clouds(), serving("sound", script).Ladder("split", 0), biasvar.Options{Workers: 1})
	fixture.Refusals{"changed during the run": err}.Check(t)
}

func TestAnEditedProgramIsNotMistakenForTheOld(t *testing.T) {
	dir := t.TempDir()
	script := filepath.Join(dir, "model.py")
	l := serving("sound", script)
	runShard := func(index int, code string) {
		if err := os.WriteFile(script, []byte(code), 0o600); err != nil {
			t.Fatal(err)
		}
		which := shard.Shard{Index: index, Count: 2}
		options := biasvar.Options{Replicates: 4}
		part := must(biasvar.SweepShard(t.Context(), clouds(), l.Ladder("split", 0), options, which))
		if err := part.Save(filepath.Join(dir, which.FileName())); err != nil {
			t.Fatal(err)
		}
	}
	runShard(0, "old")
	old := must(l.Fit(t.Context(), clouds()))
	runShard(1, "edited")
	fixture.Refusals{
		"different versions":            fixture.Err(shard.Open(dir)),
		"changed since the model was f": fixture.Err(old.Predict(t.Context(), clouds())),
	}.Check(t)
	runShard(1, "old")
	must(biasvar.Merge(t.Context(), must(shard.Open(dir))))
}
