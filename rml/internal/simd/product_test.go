package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// framed returns a matrix that lies inside a larger one, and all of the larger.
func framed(rng *rand.Rand, rows, cols int, transposed bool) (Matrix, []float64) {
	data := whole(rng, (rows+2)*(cols+2))
	m := View(rows+2, cols+2, data)
	if transposed {
		m = View(cols+2, rows+2, data).T()
	}
	return m.Rows(1, rows+1).Cols(1, cols+1), data
}

func TestProductsAndDistancesAtEveryShape(t *testing.T) {
	shapes := [][3]int{{259, 5, 11}, {21, 515, 43}, {18, 3, 1400}, {257, 257, 9}, {1, 5, 64 + 48 + 11}, {6, 3, 2*64 + 7}}
	for i := range 10 * 4 * 42 {
		shapes = append(shapes, [3]int{i % 10, i / 10 % 4, i / 40})
	}
	everyWay(t, func(t *testing.T, rng *rand.Rand) {
		for _, shape := range shapes {
			for form := range 4 * 4 {
				rows, depth, cols := shape[0], shape[1], shape[2]
				a, _ := framed(rng, rows, depth, form&1 != 0)
				b, _ := framed(rng, depth, cols, form&2 != 0)
				c, got := framed(rng, rows, cols, false)
				want := slices.Clone(got)
				for cell := range rows * cols {
					i, j := cell/cols, cell%cols
					var product, distance float64
					for k := range depth {
						x, y := a.At(i, k), b.At(k, j)
						product, distance = product+x*y, distance+(x-y)*(x-y)
					}
					want[(i+1)*(cols+2)+j+1] = [...]float64{c.At(i, j) + product, c.At(i, j) - product, distance, product}[form/4]
				}
				switch form / 4 {
				case 0:
					MulAdd(c, a, b)
				case 1:
					MulSub(c, a, b)
				case 2:
					SquaredDistances(c, a, b.T())
				case 3:
					Mul(c, a, b)
				}
				if !slices.Equal(got, want) {
					t.Fatalf("shape %v, form %d: wrong entries, or a write outside the result", shape, form)
				}
			}
		}
	})
}

func TestAnEntryRoundsTheSameWhereverItLies(t *testing.T) {
	everyWay(t, func(t *testing.T, rng *rand.Rand) {
		const rows, depth, cols = 7, 300, 43
		a, b := View(rows, depth, normal(rng, rows*depth)), View(cols, depth, normal(rng, cols*depth))
		for _, f := range []func(c, a, b Matrix){SquaredDistances, func(c, a, b Matrix) { MulAdd(c, a, b.T()) }} {
			all := New(rows, cols)
			f(all, a, b)
			for cell := range rows * cols {
				i, j, one := cell/cols, cell%cols, New(1, 1)
				if f(one, a.Rows(i, i+1), b.Rows(j, j+1)); one.At(0, 0) != all.At(i, j) {
					t.Fatalf("entry %d, %d is %v alone and %v among others", i, j, one.At(0, 0), all.At(i, j))
				}
			}
		}
	})
}

func positiveDefinite(rng *rand.Rand, n int) Matrix {
	x, a := View(n, 5, normal(rng, n*5)), New(n, n)
	SquaredDistances(a, x, x)
	Exp(a.data, -0.2, a.data)
	for i := range n {
		a.Row(i)[i] += 0.1
	}
	return a
}

func TestCholeskyAgreesWithGonum(t *testing.T) {
	everyWay(t, func(t *testing.T, rng *rand.Rand) {
		for _, n := range []int{1, 2, 3, 9, band, band + 1, 2*band + 13} {
			a, b := positiveDefinite(rng, n), View(n, 3, normal(rng, n*3))
			var inverse, solution mat.Dense
			if err := inverse.Inverse(mat.NewDense(n, n, a.data)); err != nil {
				t.Fatal(err)
			}
			solution.Mul(&inverse, mat.NewDense(n, 3, b.data))
			for i := range n {
				floats.AddConst(math.NaN(), a.Row(i)[:i]) // the lower triangle does not matter
			}
			c, ok := Factorise(a)
			if !ok {
				t.Fatalf("size %d: not factorised", n)
			}
			if !floats.EqualApprox(c.Inverse().data, inverse.RawMatrix().Data, 1e-10) {
				t.Errorf("size %d: wrong inverse", n)
			}
			if c.Solve(b); !floats.EqualApprox(b.data, solution.RawMatrix().Data, 1e-10) {
				t.Errorf("size %d: wrong solution", n)
			}
		}
	})
}

func TestFactoriseRefusesOtherMatrices(t *testing.T) {
	for _, a := range [][]float64{{1, 2, 2, 1}, {1, 1, 1, 1}, {-1, 0, 0, 1}, {1, math.NaN(), 0, 1}, {1, 0, 0, math.Inf(1)}} {
		if _, ok := Factorise(View(2, 2, slices.Clone(a))); ok {
			t.Errorf("%v was factorised", a)
		}
	}
}

func BenchmarkMulAdd(b *testing.B) {
	x, c := positiveDefinite(rand.New(rand.NewPCG(1, 2)), 1000), New(1000, 1000)
	for b.Loop() {
		MulAdd(c, x, x)
	}
}

func BenchmarkSquaredDistances(b *testing.B) {
	x, dst := View(2000, 20, normal(rand.New(rand.NewPCG(1, 2)), 2000*20)), New(32, 2000)
	columns := x.ByColumns()
	for b.Loop() {
		SquaredDistances(dst, x.Rows(0, 32), columns)
	}
}

func BenchmarkInverse(b *testing.B) {
	a := positiveDefinite(rand.New(rand.NewPCG(1, 2)), 2000)
	for b.Loop() {
		c, _ := Factorise(a.Clone())
		c.Inverse()
	}
}
