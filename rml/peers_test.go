package rml_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/rml-notebooks/robustml/data"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/knn"
	"github.com/rml-notebooks/robustml/rml/linear"
	"github.com/rml-notebooks/robustml/rml/tree"
)

// testdata/peers.py wrote the expected predictions, and says how.
func TestLearnersAgreeWithScikitLearn(t *testing.T) {
	type peerCase struct {
		Table, Learner string
		Weighted       bool
		Stride         int
		Rows           []int
		Want           [][]float64
	}
	learners := map[string]struct {
		rml.Learner
		tolerance float64
	}{
		"least squares":   {linear.Ridge{}, 1e-8},
		"ridge":           {linear.Ridge{Penalty: 10}, 1e-8},
		"quadratic ridge": {linear.Ridge{Penalty: 10, Degree: 2}, 1e-8},
		"ridge classes":   {linear.Ridge{Penalty: 10}, 0},
		"logistic":        {linear.Logistic{Penalty: 2}, 1e-5},
		"tree":            {tree.Learner{MaxDepth: 5}, 1e-8},
		"neighbours":      {knn.Learner{K: 7}, 1e-8},
	}
	tables := map[string]*rml.Dataset{}
	for _, table := range data.Tables() {
		tables[table.Name] = must(rml.FromFrame(table.Frame(), table.Label))
	}
	for _, c := range fixture.JSON[struct{ Cases []peerCase }](t, "testdata/sklearn.json").Cases {
		t.Run(fmt.Sprintf("%s/%s/weighted=%v", c.Table, c.Learner, c.Weighted), func(t *testing.T) {
			t.Parallel()
			d, learner := tables[c.Table], learners[c.Learner]
			weights, seen := make([]float64, d.Len()), 0
			for i := range weights {
				if i%3 == 0 {
					continue
				}
				if seen++; (seen-1)%c.Stride == 0 {
					if weights[i] = 1; c.Weighted {
						weights[i] = 0.5 + float64(i%4)
					}
				}
			}
			model := must(learner.Fit(t.Context(), must(d.WithWeights(weights))))
			p := must(model.Predict(t.Context(), must(d.Subset(c.Rows))))
			if len(c.Rows) < 20 {
				t.Fatalf("only %d rows to compare", len(c.Rows))
			}
			for i, want := range c.Want {
				got := p.Values.RawRowView(i)
				if len(want) == 1 {
					got = p.Labels()[i:]
				}
				for k := range want {
					if !(math.Abs(got[k]-want[k]) <= learner.tolerance*max(1, math.Abs(want[k]))) {
						t.Errorf("row %d, output %d: got %.10g, want %.10g", c.Rows[i], k, got[k], want[k])
					}
				}
			}
		})
	}
}
