package text

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml/internal/random"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// singularVectors returns, as columns, at most k leading right singular vectors of the matrix A
// with these rows. It multiplies a random basis by AᵀA a few times, which is the subspace iteration
// of Halko, Martinsson and Tropp (2011).
func singularVectors(rows []vector, terms, k int) simd.Matrix {
	const (
		iterations = 5
		spare      = 10 // vectors beyond k, which speed the convergence of the last ones
	)
	basis := simd.New(terms, min(terms, k+spare))
	rng := random.New(0, "basis", 0)
	for at := range basis.Data() {
		basis.Data()[at] = rng.NormFloat64()
	}
	for range iterations {
		_, width := basis.Dims()
		product := simd.New(terms, width)
		projection := make([]float64, width)
		for _, v := range rows {
			clear(projection)
			v.project(projection, basis)
			for _, x := range v {
				simd.Axpy(x.weight, projection, product.Row(x.term))
			}
		}
		basis = principalAxes(product)
	}
	_, width := basis.Dims()
	return basis.Cols(0, min(k, width)).Clone()
}

// principalAxes returns an orthonormal basis for the columns of z, its longest direction first.
func principalAxes(z simd.Matrix) simd.Matrix {
	const rounding = 1e-11 // a smaller eigenvalue, as a share of the largest, may be truly zero
	rows, width := z.Dims()
	gram := simd.New(width, width)
	simd.Mul(gram, z.T(), z)
	var eigen mat.EigenSym
	eigen.Factorize(mat.NewSymDense(width, gram.Data()), true) // which converges on any finite matrix
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	values := eigen.Values(nil) // rising

	rank := 1
	for rank < width && values[width-1-rank] > rounding*values[width-1] {
		rank++
	}
	rotation := simd.New(width, rank)
	for i := range width {
		for k := range rank {
			rotation.Row(i)[k] = vectors.At(i, width-1-k) / math.Sqrt(values[width-1-k])
		}
	}
	axes := simd.New(rows, rank)
	simd.Mul(axes, z, rotation)
	return axes
}
