package moda

import (
	"fmt"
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

// BenchmarkAccuracy compares test accuracy with that of scikit-learn's two gradient
// boosters, at their defaults, on the same ten splits.
func BenchmarkAccuracy(b *testing.B) {
	for _, c := range fixture.JSON[peers](b, "testdata/sklearn.json").Accuracies {
		b.Run(c.Table, func(b *testing.B) {
			source := must(data.Find(c.Table))
			d := must(rml.FromFrame(source.Frame(), source.Label))
			var ours, gaps []float64
			chosen := map[string]int{}
			for split, theirs := range c.Classic {
				train, test := hashed(d, split)
				l := choose(b, train)
				ours = append(ours, must(rml.Score(b.Context(), must(l.Fit(b.Context(), train)), test, rml.Accuracy)))
				gaps = append(gaps, ours[split]-theirs)
				chosen[fmt.Sprintf("%T", l.Oracle)]++
			}
			b.Log(chosen)
			b.ReportMetric(100*stat.Mean(ours, nil), "%moda")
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

// choose returns the architecture and the round with the least squared error on a
// quarter of the rows, having fitted the rest.
func choose(b *testing.B, d *rml.Dataset) (best Learner) {
	split, least := must(rml.Holdout(d, 0.25, 0)), math.Inf(1)
	rounds := []int{2, 3, 5, 8, 12, 20, 30, 50, 75, 100, 150, 200, 300}
	for _, l := range []Learner{
		{Oracle: Linear{}, Shrinkage: 0.5},
		{Oracle: Tree{}, MinLeaf: 5},
		{Oracle: AlternatingTree{}, Shrinkage: 0.2, MinLeaf: 5},
		{Oracle: Neighbours{}, Shrinkage: 0.2},
		{Oracle: BranchingProgram{}, Shrinkage: 0.2, MinLeaf: 5},
	} {
		for step, p := range must(must(l.AtRounds(rounds...).Fit(b.Context(), split.Train)).Predict(b.Context(), split.Test)) {
			if cost := must(rml.SquaredError(p, split.Test)); cost < least {
				best, least = l, cost
				best.Rounds = rounds[step]
			}
		}
	}
	return best
}
