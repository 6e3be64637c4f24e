package biasvar_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/biasvar"
	"github.com/rml-notebooks/robustml/rml/knn"
	"github.com/rml-notebooks/robustml/rml/shard"
	"github.com/rml-notebooks/robustml/rml/synth"
	"github.com/rml-notebooks/robustml/rml/tree"
)

// unprepared hides a ladder's short cut.
type unprepared struct{ rml.Ladder }

func TestPreparedSweepsAreThePlainOnes(t *testing.T) {
	const rows = 203
	weights, groups := make([]float64, rows), make([]int, rows)
	for i := range rows {
		weights[i], groups[i] = float64(1+i%3), i%50
	}
	idle := slices.Clone(weights)
	clear(idle[:20])
	numbers, classes := must(synth.Friedman{Rows: rows, Noise: 1}.Sample(1)), must(synth.Moons{Rows: rows}.Sample(1))
	for name, c := range map[string]struct {
		d *rml.Dataset
		o biasvar.Options
	}{
		"numbers":  {numbers, biasvar.Options{Replicates: 130}},
		"weights":  {numbers, biasvar.Options{Replicates: 30, Fraction: 0.6, TrainingWeights: weights}},
		"log loss": {classes, biasvar.Options{Replicates: 30, Loss: biasvar.Log, TrainingWeights: idle}},
		"groups":   {must(classes.WithGroups(groups)), biasvar.Options{Replicates: 30, Loss: biasvar.ZeroOne}},
	} {
		for _, ladder := range []rml.Ladder{knn.Ks(1, 2, 3, 5, 8), tree.Depths(0, 7)} {
			t.Run(name+"/"+ladder.Axis().Name, func(t *testing.T) {
				o, dir := c.o, t.TempDir()
				o.Workers = 1
				one := must(biasvar.Sweep(t.Context(), c.d, ladder, o))
				checkSame(t, one, must(biasvar.Sweep(t.Context(), c.d, unprepared{ladder}, o)))

				o.Workers = 5
				if !bytes.Equal(must(must(biasvar.Sweep(t.Context(), c.d, ladder, o)).MarshalBinary()), must(one.MarshalBinary())) {
					t.Error("five workers give another result than one")
				}
				for i := range 3 {
					saveShard(t, dir, c.d, ladder, o, shard.Shard{Index: i, Count: 3})
				}
				checkSame(t, must(biasvar.Merge(t.Context(), must(shard.Open(dir)))), one)
			})
		}
	}
}

func TestRoundingDoesNotLiftARowOverTheThreshold(t *testing.T) {
	row := func(e float64) biasvar.Curve {
		return biasvar.Curve{Axis: rml.Axis{Name: "c", Values: []float64{1, 2}}, Error: []float64{1, e}, Bias: []float64{1, e}, Variance: []float64{0, 0}}
	}
	r := must(biasvar.FromCurves(row(0.3+1e-16), row(0.3+1e-9)))
	if rows := must(r.Difficulty(biasvar.DifficultyOptions{Threshold: 0.3})).Rows; rows[0].OverThreshold || !rows[1].OverThreshold {
		t.Errorf("got %+v, want only the second over the threshold", rows)
	}
}
