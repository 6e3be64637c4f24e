package gbdt_test

import (
	"fmt"
	"testing"

	"github.com/rml-notebooks/robustml/rml/boost/gbdt"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/synth"
)

func BenchmarkBooster(b *testing.B) {
	for _, rows := range []int{10_000, 100_000} {
		clouds := synth.Gaussians{Features: 20, Rows: rows}
		l := gbdt.Learner{Rounds: 200}
		b.Run(fmt.Sprint("fit/", rows), func(b *testing.B) {
			for b.Loop() {
				fixture.Must(l.Fit(b.Context(), fixture.Must(clouds.Sample(1)))) // a new table, not yet sorted
			}
		})
		b.Run(fmt.Sprint("predict/", rows), func(b *testing.B) {
			d := fixture.Must(clouds.Sample(1))
			m := fixture.Must(l.Fit(b.Context(), d))
			for b.Loop() {
				fixture.Must(m.Predict(b.Context(), d))
			}
		})
	}
}
