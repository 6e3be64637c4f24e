package compare

import (
	"context"
	"fmt"

	"github.com/rml-notebooks/robustml/internal/trail"
	"github.com/rml-notebooks/robustml/rml"
)

// A Table is a data set whose labels are taken to be right.
type Table struct {
	Name string
	Data *rml.Dataset
}

// A Method is a learner with the settings among which tuning may choose.
type Method struct {
	Name string
	// Grid has at least one setting. Of settings that tie, the first is chosen.
	Grid []Setting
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
}

// The metrics of package rml.
var (
	Accuracy         = Metric{Name: "accuracy", Higher: true, Score: rml.Accuracy}
	BalancedAccuracy = Metric{Name: "balanced accuracy", Higher: true, Score: rml.BalancedAccuracy}
	AUC              = Metric{Name: "AUC", Higher: true, Score: rml.AUC}
	LogLoss          = Metric{Name: "log loss", Score: rml.LogLoss}
	SquaredError     = Metric{Name: "squared error", Score: rml.SquaredError}
	AbsoluteError    = Metric{Name: "absolute error", Score: rml.AbsoluteError}
	R2               = Metric{Name: "R²", Higher: true, Score: rml.R2}
)
