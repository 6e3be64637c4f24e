package catalogue_test

import (
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/catalogue"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/value"
	"github.com/rml-notebooks/robustml/rml/synth"
)

// An installed command has no source in which to see what a function literal captures,
// so it could not store the fits of a learner that held one.
func TestNoLearnerHoldsAFunctionLiteral(t *testing.T) {
	for _, d := range []*rml.Dataset{fixture.Must(synth.Moons{}.Sample(0)), fixture.Must(synth.Curve{}.Sample(0))} {
		for _, method := range append(catalogue.Methods(d.Schema()), catalogue.Oracles(d.Schema())...) {
			check := func(f reflect.Value) (string, error) {
				if name := runtime.FuncForPC(f.Pointer()).Name(); strings.Contains(name, ".func") {
					t.Errorf("%s holds %s", method.Name, name)
				}
				return "", nil
			}
			for _, setting := range method.Grid {
				learner := reflect.ValueOf(setting.Learner)
				if learner.Type().Name() == "made" { // It also holds the function given to Tuned.
					learner = learner.Field(0)
				}
				fixture.Must(value.Digest(learner.Interface(), value.Observer{Func: check, AllFields: true}))
			}
		}
	}
}
