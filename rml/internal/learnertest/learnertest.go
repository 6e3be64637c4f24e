// Package learnertest is the conformance suite that every built-in learner and
// ladder passes.
package learnertest

import (
	"bytes"
	"cmp"
	"context"
	"encoding"
	"encoding/gob"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/go-gota/gota/series"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
)

// A Suite declares a learner, and any exceptions that it needs.
type Suite struct {
	Learner rml.Learner
	// Ladders holds ladders of the same family.
	Ladders []Ladder
	// ClassesOnly declares that the learner refuses regression.
	ClassesOnly bool
	// NumbersOnly declares that it refuses classes.
	NumbersOnly bool
	// Tolerance is how far two fits to equivalent data may differ. The default,
	// 1e-9, suits a learner with no iterative solver.
	Tolerance float64
	// Except names the checks that the learner cannot pass, each with the reason.
	Except map[string]string
	// Unmeasured declares that its models are not [rml.Measured].
	Unmeasured bool
	// Seeded declares that it draws rows at random, so that their order acts as a seed does.
	Seeded bool
	// Robust declares that its loss or weighting resists outliers in a label that is a number.
	Robust bool
}

// A Ladder comes with the learner that each of its steps must equal.
type Ladder struct {
	rml.Ladder
	At func(value float64) rml.Learner
}

// Run runs every check for regression, two classes and four.
func (s Suite) Run(t *testing.T) {
	checks := map[string]func(trial){
		"learns":                  trial.learns,
		"repeats itself":          trial.repeats,
		"weight 2 is two rows":    trial.doubleWeight,
		"weight 0 is no row":      trial.zeroWeight,
		"one row":                 trial.oneRow,
		"missing class":           trial.missingClass,
		"predicts a new frame":    trial.newFrame,
		"extreme values":          trial.extremes,
		"refuses bad input":       trial.badInput,
		"stops when cancelled":    trial.cancelled,
		"survives storage":        trial.storage,
		"ladders match their fit": trial.ladders,
	}
	maps.Copy(checks, hazards())
	s.run(t, checks)
}

// RunHazards runs only the checks on data that can mislead a learner in silence. It suits
// a further setting of a learner that passes [Suite.Run].
func (s Suite) RunHazards(t *testing.T) { s.run(t, hazards()) }

func (s Suite) run(t *testing.T, checks map[string]func(trial)) {
	for name, reason := range s.Except {
		if checks[name] == nil {
			t.Errorf("there is no check called %q", name)
		}
		t.Logf("%s is left out: %s", name, reason)
		delete(checks, name)
	}
	for _, classes := range []int{0, 2, 4} {
		train := table(120, classes, 1)
		if classes == 0 && s.ClassesOnly {
			fixture.Refusals{"needs classes": fixture.Err(s.Learner.Fit(t.Context(), train))}.Check(t)
			continue
		}
		if classes > 0 && s.NumbersOnly {
			fixture.Refusals{"has classes": fixture.Err(s.Learner.Fit(t.Context(), train))}.Check(t)
			continue
		}
		for name, check := range checks {
			t.Run(fmt.Sprintf("%d classes/%s", classes, name), func(t *testing.T) {
				check(trial{t, s, classes, train, table(60, classes, 2)})
			})
		}
	}
}

// Stored checks that the model stored at path, once decoded into old, predicts as
// a new fit does.
func Stored(t *testing.T, path string, l rml.Learner, old interface {
	rml.Model
	encoding.BinaryUnmarshaler
}) {
	r := trial{t, Suite{Learner: l, Tolerance: 1e-5}, 3, table(30, 3, 1), table(60, 3, 2)}
	fresh := r.fit(r.train)
	fixture.Stored(t, path, fresh.(encoding.BinaryMarshaler), old)
	r.same("the stored model", old, fresh)
}

type trial struct {
	*testing.T
	suite       Suite
	classes     int
	train, test *rml.Dataset
}

func (t trial) fit(d *rml.Dataset) rml.Model {
	return fixture.Must(t.suite.Learner.Fit(t.Context(), d))
}

// predict predicts the test rows, and checks that the predictions are sound.
func (t trial) predict(m rml.Model) *rml.Predictions {
	t.Helper()
	p := fixture.Must(m.Predict(t.Context(), t.test))
	if err := p.Check(t.test); err != nil || !slices.Equal(p.Classes, t.train.Schema().Classes) {
		t.Fatalf("bad predictions for the classes %q: %v", p.Classes, err)
	}
	return p
}

