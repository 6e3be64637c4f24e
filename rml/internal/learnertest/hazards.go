package learnertest

import (
	"bytes"
	"cmp"
	"fmt"
	"log"
	"math"
	"slices"
	"strings"
	"sync"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/random"
)

// hazards returns the checks on data that can mislead a learner in silence.
func hazards() map[string]func(trial) {
	return map[string]func(trial){
		"ignores the row order":  trial.rowOrder,
		"ignores rounding":       trial.rounding,
		"keeps fine values":      trial.fineValues,
		"resists gross outliers": trial.grossOutliers,
		"notices small weights":  trial.smallWeights,
	}
}

// outputs returns what the learner, and then each step of each ladder, predicts for test.
func (t trial) outputs(train, test *rml.Dataset) []*rml.Predictions {
	all := []*rml.Predictions{fixture.Must(t.fit(train).Predict(t.Context(), test))}
	for _, l := range t.suite.Ladders {
		staged := fixture.Must(l.Fit(t.Context(), train))
		all = append(all, fixture.Must(staged.Predict(t.Context(), test))...)
	}
	return all
}

func (t trial) allNear(what string, got, want []*rml.Predictions) {
	t.Helper()
	for i := range want {
		t.near(fmt.Sprint(what, ", model ", i), got[i], want[i])
	}
}

// withColumn returns d with a feature replaced by a function of the row's place and its value.
func withColumn(d *rml.Dataset, feature int, f func(row int, v float64) float64) *rml.Dataset {
	x := d.Matrix()
	for i := range d.Len() {
		x.Set(i, feature, f(i, x.At(i, feature)))
	}
	return fixture.Must(rml.New(d.Schema(), x, d.Labels()))
}

// rowOrder sorts a table by its label. Its features have few values, so that rows of
// different labels tie in every distance and every split.
func (t trial) rowOrder() {
	coarse := func(_ int, size float64) float64 { return math.Round(size / 100) }
	train := withColumn(t.train, sizeColumn, coarse)
	test := withColumn(t.test, sizeColumn, coarse)
	inOrder := func(rows []int) []*rml.Predictions { // as a new table, whose rows have new IDs
		d := fixture.Must(train.Subset(rows))
		return t.outputs(fixture.Must(rml.New(d.Schema(), d.Matrix(), d.Labels())), test)
	}
	rows := ints.UpTo(train.Len())
	slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(train.Label(a), train.Label(b)) })
	sorted := inOrder(rows)
	if !t.suite.Seeded {
		t.allNear("sorted against unsorted", sorted, t.outputs(train, test))
		return
	}

	// Shuffling the rows deals the random draws to other rows, as another seed does. A
	// preference for early or late rows would move the mean prediction further than that.
	const (
		shuffles   = 12
		deviations = 5 // chance passes this about once in 2,000 times
	)
	mean := func(p *rml.Predictions) float64 { return stat.Mean(mat.Col(nil, 0, p.Values), nil) }
	means := make([][]float64, len(sorted))
	for shuffle := range shuffles {
		for i, p := range inOrder(random.New(1, "order", shuffle).Perm(train.Len())) {
			means[i] = append(means[i], mean(p))
		}
	}
	for i, p := range sorted {
		centre, spread := stat.MeanStdDev(means[i], nil)
		if math.Abs(mean(p)-centre) > deviations*spread+1e-9 {
			t.Errorf("model %d predicts a mean of %g if sorted, and %g ± %g if shuffled", i, mean(p), centre, spread)
		}
	}
}

// rounding blurs the constant column in its last bits, by an amount that gives the label away.
func (t trial) rounding() {
	for _, value := range []float64{0.3, -1.7e9} {
		exact := func(int, float64) float64 { return value }
		blurred := func(d *rml.Dataset) *rml.Dataset {
			return withColumn(d, constantColumn, func(row int, _ float64) float64 {
				return value * (1 + 0x1p-52*math.Round(d.Label(row)))
			})
		}
		want := t.outputs(withColumn(t.train, constantColumn, exact), withColumn(t.test, constantColumn, exact))
		t.allNear(fmt.Sprint("about ", value), t.outputs(blurred(t.train), blurred(t.test)), want)
	}
}

// fineValues checks that small differences are not taken for rounding, in the feature that
// says most about the label.
func (t trial) fineValues() {
	const allowance = 0.02 // one test row may cross a boundary as the values round
	metric := rml.R2
	if t.classes > 0 {
		metric = rml.Accuracy
	}
	score := func(train, test *rml.Dataset) float64 {
		return fixture.Must(rml.Score(t.Context(), t.fit(train), test, metric))
	}
	want := score(t.train, t.test)
	for name, f := range map[string]func(int, float64) float64{
		"picometres":           func(_ int, v float64) float64 { return v * 1e-15 },
		"seconds of Unix time": func(_ int, v float64) float64 { return 1.7e9 + v/50 },
	} {
		if got := score(withColumn(t.train, sizeColumn, f), withColumn(t.test, sizeColumn, f)); got < want-allowance {
			t.Errorf("in %s it scored %.3f, against %.3f", name, got, want)
		}
	}
}

// grossOutliers multiplies 2% of the labels, and scores against the true ones.
func (t trial) grossOutliers() {
	if !t.suite.Robust || t.classes > 0 {
		return
	}
	const allowance = 0.05 // of R², for the loss of those rows and their bounded pull
	for name, f := range map[string]func(float64) float64{
		"far from zero":    func(y float64) float64 { return 100 + 10*y },
		"mostly one value": func(y float64) float64 { return 100 + 10*max(y, 1.5) },
	} {
		relabel := func(d *rml.Dataset, factor float64) *rml.Dataset {
			labels := d.Labels()
			for i, y := range labels {
				labels[i] = f(y)
				if i%50 == 7 {
					labels[i] *= factor
				}
			}
			return fixture.Must(d.WithLabels(labels))
		}
		test := relabel(t.test, 1)
		clean := t.outputs(relabel(t.train, 1), test)
		for _, factor := range []float64{100, 1e6, -1e12} {
			for i, p := range t.outputs(relabel(t.train, factor), test) {
				got, want := fixture.Must(rml.R2(p, test)), fixture.Must(rml.R2(clean[i], test))
				if got < want-allowance {
					t.Errorf("labels %s, some times %g: model %d has R² %.3g, against %.3g", name, factor, i, got, want)
				}
			}
		}
	}
}

// logMutex is held while the standard logger is redirected.
var logMutex sync.Mutex

// smallWeights gives weights that sum to 1. The user must be told how to scale them.
func (t trial) smallWeights() {
	logMutex.Lock()
	defer logMutex.Unlock()
	defer log.SetOutput(log.Writer())
	check := func(what string, fit func(*rml.Dataset) error) {
		var logged bytes.Buffer
		log.SetOutput(&logged)
		d := table(t.train.Len(), t.classes, 1)
		err := fit(fixture.Must(d.WithWeights(slices.Repeat([]float64{1 / float64(d.Len())}, d.Len()))))
		if said := fmt.Sprint(&logged, err); !strings.Contains(said, "to a mean of 1") {
			t.Errorf("%s does not say how to scale the weights: %s", what, said)
		}
	}
	check("the learner", func(d *rml.Dataset) error { return fixture.Err(t.suite.Learner.Fit(t.Context(), d)) })
	for _, l := range t.suite.Ladders {
		check(l.Axis().Name, func(d *rml.Dataset) error { return fixture.Err(l.Fit(t.Context(), d)) })
	}
}
