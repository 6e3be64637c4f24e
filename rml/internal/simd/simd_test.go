package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// everyWay runs a test on each set of instructions that the processor has.
func everyWay(t *testing.T, test func(t *testing.T, rng *rand.Rand)) {
	avx2 := useAVX2
	defer func() { useAVX2 = avx2 }()
	run := func(t *testing.T) { test(t, rand.New(rand.NewPCG(1, 2))) }
	if avx2 {
		t.Run("avx2", run)
	}
	useAVX2 = false
	t.Run("go", run)
}

// whole returns small whole numbers, on which arithmetic is exact in any order.
func whole(rng *rand.Rand, n int) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = float64(rng.IntN(199) - 99)
	}
	return x
}

func normal(rng *rand.Rand, n int) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = rng.NormFloat64()
	}
	return x
}

func TestDotAxpyAndReLUMaskAtEveryLength(t *testing.T) {
	everyWay(t, func(t *testing.T, rng *rand.Rand) {
		for n := range 70 {
			x, y := whole(rng, n+2), whole(rng, n+2) // with a neighbour on each side
			if got, want := Dot(x[1:n+1], y[1:n+1]), floats.Dot(x[1:n+1], y[1:n+1]); got != want {
				t.Errorf("length %d: Dot = %g, want %g", n, got, want)
			}
			want := slices.Clone(y)
			floats.AddScaled(want[1:n+1], -3, x[1:n+1])
			if Axpy(-3, x[1:n+1], y[1:n+1]); !slices.Equal(y, want) {
				t.Errorf("length %d: Axpy gives %v, want %v", n, y, want)
			}
			x[n/2], x[n/3] = 0, math.NaN()
			for i := 1; i <= n; i++ {
				if x[i] <= 0 {
					want[i] = 0
				}
			}
			if ReLUMask(y[1:n+1], x[1:n+1]); !slices.Equal(y, want) {
				t.Errorf("length %d: ReLUMask gives %v, want %v", n, y, want)
			}
		}
	})
}

func TestCountAndAppendAtMostAtEveryLength(t *testing.T) {
	everyWay(t, func(t *testing.T, rng *rand.Rand) {
		for n := range 200 {
			x, bound := whole(rng, n+1), float64(n-100)
			x[rng.IntN(n+1)], x[rng.IntN(n+1)] = bound, math.NaN()
			want, _ := floats.Find(nil, func(v float64) bool { return v <= bound }, x[:n], -1)
			if got := CountAtMost(x[:n], bound); got != len(want) {
				t.Errorf("length %d: counted %d, want %d", n, got, len(want))
			}
			if got := AppendAtMost([]int{-1}, x[:n], bound); got[0] != -1 || !slices.Equal(got[1:], want) {
				t.Errorf("length %d: got %v, want %v", n, got, want)
			}
		}
	})
}

func TestArgMaxAtEveryLength(t *testing.T) {
	everyWay(t, func(t *testing.T, rng *rand.Rand) {
		for trial := range 1000 {
			n, hidden := trial%100, []float64{math.Inf(-1), math.NaN()}
			x, y := whole(rng, n), make([]float64, n)
			top, at := math.Inf(-1), 0
			for i := range x {
				if x[i] = math.Round(x[i] / 10); rng.IntN(9) < trial/100 { // ties, and at last all hidden
					y[i] = hidden[rng.IntN(2)]
				} else if -x[i] > top {
					top, at = -x[i], i
				}
			}
			if got, place := ArgMax(-1, x, y); got != top || place != at {
				t.Fatalf("ArgMax(-1, %v, %v) = %g at %d, want %g at %d", x, y, got, place, top, at)
			}
		}
	})
}

func TestExp(t *testing.T) {
	everyWay(t, func(t *testing.T, rng *rand.Rand) {
		x := []float64{0, 1e-300, 709, 710, 1e300, -700, -701, -1e300, math.Inf(1), math.Inf(-1), math.NaN()}
		for range 20000 {
			x = append(x, rng.NormFloat64(), 1450*rng.Float64()-745)
		}
		got := make([]float64, len(x))
		Exp(got, 1, x)
		for i, v := range x {
			want := math.Exp(v)
			if v < -700 {
				want = 0
			}
			ulps := int64(math.Float64bits(got[i]) - math.Float64bits(want))
			if math.IsNaN(got[i]) != math.IsNaN(want) || !math.IsNaN(want) && max(ulps, -ulps) > 2 {
				t.Errorf("exp(%v) = %v, want %v", v, got[i], want)
			}
		}
		for n := range 20 { // in place, scaled, and the same at every length
			part := slices.Clone(x[20:41])
			floats.Scale(-0.5, part[:n])
			Exp(part[:n], -2, part[:n])
			if want := slices.Concat(got[20:20+n], x[20+n:41]); !slices.Equal(part, want) {
				t.Errorf("length %d: got %v, want %v", n, part, want)
			}
		}
	})
}

func TestShapesAreChecked(t *testing.T) {
	long, short := make([]float64, 9), make([]float64, 8)
	for name, call := range map[string]func(){
		"Dot":        func() { Dot(long, short) },
		"Axpy":       func() { Axpy(1, long, short) },
		"Exp":        func() { Exp(short, 1, long) },
		"ReLUMask":   func() { ReLUMask(long, short) },
		"ArgMax":     func() { ArgMax(1, long, short) },
		"View":       func() { View(3, 3, short) },
		"Rows":       func() { New(3, 3).Rows(1, 4) },
		"Cols":       func() { New(3, 3).Cols(-1, 2) },
		"depth":      func() { MulAdd(New(4, 8), New(4, 3), New(2, 8)) },
		"width":      func() { MulSub(New(4, 8), New(4, 3), New(3, 7)) },
		"height":     func() { SquaredDistances(New(4, 8), New(3, 3), New(8, 3)) },
		"transposed": func() { MulAdd(New(8, 4).T(), New(4, 3), New(3, 8)) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if got := recover(); got != "simd: shapes do not match" {
					t.Errorf("recovered %v", got)
				}
			}()
			call()
		})
	}
}

func BenchmarkExp(b *testing.B) {
	x, dst := normal(rand.New(rand.NewPCG(1, 2)), 1000), make([]float64, 1000)
	for b.Loop() {
		Exp(dst, -1, x)
	}
}
