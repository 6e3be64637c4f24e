package svm_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/rml-notebooks/robustml/data"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/svm"
)

// testdata/peers.py wrote the expected values, and says how.
func TestAgreesWithScikitLearn(t *testing.T) {
	type peerCase struct {
		Table, Kernel         string
		Weighted              bool
		C, Nu                 float64
		Rows                  []int
		Objectives, Decisions []float64
	}
	kernels := map[string]svm.Kernel{"linear": svm.Linear{}, "poly": svm.Polynomial{Gamma: 0.02}, "rbf": svm.RBF{Gamma: 0.1}}
	tables := map[string]*rml.Dataset{
		"breast-cancer": fixture.Must(rml.FromFrame(data.BreastCancer(), "label")),
		"wine":          fixture.Must(rml.FromFrame(data.Wine(), "label")),
	}
	for _, c := range fixture.JSON[struct{ Cases []peerCase }](t, "testdata/sklearn.json").Cases {
		t.Run(fmt.Sprintf("%s/%s/C=%g/nu=%g/weighted=%v", c.Table, c.Kernel, c.C, c.Nu, c.Weighted), func(t *testing.T) {
			d := tables[c.Table]
			weights := d.Weights()
			for i := range weights {
				if i%3 == 0 {
					weights[i] = 0
				} else if c.Weighted {
					weights[i] = float64(1 + i%4)
				}
			}
			var l rml.Learner = svm.Learner{C: c.C, Kernel: kernels[c.Kernel], Options: exact}
			if c.Nu > 0 {
				l = svm.Nu{Nu: c.Nu, Kernel: kernels[c.Kernel], Options: exact}
			}
			m := fit(l, fixture.Must(d.WithWeights(weights)))
			// Its kernel cache has single precision, which limits the agreement.
			fixture.Near(t, "decisions", 2e-4, decisions(m, fixture.Must(d.Subset(c.Rows))), c.Decisions...)
			for i, machine := range m.Machines() {
				if got, want := machine.Objective, c.Objectives[i]; !(math.Abs(got/want-1) < 1e-5) {
					t.Errorf("machine %d has the objective %.9g, want %.9g", i, got, want)
				}
			}
		})
	}
}
