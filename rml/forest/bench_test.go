package forest_test

import (
	"fmt"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/forest"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/random"
	"github.com/rml-notebooks/robustml/rml/tree"
)

// noisy returns a table whose class is the largest of its first features. A fifth of the
// labels are drawn at random, which makes trees deep. It is new, so sorting it is timed.
func noisy(rows, features, classes int) *rml.Dataset {
	rng, x, y := random.New(1, "benchmark", 0), mat.NewDense(rows, features, nil), make([]float64, rows)
	for i := range y {
		row := x.RawRowView(i)
		for j := range row {
			if row[j] = rng.NormFloat64(); j < classes && row[j] > row[int(y[i])] {
				y[i] = float64(j)
			}
		}
		if rng.IntN(5) == 0 {
			y[i] = float64(rng.IntN(classes))
		}
	}
	return fixture.Must(rml.New(rml.Schema{Classes: named(classes).Schema().Classes}, x, y))
}

func benchmark(b *testing.B, run func(d *rml.Dataset) error) {
	for _, size := range [][3]int{{1000, 30, 2}, {1000, 30, 30}, {50_000, 20, 2}, {50_000, 20, 20}} {
		b.Run(fmt.Sprintf("%dx%d/classes=%d", size[0], size[1], size[2]), func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				d := noisy(size[0], size[1], size[2])
				b.StartTimer()
				if err := run(d); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkTree(b *testing.B) {
	benchmark(b, func(d *rml.Dataset) error { return fixture.Err(tree.Learner{}.Fit(b.Context(), d)) })
}

func BenchmarkForest(b *testing.B) {
	benchmark(b, func(d *rml.Dataset) error { return fixture.Err(forest.Learner{}.Fit(b.Context(), d)) })
}

func BenchmarkExtraOutOfBag(b *testing.B) {
	benchmark(b, func(d *rml.Dataset) error { return fixture.Err(forest.Learner{Extra: true}.OutOfBag(b.Context(), d)) })
}
