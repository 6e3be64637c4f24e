package simd

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func someRows(rng *rand.Rand, n, of int) []int {
	rows := make([]int, n)
	for i := range rows {
		rows[i] = rng.IntN(of)
	}
	return rows
}

func TestScaledDistances(t *testing.T) {
	everyWay(t, func(t *testing.T, rng *rand.Rand) {
		for trial := range 70 {
			cols, rows := 4+trial%5*4, someRows(rng, trial%14, 9)
			a, x, scales := View(9, cols, whole(rng, 9*cols)), whole(rng, cols), whole(rng, cols)
			got, want := make([]float64, len(rows)+1), make([]float64, len(rows)+1)
			for i, row := range rows {
				gaps := floats.SubTo(make([]float64, cols), a.Row(row), x)
				floats.Mul(gaps, scales)
				want[i] = floats.Dot(gaps, gaps)
			}
			if ScaledDistances(got[:len(rows)], a, rows, x, scales); !slices.Equal(got, want) {
				t.Fatalf("%d columns: got %v, want %v", cols, got, want)
			}
		}
	})
}
