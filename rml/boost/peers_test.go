package boost_test

import (
	"fmt"
	"testing"

	"github.com/rml-notebooks/robustml/data"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/boost"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/tree"
)

// testdata/peers.py wrote the expected votes and classes, and says how.
func TestAgreesWithScikitLearn(t *testing.T) {
	type peerCase struct {
		Table           string
		Depth           int
		Weighted        bool
		Rows            []int
		Alphas, Classes []float64
	}
	for _, c := range fixture.JSON[struct{ Cases []peerCase }](t, "testdata/sklearn.json").Cases {
		t.Run(fmt.Sprintf("%s/depth=%d/weighted=%v", c.Table, c.Depth, c.Weighted), func(t *testing.T) {
			if len(c.Alphas) < 10 || len(c.Rows) < 50 {
				t.Fatalf("only %d rounds and %d rows to compare", len(c.Alphas), len(c.Rows))
			}
			d := fixture.Must(rml.FromFrame(fixture.Must(data.Find(c.Table)).Frame(), "label"))
			weights := d.Weights()
			for i := range weights {
				if i%3 == 0 {
					weights[i] = 0
				} else if c.Weighted {
					weights[i] = 0.5 + float64(i%4)
				}
			}
			l := boost.AdaBoost{Rounds: len(c.Alphas)}
			if c.Depth > 1 {
				l.Weak = tree.Learner{MaxDepth: c.Depth}
			}
			m := fit(l, fixture.Must(d.WithWeights(weights)))
			fixture.Near(t, "votes", 1e-8, m.Frame().Col("alpha").Float(), c.Alphas...)
			fixture.Near(t, "classes", 0, predict(m, fixture.Must(d.Subset(c.Rows))).Labels(), c.Classes...)
		})
	}
}
