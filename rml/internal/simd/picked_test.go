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

func TestProductsOfChosenRows(t *testing.T) {
	everyWay(t, func(t *testing.T, rng *rand.Rand) {
		for trial := range 150 {
			cols, width, rows := 1+trial%50, Padded(1+rng.IntN(60)), someRows(rng, trial%7+trial%3*100, 20)
			a := View(20, Padded(cols), whole(rng, 20*Padded(cols))).Cols(0, cols)
			b, around := View(cols, width, whole(rng, cols*width)), whole(rng, (len(rows)+1)*(width+1))
			want := slices.Clone(around)
			for i, row := range rows {
				for j := range width {
					want[i*(width+1)+j] = floats.Dot(a.Row(row), b.T().Rows(j, j+1).Clone().Data())
				}
			}
			if MulRows(View(len(rows), width+1, around).Cols(0, width), a, rows, b); !slices.Equal(around, want) {
				t.Fatalf("MulRows is wrong for %d×%d×%d", len(rows), cols, width)
			}
			gram := New(cols, cols)
			for _, row := range rows {
				for i, v := range a.Row(row) {
					floats.AddScaled(gram.Row(i), v, a.Row(row))
				}
			}
			if !slices.Equal(Gram(a, rows).Clone().Data(), gram.Data()) {
				t.Fatalf("Gram is wrong for %d×%d", len(rows), cols)
			}
		}
	})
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
