package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

func inLane(bundle []float64, lane, lanes int) (v []float64) {
	for at := lane; at < len(bundle); at += lanes {
		v = append(v, bundle[at])
	}
	return v
}

func TestTallyGivesMeanAndScatter(t *testing.T) {
	everyWay(t, func(t *testing.T, rng *rand.Rand) {
		const draws = 6
		for trial := range 39 {
			lanes, length, rows := 1+trial%13, 1+trial%3, []int{2, 0}
			width := lanes * length
			moments, x := New(3, width+lanes), View(draws, 2*width, normal(rng, draws*2*width))
			for n := range draws {
				Tally(moments, rows, View(2, width, x.Row(n)), 1/float64(n+1), float64(n)/float64(n+1))
			}
			want := New(3, width+lanes)
			for j := range 2 * width {
				mean, variance := stat.PopMeanVariance(x.ByColumns().T().Row(j), nil)
				row := want.Row(rows[j/width])
				row[j%width] = mean
				row[width+j%lanes] += draws * variance
			}
			if !floats.EqualApprox(moments.Data(), want.Data(), 1e-13) {
				t.Fatalf("%d lanes of %d: got %v, want %v", lanes, length, moments.Data(), want.Data())
			}
		}
	})
}

func TestMiss(t *testing.T) {
	everyWay(t, func(t *testing.T, rng *rand.Rand) {
		for trial := range 39 {
			lanes, length, rows := 1+trial%13, 1+trial%3, someRows(rng, 3, 5)
			x, targets := View(3, lanes*length, whole(rng, 3*lanes*length)), View(5, length, whole(rng, 5*length))
			before, squares := x.Clone(), View(3, lanes, whole(rng, 3*lanes))
			Miss(squares, x, targets, rows)
			for i, row := range rows {
				for lane := range lanes {
					want := inLane(before.Row(i), lane, lanes)
					floats.Sub(want, targets.Row(row))
					if !slices.Equal(inLane(x.Row(i), lane, lanes), want) || squares.At(i, lane) != floats.Dot(want, want) {
						t.Fatalf("lane %d of %d, of length %d, is wrong", lane, lanes, length)
					}
				}
			}
		}
	})
}

// The nearest probabilities sum to 1, and are the scores less one amount, cut off at zero.
func TestProject(t *testing.T) {
	everyWay(t, func(t *testing.T, rng *rand.Rand) {
		for trial := range 300 {
			lanes, length := 1+trial%11, 1+trial%12
			x := New(2, lanes*length)
			for at := range x.Data() {
				x.Data()[at] = math.Round(8*rng.NormFloat64()) / float64(1+trial%31)
			}
			before := x.Clone()
			Project(x, lanes)
			for at := range 2 * lanes {
				scores, p := inLane(before.Row(at/lanes), at%lanes, lanes), inLane(x.Row(at/lanes), at%lanes, lanes)
				want := make([]float64, length)
				for k, s := range scores {
					want[k] = max(0, s-floats.Max(scores)+floats.Max(p))
				}
				if !floats.EqualApprox(append(p, floats.Sum(p)), append(want, 1), 1e-12) {
					t.Fatalf("%v became %v", scores, p)
				}
			}
		}
	})
}
