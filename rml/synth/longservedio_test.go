package synth_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/synth"
)

func TestLongServedio(t *testing.T) {
	g := synth.LongServedio{N: 4, K: 3, Gamma: 0.1, Rows: 4000}
	clean, noisy, drawn := must(g.Clean()), must(g.Noisy()), must(g.Sample(0))
	points := []float64{1, 0, 0.1, -0.1, 0.1, -0.1, 0.1, 0.3}
	fixture.Near(t, "clean", 1e-15, append(clean.Matrix().RawMatrix().Data, clean.Labels()...), append(points, 1, 1, 1, 1)...)
	fixture.Near(t, "noisy", 1e-15, noisy.Matrix().RawMatrix().Data, append(points, points...)...)
	fixture.Near(t, "labels and weights", 0, append(noisy.Labels(), noisy.Weights()...), 1, 1, 1, 1, 0, 0, 0, 0, 4, 4, 4, 4, 1, 1, 1, 1)
	fixture.Near(t, "truth", 1e-15, must(g.Truth(clean)).Mean.RawRowView(2), 0.2, 0.8)
	labels, heights := drawn.Labels(), drawn.Column(1)
	floats.AddConst(-0.8, labels)
	floats.AddConst(-0.025, heights)
	meanIsZero(t, "labels", labels)
	meanIsZero(t, "x2", heights)
	fixture.Refusals{
		"N:-1":      fixture.Err(synth.LongServedio{N: -1}.Noisy()),
		"Gamma:NaN": fixture.Err(synth.LongServedio{Gamma: math.NaN()}.Clean()),
		"limit":     fixture.Err(synth.LongServedio{K: math.Inf(1)}.Sample(0)),
	}.Check(t)
}

func TestLongServedio21(t *testing.T) {
	g := synth.LongServedio21{Rows: 8000}
	d := must(g.Sample(0))
	truth, shares := must(g.Truth(d)), map[[2]float64]float64{}
	for i := range d.Len() {
		x, sign := d.Row(i), 2*d.Label(i)-1
		shares[[2]float64{sign * floats.Sum(x[:11]), sign * floats.Sum(x[11:])}] += 1.0 / 8000
		if truth.Mean.At(i, int(d.Label(i))) != 1 {
			t.Fatalf("the truth is wrong at row %d", i)
		}
	}
	got := []float64{shares[[2]float64{11, 10}], shares[[2]float64{11, -10}], shares[[2]float64{-1, 2}], float64(len(shares)), floats.Sum(d.Labels()) / 8000}
	fixture.Near(t, "kinds of row, and positives", 0.025, got, 0.25, 0.25, 0.5, 3, 0.5)
}
