package external

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/program"
)

// A Learner fits models in another process. Set Python or Command.
type Learner struct {
	// Python names a class with scikit-learn's fit and predict, such as "xgboost.XGBClassifier", or
	// a function that returns such an estimator. It may also be an expression that makes one, such
	// as "sklearn.svm.SVC(C=10)". Modules are imported as they are named, from the working folder too.
	Python string
	// Command is a program that speaks the protocol, and its arguments. With Python it is the
	// interpreter, and the default is $RML_PYTHON, or else python3.
	Command []string
	// Parameters are sent with each fit, as JSON. Python gets an int as an int, a float64 as a
	// float and nil as None. Learners that differ only in these share their processes.
	Parameters map[string]any
	// Seed is sent with each fit, modulo 2³¹. In Python it is each random_state that is not set.
	Seed uint64
	// Timeout is how long the program may take over one answer. The default is ten minutes, and
	// one minute for it to start.
	Timeout time.Duration
}

// Fit returns a model that holds what the program answered, and sends that back to predict.
func (l Learner) Fit(ctx context.Context, d *rml.Dataset) (rml.Model, error) {
	d, err := d.Training()
	if err := cmp.Or(err, l.check()); err != nil {
		return nil, err
	}
	q := newRequest("fit", d.Schema(), d)
	q.Y = d.Labels()
	q.Seed = new(l.Seed & math.MaxInt32)
	q.Parameters = typed(l.Parameters)
	if weights := d.Weights(); slices.ContainsFunc(weights, func(w float64) bool { return w != 1 }) {
		q.Weights = weights
	}
	l.Command = slices.Clone(l.Command)
	a, version, err := l.ask(ctx, q)
	if err != nil {
		return nil, err
	}
	if a.Model == nil {
		return nil, l.fault(errors.New(`its answer to fit has no "model"; give it one, of any shape`))
	}
	return &model{learner: l, version: version, schema: d.Schema(), state: a.Model}, nil
}

func (l Learner) check() error {
	switch {
	case l.Python == "" && len(l.Command) == 0:
		return errors.New(`external: there is no program; set Command, or Python as in "sklearn.svm.SVC"`)
	case l.Timeout < 0:
		return fmt.Errorf("external: Timeout is %v; use 0 for the default", l.Timeout)
	}
	return nil
}

// With returns l with one more parameter. It suits the function that compare.Tuned takes.
func (l Learner) With(parameter string, value any) Learner {
	parameters := map[string]any{}
	maps.Copy(parameters, l.Parameters)
	parameters[parameter] = value
	l.Parameters = parameters
	return l
}

// Ladder returns the ladder that is l with each value of a parameter, given from the simplest
// model to the most complex. The values are sent as integers if they are all whole.
func (l Learner) Ladder(parameter string, values ...float64) rml.Ladder {
	return rml.LadderOf(parameter, values, func(v float64) rml.Learner {
		return l.With(parameter, program.Typed(v, values))
	})
}

// name is what errors call the program.
func (l Learner) name() string {
	return strings.TrimSpace(strings.Join(l.Command, " ") + " " + l.Python)
}

func (l Learner) fail(err error) error { return fmt.Errorf("external: %s: %w", l.name(), err) }

func (l Learner) fault(err error) error { return program.Fault{Err: l.fail(err)} }

// A model needs no process of its own, and any that runs the same program can serve it.
type model struct {
	learner Learner
	version string
	schema  rml.Schema
	state   json.RawMessage
}

func (m *model) Schema() rml.Schema { return m.schema.Clone() }

func (m *model) Predict(ctx context.Context, d *rml.Dataset) (*rml.Predictions, error) {
	d, err := m.schema.Align(d)
	if err != nil {
		return nil, err
	}
	q := newRequest("predict", m.schema, d)
	q.Model = m.state
	a, version, err := m.learner.ask(ctx, q)
	if err != nil {
		return nil, err
	}
	if version != m.version {
		return nil, m.learner.fault(errors.New("it has changed since the model was fitted; fit again"))
	}
	p, err := a.predictions(m.Schema(), d)
	if err != nil {
		return nil, m.learner.fault(err)
	}
	return p, nil
}
