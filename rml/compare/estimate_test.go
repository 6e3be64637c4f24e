package compare

import (
	"bytes"
	"context"
	"math"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/knn"
	"github.com/rml-notebooks/robustml/rml/synth"
	"github.com/rml-notebooks/robustml/rml/tree"
)

func TestDifferencesAgreeWithSciPy(t *testing.T) {
	peer := fixture.JSON[struct {
		Base, Overall []float64
		Others        [][]float64
		Want          [][]float64
	}](t, "testdata/peers.json")
	r := Result{record: record{Metrics: []heading{{Name: "m"}}, Test: 0.2}}
	for j, scores := range append(peer.Others, peer.Base) {
		for seed, score := range scores {
			r.record.Runs = append(r.record.Runs, entry{Outcome: Outcome{Method: "abcd_"[j : j+1], Seed: uint64(seed), Scores: []float64{score}}})
		}
	}
	s := fixture.Must(r.Differences("m", "_"))
	for j, want := range peer.Want {
		e := s.Estimates[j]
		fixture.Near(t, e.Method, 1e-9, []float64{e.Mean, e.Low, e.High, e.P, e.Holm}, want...)
	}
	s = s.Where(func(e Estimate) bool { return e.Method <= "b" })
	s.Estimates[1].Table, s.Estimates[1].Method = "another", "a"
	e := s.Overall().Estimates[0]
	fixture.Near(t, "overall", 1e-9, []float64{e.Low, e.High, e.P}, peer.Overall...)
}

func TestNoIntervalWithoutSpread(t *testing.T) {
	for _, values := range [][]float64{{0.5}, {0.5, math.NaN()}, {0.1, 0.1, math.Nextafter(0.1, 1)}} {
		var e Estimate
		if e.fill(values, 0.25); !math.IsNaN(e.Low) || !math.IsNaN(e.P) || math.IsNaN(e.Mean) {
			t.Errorf("%v gives %+v", values, e)
		}
	}
}

// Two methods that differ only in which of two like features they use are equally
// good. On one finite table, one of them is lucky on most splits.
func TestIntervalsCoverTheTruth(t *testing.T) {
	const tables, seeds, t19 = 400, 20, 2.093
	for _, l := range []rml.Learner{tree.Learner{MaxDepth: 2}, knn.Learner{K: 1}} {
		methods := []Method{Fixed("first", oneFeature{0, l}), Fixed("second", oneFeature{1, l})}
		var corrected, naive int
		for seed := range uint64(tables) {
			d := fixture.Must(synth.Gaussians{Classes: 4}.Sample(seed))
			r := fixture.Must(Run(t.Context(), []Table{{Name: "t", Data: d}}, methods, Options{Splits: seeds}))
			if e := fixture.Must(r.Differences("accuracy", "first")).Estimates[0]; e.Low <= 0 && 0 <= e.High {
				corrected++
			}
			differences := make([]float64, seeds)
			for i := range differences {
				differences[i] = r.record.Runs[2*i+1].Scores[0] - r.record.Runs[2*i].Scores[0]
			}
			if mean, sd := stat.MeanStdDev(differences, nil); math.Abs(mean) <= t19*sd/math.Sqrt(seeds) {
				naive++
			}
		}
		t.Logf("%T: of %d intervals, %d cover the truth; uncorrected, %d", l, tables, corrected, naive)
		if corrected < 0.88*tables || corrected > 0.99*tables || naive > 0.7*tables {
			t.Error("want near 95%, and far fewer without the correction")
		}
	}
}

type oneFeature struct {
	j int
	rml.Learner
}

func (o oneFeature) Fit(ctx context.Context, d *rml.Dataset) (rml.Model, error) {
	s := d.Schema()
	s.Features = s.Features[o.j : o.j+1]
	return o.Learner.Fit(ctx, fixture.Must(s.Align(d)))
}

func TestStoredFit(t *testing.T) {
	stored := fixture.Must(os.ReadFile("testdata/fit.v1"))
	if _, ok := decodeFit(bytes.Replace(stored, []byte(" v1 "), []byte(" v2 "), 1), 2); ok {
		t.Error("read a fit of a newer version")
	}
	if f, ok := decodeFit(stored, 2); !ok || f.Validation != 0.75 || !slices.Equal(f.Test, []float64{0.875, 0.1}) {
		t.Errorf("got %+v, %v", f, ok)
	}
}
