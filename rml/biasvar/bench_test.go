package biasvar_test

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/rml-notebooks/robustml/data"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/biasvar"
	"github.com/rml-notebooks/robustml/rml/knn"
	"github.com/rml-notebooks/robustml/rml/linear"
	"github.com/rml-notebooks/robustml/rml/synth"
	"github.com/rml-notebooks/robustml/rml/tree"
)

func digits() *rml.Dataset { return must(rml.FromFrame(data.Digits(), "label")) }

func usualLadders() []rml.Ladder {
	return []rml.Ladder{
		tree.Depths(1, 12),
		knn.Ks(1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64),
		linear.Ridge{}.Penalties(rml.LogSpace(1e4, 0.1, 20)...),
	}
}

// BenchmarkSweep times 200 replicates on the digits table.
func BenchmarkSweep(b *testing.B) {
	d := digits()
	for _, ladder := range usualLadders() {
		b.Run(ladder.Axis().Name, func(b *testing.B) {
			for b.Loop() {
				must(biasvar.Sweep(b.Context(), d, ladder, biasvar.Options{Replicates: 200}))
			}
		})
	}
}

// BenchmarkTwoCores reports how many times as fast a sweep of 200 replicates is on two
// cores as on one, by the best time of each. It needs two idle cores.
func BenchmarkTwoCores(b *testing.B) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	names := []string{"digits", "friedman"}
	for i, d := range []*rml.Dataset{digits(), must(synth.Friedman{Rows: 3000, Noise: 1}.Sample(1))} {
		for _, ladder := range usualLadders() {
			b.Run(names[i]+"/"+ladder.Axis().Name, func(b *testing.B) {
				best := map[int]time.Duration{1: time.Hour, 2: time.Hour}
				for b.Loop() {
					for cores := range best {
						runtime.GOMAXPROCS(cores)
						start := time.Now()
						must(biasvar.Sweep(b.Context(), d, ladder, biasvar.Options{Replicates: 200}))
						best[cores] = min(best[cores], time.Since(start))
					}
				}
				b.ReportMetric(best[1].Seconds(), "s-on-one")
				b.ReportMetric(float64(best[1])/float64(best[2]), "speed-up")
			})
		}
	}
}

// BenchmarkMemory reports the most live heap seen at ten moments of a tree sweep.
func BenchmarkMemory(b *testing.B) {
	d := digits()
	for _, replicates := range []int{20, 200, 2000} {
		b.Run(fmt.Sprint("replicates=", replicates), func(b *testing.B) {
			var peak uint64
			ctx := rml.WithProgress(b.Context(), func(p rml.Progress) {
				if p.Done%(replicates/10) == 0 {
					var m runtime.MemStats
					runtime.GC()
					runtime.ReadMemStats(&m)
					peak = max(peak, m.HeapAlloc)
				}
			})
			for b.Loop() {
				must(biasvar.Sweep(ctx, d, tree.Depths(1, 12), biasvar.Options{Replicates: replicates}))
			}
			b.ReportMetric(float64(peak)/1e6, "live-MB")
		})
	}
}

// BenchmarkDifficulty times every per-row figure for 50,000 rows at 20 steps.
func BenchmarkDifficulty(b *testing.B) {
	d := must(synth.Friedman{Rows: 50000, Noise: 1}.Sample(1))
	r := must(biasvar.Sweep(b.Context(), d, tree.Depths(1, 20), biasvar.Options{Replicates: 20}))
	for b.Loop() {
		if df := must(r.Difficulty(biasvar.DifficultyOptions{})).Frame(); df.Nrow() != d.Len() {
			b.Fatal(df.Err)
		}
	}
}