func (t trial) near(what string, got, want *rml.Predictions) {
	t.Helper()
	fixture.Near(t, what, cmp.Or(t.suite.Tolerance, 1e-9), got.Values.RawMatrix().Data, want.Values.RawMatrix().Data...)
}

func (t trial) same(what string, got, want rml.Model) {
	t.Helper()
	t.near(what, t.predict(got), t.predict(want))
	if t.suite.Unmeasured {
		return
	}
	complexity := func(m rml.Model) float64 { return m.(rml.Measured).Complexity() }
	fixture.Near(t, what+": complexity", cmp.Or(t.suite.Tolerance, 1e-9), []float64{complexity(got)}, complexity(want))
}

func (t trial) learns() {
	metric, least := rml.R2, 0.5
	if t.classes > 0 {
		metric, least = rml.Accuracy, 1/float64(t.classes)+0.25
	}
	if got := fixture.Must(metric(t.predict(t.fit(t.train)), t.test)); got < least {
		t.Errorf("scored %.2f on new rows, want at least %.2f", got, least)
	}
}

// repeats also shows, under the race detector, that learners and models can be shared.
func (t trial) repeats() {
	before := fixture.Must(t.train.MarshalBinary())
	shared := t.fit(t.train)
	var runs [4]*rml.Predictions
	var wg sync.WaitGroup
	for i := 0; i < len(runs); i += 2 {
		wg.Go(func() { runs[i], _ = t.fit(t.train).Predict(t.Context(), t.test) })
		wg.Go(func() { runs[i+1], _ = shared.Predict(t.Context(), t.test) })
	}
	wg.Wait()
	for _, p := range runs {
		if !mat.Equal(p.Values, t.predict(shared).Values) {
			t.Error("two fits to the same rows differ")
		}
	}
	if !bytes.Equal(before, fixture.Must(t.train.MarshalBinary())) {
		t.Error("fitting changed the data")
	}
}

func (t trial) doubleWeight() {
	weights := make([]float64, t.train.Len())
	var rows []int
	for i := range weights {
		weights[i] = float64(1 + i%3)
		rows = append(rows, slices.Repeat([]int{i}, 1+i%3)...)
	}
	weighted := t.fit(fixture.Must(t.train.WithWeights(weights)))
	t.same("weighted against repeated", weighted, t.fit(fixture.Must(t.train.Subset(rows))))
	if mat.EqualApprox(t.predict(weighted).Values, t.predict(t.fit(t.train)).Values, 1e-3) {
		t.Error("weights made no difference")
	}
}

// zeroWeight adds a wild row with a new level, which would move any mean, scale or
// threshold that saw it.
func (t trial) zeroWeight() {
	df := frame(t.train.Len(), t.classes, 1)
	wild := df.Subset(0).Mutate(series.New(1e6, series.Float, "size")).
		Mutate(series.New("mauve", series.String, "colour"))
	d := fixture.Must(rml.FromFrame(wild.RBind(df), "y"))
	weights := d.Weights()
	weights[0] = 0
	t.same("weight 0 against dropped", t.fit(fixture.Must(d.WithWeights(weights))), t.fit(t.train))
}

func (t trial) oneRow() {
	p := t.predict(t.fit(fixture.Must(t.train.Subset([]int{3})))) // this row has a missing value
	fixture.Near(t, "predictions", 1e-9, p.Labels(), slices.Repeat([]float64{t.train.Label(3)}, t.test.Len())...)
}

func (t trial) missingClass() {
	for absent := range t.classes {
		weights := t.train.Weights()
		for i := range weights {
			if int(t.train.Label(i)) == absent {
				weights[i] = 0
			}
		}
		labels := t.predict(t.fit(fixture.Must(t.train.WithWeights(weights)))).Labels()
		if slices.Contains(labels, float64(absent)) {
			t.Errorf("predicted class %d, which had no rows", absent)
		}
	}
}

func (t trial) newFrame() {
	m := t.fit(t.train)
	df := frame(t.test.Len(), t.classes, 2)
	want := t.predict(m).Frame().Records()
	shuffled := df.Select([]string{"colour", "constant", "count", "size"}).
		Mutate(series.New(make([]string, df.Nrow()), series.String, "note"))
	got := fixture.Must(rml.PredictFrame(t.Context(), m, shuffled)).Records()
	if !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("with columns in another order, got %v, want %v", got[1], want[1])
	}
	colours := func(level string) [][]string {
		column := series.New(slices.Repeat([]string{level}, df.Nrow()), series.String, "colour")
		return fixture.Must(rml.PredictFrame(t.Context(), m, df.Mutate(column))).Records()
	}
	if !slices.EqualFunc(colours("mauve"), colours(""), slices.Equal) {
		t.Error("a new level is not treated as a missing value")
	}
	fixture.Refusals{`no column "size"`: fixture.Err(rml.PredictFrame(t.Context(), m, df.Drop("size")))}.Check(t)
}

