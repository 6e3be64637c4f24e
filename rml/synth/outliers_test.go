package synth_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/synth"
)

func TestOutliers(t *testing.T) {
	d := fixture.Must(synth.Curve{Rows: 4000}.Sample(0)) // a sine, whose standard deviation is √½
	for o, wantMean := range map[synth.Outliers]float64{{Rate: 0.25}: 0, {Rate: 0.25, Upward: true}: 5} {
		noisy, moved, err := o.Corrupt(d, 1)
		if err != nil {
			t.Fatal(err)
		}
		var moves []float64
		for i := range d.Len() {
			move := (noisy.Label(i) - d.Label(i)) * math.Sqrt2
			if size := math.Abs(move); moved[i] && size >= 2.5 && size <= 7.5 {
				moves = append(moves, move)
			} else if moved[i] || move != 0 {
				t.Fatalf("row %d moved by %g, and is marked %v", i, move, moved[i])
			}
		}
		if mean := stat.Mean(moves, nil); len(moves) < 890 || len(moves) > 1110 || math.Abs(mean-wantMean) > 0.7 {
			t.Errorf("%+v moved %d rows, by %g on average", o, len(moves), mean)
		}
	}
	corrupt := func(o synth.Outliers, d *rml.Dataset) error {
		_, _, err := o.Corrupt(d, 0)
		return err
	}
	fixture.Refusals{
		"from 0 to 1": corrupt(synth.Outliers{Rate: 2}, d),
		"positive":    corrupt(synth.Outliers{Size: -1}, d),
		"no rows":     corrupt(synth.Outliers{}, nil),
		"no scale":    corrupt(synth.Outliers{}, fixture.Must(d.Subset([]int{0, 0}))),
	}.Check(t)
}
