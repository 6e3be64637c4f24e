package compare

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/rml-notebooks/robustml/internal/trail"
	"github.com/rml-notebooks/robustml/rml"
)

// A Table is a data set whose labels are taken to be right, unless it has test rows of its own.
// If Data has [rml.Dataset.Times], methods are tuned and tested only on rows later than those that
// they learn from.
type Table struct {
	Name string
	Data *rml.Dataset
	// Test, if it is not nil, has the test rows of every split, such as ones whose labels were
	// checked. Features and classes are matched by name. Splits then differ only in their noise
	// and their validation rows.
	Test *rml.Dataset
}

// A Method is a learner with the settings among which tuning may choose.
type Method struct {
	Name string
	// Grid has at least one setting. Of settings that tie, the first is chosen.
	Grid []Setting
}

func (m Method) check() error {
	if len(m.Grid) == 0 || slices.ContainsFunc(m.Grid, func(s Setting) bool { return s.Learner == nil }) {
		return fmt.Errorf("method %q lacks a learner; "+
			"make it with compare.Fixed or compare.Tuned, and at least one value", m.Name)
	}
	return nil
}

// A Setting is one point of a grid.
type Setting struct {
	Name    string // such as "γ = 2"
	Learner rml.Learner
}

// Fixed returns a method with nothing to tune.
func Fixed(name string, l rml.Learner) Method { return Method{name, []Setting{{Learner: l}}} }

// Tuned returns a method with a setting for each value of one parameter. To tune
// several, fill in a [Method] with loops.
func Tuned[T any](name, parameter string, values []T, learner func(T) rml.Learner) Method {
	m := Method{Name: name}
	for _, v := range values {
		s := Setting{Name: fmt.Sprint(parameter, " = ", v)}
		notes := trail.Record(func() { s.Learner = learner(v) })
		if s.Learner != nil {
			s.Learner = made{s.Learner, [2]any{learner, v}, notes}
		}
		m.Grid = append(m.Grid, s)
	}
	return m
}

// made is a learner with the function and the value that it came from. A store can
// go by those when the learner holds a closure over the value.
type made struct {
	rml.Learner
	recipe [2]any
	notes  []trail.Note // what the function read
}

// A Metric is a named way to score a model. Set one of Score and OfModel.
type Metric struct {
	Name string
	// Higher says that a higher score is better.
	Higher bool
	Score  rml.Metric
	// OfModel is for a score that needs more than predictions, such as accuracy
	// under attack.
	OfModel func(ctx context.Context, m rml.Model, d *rml.Dataset) (float64, error)
	// Min and Max are the range of the scores, within which intervals stay. Either may be
	// infinite. If they are equal, as they are by default, there is no limit.
	Min, Max float64

	ofClass classMetric
	class   rml.Class
	ofAll   rml.Metric // the Score before Of, by which a store knows ofClass
}

// The metrics of package rml.
var (
	Accuracy         = Metric{Name: "accuracy", Higher: true, Score: rml.Accuracy, Max: 1}
	BalancedAccuracy = Metric{Name: "balanced accuracy", Higher: true, Score: rml.BalancedAccuracy, Max: 1}
	LogLoss          = Metric{Name: "log loss", Score: rml.LogLoss, Max: -math.Log(rml.MinProbability)}
	SquaredError     = Metric{Name: "squared error", Score: rml.SquaredError, Max: math.Inf(1)}
	AbsoluteError    = Metric{Name: "absolute error", Score: rml.AbsoluteError, Max: math.Inf(1)}
	R2               = Metric{Name: "R²", Higher: true, Score: rml.R2, Min: math.Inf(-1), Max: 1}
)

// The metrics of package rml that [Metric.Of] can turn to one class.
var (
	Precision        = byClass("precision", true, rml.Precision, rml.Class.Precision)
	Recall           = byClass("recall", true, rml.Recall, rml.Class.Recall)
	F1               = byClass("F1", true, rml.F1, rml.Class.F1)
	AUC              = byClass("AUC", true, rml.AUC, rml.Class.AUC)
	AveragePrecision = byClass("average precision", true, rml.AveragePrecision, rml.Class.AveragePrecision)
	CalibrationError = byClass("calibration error", false, rml.CalibrationError, rml.Class.CalibrationError)
)

// A classMetric is a method of [rml.Class].
type classMetric func(rml.Class, *rml.Predictions, *rml.Dataset) (float64, error)

func byClass(name string, higher bool, score rml.Metric, ofClass classMetric) Metric {
	return Metric{Name: name, Higher: higher, Score: score, Max: 1, ofClass: ofClass}
}

// Of returns the metric of one class against the rest, named as in "F1 of fraud". See [rml.Class].
func (m Metric) Of(class string) Metric {
	m.Name += " of " + class
	m.class = rml.Class(class)
	if m.Score != nil {
		m.ofAll = m.Score
		m.Score = nil // a store could not see into a function that held the class
	}
	return m
}

// scorer returns what scores predictions, or nil if the metric needs the model.
func (m Metric) scorer() rml.Metric {
	if m.Score != nil || m.class == "" {
		return m.Score
	}
	return func(p *rml.Predictions, d *rml.Dataset) (float64, error) { return m.ofClass(m.class, p, d) }
}

func usualMetric(s rml.Schema) Metric {
	if s.Task() == rml.Regression {
		return AbsoluteError
	}
	return Accuracy
}

// orUsual returns m, or the default if m is the zero value.
func (m Metric) orUsual(s rml.Schema) Metric {
	if m.Name == "" && m.Score == nil && m.OfModel == nil {
		return usualMetric(s)
	}
	return m
}

func (m Metric) check() error {
	if m.class != "" && m.ofClass == nil {
		return fmt.Errorf("there is no %s; only precision, recall, F1, AUC, average precision "+
			"and calibration error can be of one class", m.Name)
	}
	if !(m.Min <= m.Max) {
		return fmt.Errorf("metric %q has the range %g to %g; make Min no more than Max", m.Name, m.Min, m.Max)
	}
	if (m.scorer() == nil) == (m.OfModel == nil) {
		return fmt.Errorf("metric %q needs just one of Score and OfModel", m.Name)
	}
	return nil
}

// merit returns a score with the sign that makes more of it better.
func (m Metric) merit(score float64) float64 {
	if m.Higher {
		return score
	}
	return -score
}

// scoreOf scores a model on d.
func (m Metric) scoreOf(ctx context.Context, model rml.Model, d *rml.Dataset) (float64, error) {
	scores, _, err := evaluate(rml.WithProgress(ctx, nil), model, d, nil, []Metric{m})
	if err != nil {
		return 0, err
	}
	return scores[0], nil
}
