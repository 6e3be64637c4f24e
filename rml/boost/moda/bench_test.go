package moda

import (
	"math"
	"runtime"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/data"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/random"
)

// large returns 50,000 rows of 20 normal features, with noisy labels.
func large(logit func(x []float64) float64) *rml.Dataset {
	rng := random.New(0, "benchmark", 0)
	x, y := make([]float64, 50000*20), make([]float64, 50000)
	for i := range x {
		x[i] = rng.NormFloat64()
	}
	for i := range y {
		if rng.Float64()*(1+math.Exp(-logit(x[20*i:][:20]))) < 1 {
			y[i] = 1
		}
	}
	return table(x, y)
}

// An additive truth is the hard case for an alternating tree, as it favours large nodes.
func BenchmarkSplits(b *testing.B) {
	for _, truth := range []struct {
		name  string
		logit func(x []float64) float64
	}{
		{"interacting", func(x []float64) float64 { return 2*x[0]*x[1] + 2*math.Sin(2*x[2]) + x[3]*x[3] - 1 + x[4] }},
		{"additive", func(x []float64) float64 { return 10 * stat.Mean(x, nil) }},
	} {
		d := large(truth.logit)
		for _, name := range []string{"tree", "alternating"} {
			b.Run(truth.name+"/"+name, func(b *testing.B) {
				for b.Loop() {
					if h := run(Learner{Oracle: architectures[name], Rounds: 201}, d); h.Rounds() != 201 {
						b.Fatalf("stopped after %d rounds", h.Rounds())
					}
				}
				var m runtime.MemStats
				runtime.ReadMemStats(&m)
				b.ReportMetric(float64(m.Sys)/1e6, "process-MB")
			})
		}
	}
}

// BenchmarkAccuracy compares the test accuracy of ForTables with that of XGBoost and of
// scikit-learn's two gradient boosters, at their defaults, on the same ten splits.
func BenchmarkAccuracy(b *testing.B) {
	xgboost := fixture.JSON[struct{ Accuracies map[string][]float64 }](b, "testdata/xgboost.json").Accuracies
	for _, c := range fixture.JSON[peers](b, "testdata/sklearn.json").Accuracies {
		b.Run(c.Table, func(b *testing.B) {
			source := must(data.Find(c.Table))
			d := must(rml.FromFrame(source.Frame(), source.Label))
			var zero, ours, gaps []float64
			for split, theirs := range xgboost[c.Table] {
				var s rml.Split
				s.Train, s.Test = hashed(d, split)
				zero = append(zero, must(s.Score(b.Context(), Learner{}, rml.Accuracy)))
				ours = append(ours, must(s.Score(b.Context(), ForTables(), rml.Accuracy)))
				gaps = append(gaps, ours[split]-theirs)
			}
			b.ReportMetric(100*stat.Mean(zero, nil), "%zero-value")
			b.ReportMetric(100*stat.Mean(ours, nil), "%for-tables")
			b.ReportMetric(100*stat.Mean(xgboost[c.Table], nil), "%xgboost")
			b.ReportMetric(100*stat.Mean(c.Classic, nil), "%classic")
			b.ReportMetric(100*stat.Mean(c.Histogram, nil), "%histogram")
			b.ReportMetric(100*stat.StdDev(gaps, nil), "sd-of-gap")
		})
	}
}

// hashed makes the split that testdata/peers.py makes.
func hashed(d *rml.Dataset, split int) (train, test *rml.Dataset) {
	var rows [2][]int
	for i := range d.Len() {
		hash := 1
		for range 5 {
			hash = hash * (1000003*(split+1) + 7919*i) % math.MaxInt32
		}
		rows[min(hash%4, 1)] = append(rows[min(hash%4, 1)], i)
	}
	return must(d.Subset(rows[1])), must(d.Subset(rows[0]))
}