// extremes checks that the units of a feature do not matter, and that wild weights
// and a wholly missing column give sound predictions.
func (t trial) extremes() {
	want := t.predict(t.fit(t.train))
	changed := func(d *rml.Dataset, f func(float64) float64) *rml.Dataset {
		return withColumn(d, sizeColumn, func(_ int, v float64) float64 { return f(v) })
	}
	for _, unit := range []float64{0x1p-130, 0x1p130} {
		rescale := func(v float64) float64 { return v * unit }
		m := t.fit(changed(t.train, rescale))
		t.near(fmt.Sprint("in units of ", unit), fixture.Must(m.Predict(t.Context(), changed(t.test, rescale))), want)
	}
	t.predict(t.fit(changed(t.train, func(float64) float64 { return math.NaN() })))
	weights := t.train.Weights()
	for i := range weights {
		weights[i] = math.Pow(10, -float64(i%6*60))
	}
	t.predict(t.fit(fixture.Must(t.train.WithWeights(weights))))
}

func (t trial) badInput() {
	weights := make([]float64, t.train.Len())
	weights[0] = 1
	weightless := fixture.Must(fixture.Must(t.train.WithWeights(weights)).Subset([]int{1, 2}))
	for words, d := range map[string]*rml.Dataset{
		"no rows":              nil,
		"no labels":            fixture.Must(t.train.WithLabels(nil)),
		"every weight is zero": weightless,
	} {
		m, err := t.suite.Learner.Fit(t.Context(), d)
		fixture.Refusals{words: err}.Check(t)
		if m != nil {
			t.Errorf("with %s, got a model as well as an error", words)
		}
		for _, l := range t.suite.Ladders {
			fixture.Refusals{words: fixture.Err(l.Fit(t.Context(), d))}.Check(t)
		}
	}
	m := t.fit(t.train)
	other := fixture.Must(rml.New(rml.Schema{}, mat.NewDense(1, 4, nil), nil))
	fixture.Refusals{
		"no rows":                  fixture.Err(m.Predict(t.Context(), nil)),
		`lacks the feature "size"`: fixture.Err(m.Predict(t.Context(), other)),
	}.Check(t)
}

func (t trial) cancelled() {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	errs := []error{fixture.Err(t.suite.Learner.Fit(ctx, t.train)), fixture.Err(t.fit(t.train).Predict(ctx, t.test))}
	for _, l := range t.suite.Ladders {
		errs = append(errs, fixture.Err(l.Fit(ctx, t.train)))
	}
	for _, err := range errs {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got error %v, want context.Canceled", err)
		}
	}
}

func (t trial) storage() {
	m := t.fit(t.train)
	var buffer bytes.Buffer
	var back rml.Model
	if err := errors.Join(gob.NewEncoder(&buffer).Encode(&m), gob.NewDecoder(&buffer).Decode(&back)); err != nil {
		t.Fatal(err)
	}
	t.same("decoded", back, m)
	if !mat.Equal(t.predict(back).Values, t.predict(m).Values) {
		t.Error("the decoded model's predictions are not identical")
	}
}

func (t trial) ladders() {
	for _, l := range t.suite.Ladders {
		axis := l.Axis()
		staged := fixture.Must(l.Fit(t.Context(), t.train))
		all := fixture.Must(staged.Predict(t.Context(), t.test))
		if len(all) != len(axis.Values) {
			t.Fatalf("got %d predictions for %d steps", len(all), len(axis.Values))
		}
		last := math.Inf(-1)
		for step, v := range axis.Values {
			what := fmt.Sprint(axis.Name, " ", v)
			m := staged.Model(step)
			t.same(what, m, fixture.Must(l.At(v).Fit(t.Context(), t.train)))
			t.near(what+", with the other steps", all[step], t.predict(m))
			complexity := m.(rml.Measured).Complexity()
			if complexity < last {
				t.Errorf("%s is simpler than the step before", what)
			}
			last = complexity
		}
	}
}
