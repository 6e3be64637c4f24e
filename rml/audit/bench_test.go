package audit_test

import (
	"fmt"
	"testing"

	"github.com/rml-notebooks/robustml/rml/audit"
	"github.com/rml-notebooks/robustml/rml/synth"
)

// BenchmarkRun audits three overlapping classes with a tenth of their labels wrong.
func BenchmarkRun(b *testing.B) {
	for _, size := range [][2]int{{1000, 30}, {5000, 20}, {50_000, 20}, {500_000, 20}} {
		b.Run(fmt.Sprintf("%dx%d", size[0], size[1]), func(b *testing.B) {
			d, flipped := corrupt(must(synth.Gaussians{Classes: 3, Features: size[1], Rows: size[0]}.Sample(1)),
				synth.Symmetric{Rate: 0.1}, 1)
			var r *audit.Report
			for b.Loop() {
				r = must(audit.Run(b.Context(), d, audit.Options{}))
			}
			b.ReportMetric(precision(r, flipped), "precision")
		})
	}
}

// BenchmarkDiamonds audits every diamond, with other prices slipped each time.
func BenchmarkDiamonds(b *testing.B) {
	least, most := 1.0, 0.0
	for seed := uint64(0); b.Loop(); seed++ {
		_, noisy, wrong := slipped(53_940, seed)
		p := precision(must(audit.Run(b.Context(), noisy, audit.Options{})), wrong)
		least, most = min(least, p), max(most, p)
	}
	b.ReportMetric(least, "least-precision")
	b.ReportMetric(most, "most-precision")
}
