package compare_test

import (
	"context"
	"slices"
	"testing"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/compare"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/knn"
	"github.com/rml-notebooks/robustml/rml/synth"
)

// A witness keeps the rows that it is fitted to.
type witness struct{ rows **rml.Dataset }

func (w witness) Fit(ctx context.Context, d *rml.Dataset) (rml.Model, error) {
	*w.rows = d
	return knn.Learner{}.Fit(ctx, d)
}

// told returns what an oracle is told of a noise, and checks its wrong rows.
func told(t *testing.T, d *rml.Dataset, noises ...compare.Noise) (noise compare.TrueNoise) {
	var rows *rml.Dataset
	oracle := compare.Tuned("oracle", "k", []int{1}, func(int) rml.Learner {
		return compare.Oracle(func(n compare.TrueNoise) rml.Learner {
			noise = n
			return witness{&rows}
		})
	})
	must(compare.Run(t.Context(), []compare.Table{{Name: "d", Data: d}}, []compare.Method{oracle},
		compare.Options{Splits: 1, Noises: noises}))
	for i, id := range rows.IDs() {
		if noise.Wrong[i] != (rows.Label(i) != d.Label(id)) {
			t.Fatalf("row %d is said to be wrong: %v", id, noise.Wrong[i])
		}
	}
	return noise
}

func TestOraclesAreToldTheNoise(t *testing.T) {
	d := must(synth.Gaussians{Rows: 3000, Classes: 3}.Sample(1))
	counted := compare.PairFlip(0.3)
	counted.Chances = nil
	for _, c := range []struct {
		noise           compare.Noise
		tolerance, rate float64
		transition      []float64
	}{
		{compare.Symmetric(0.2), 1e-12, 0.2, []float64{0.8, 0.1, 0.1, 0.1, 0.8, 0.1, 0.1, 0.1, 0.8}},
		{compare.PairFlip(0.3), 1e-12, 0.3, []float64{0.7, 0.3, 0, 0, 0.7, 0.3, 0.3, 0, 0.7}},
		{counted, 0.05, 0.3, []float64{0.7, 0.3, 0, 0, 0.7, 0.3, 0.3, 0, 0.7}},
		{compare.Asymmetric(0.3), 0.01, 0.2, []float64{0.7, 0.3, 0, 0, 0.7, 0.3, 0, 0, 1}},
		{compare.InstanceDependent(0.2), 0.03, 0.2, []float64{0.8, 0.1, 0.1, 0.1, 0.8, 0.1, 0.1, 0.1, 0.8}},
		{compare.Imbalance(0.5), 1e-12, 0, []float64{1, 0, 0, 0, 1, 0, 0, 0, 1}},
	} {
		n := told(t, d, c.noise)
		fixture.Near(t, c.noise.Name, c.tolerance, append(slices.Concat(n.Transition...), n.Rate), append(c.transition, c.rate)...)
	}
	n := told(t, must(synth.Friedman{Rows: 1000}.Sample(1)), compare.Outliers(0.2))
	fixture.Near(t, "outliers", 0.05, []float64{n.Rate, float64(len(n.Transition))}, 0.2, 0)
	fixture.Refusals{"outside one": fixture.Err(compare.Oracle(nil).Fit(t.Context(), d))}.Check(t)
}

func byRate(n compare.TrueNoise) rml.Learner { return knn.Learner{K: 1 + int(2e10*n.Rate)} }

// Two rates may flip the same rows, and still be told apart by an oracle.
func TestStoreKnowsWhatAnOracleWasTold(t *testing.T) {
	tables := []compare.Table{{Name: "d", Data: must(synth.Moons{Rows: 200, Spread: 0.6}.Sample(1))}}
	methods := []compare.Method{compare.Fixed("oracle", compare.Oracle(byRate))}
	store := t.TempDir()
	for _, rate := range []float64{0, 1e-9} {
		o := compare.Options{Splits: 1, Noises: []compare.Noise{compare.Symmetric(rate)}}
		want := must(compare.Run(t.Context(), tables, methods, o)).Runs()[0].Scores
		o.Store = store
		fixture.Near(t, "the stored score", 0, must(compare.Run(t.Context(), tables, methods, o)).Runs()[0].Scores, want...)
	}
}
