package simd

import "math"

// Cholesky is a positive definite matrix A, held as the upper triangle U with UᵀU = A.
// Its methods split their work so that nearly all of it is matrix products.
type Cholesky struct{ u Matrix }

// band is how many rows or columns are taken together.
const band = 128

// Factorise overwrites a with its factor. Only the upper triangle of a matters. It
// reports false if a is not positive definite, as far as rounding can tell.
func Factorise(a Matrix) (Cholesky, bool) {
	need(a.rows == a.cols)
	for i := 0; i < a.rows; i += band {
		rest := a.Cols(i, a.cols).Rows(0, min(i+band, a.rows))
		if !factoriseBelow(rest, i) {
			return Cholesky{}, false
		}
	}
	return Cholesky{a}, true
}

// factoriseBelow turns the rows of m from done onwards into rows of U, given those
// above. The first of them has its diagonal entry in m's first column.
func factoriseBelow(m Matrix, done int) bool {
	above, rows := m.Rows(0, done), m.Rows(done, m.rows)
	MulSub(rows, above.Cols(0, rows.rows).T(), above)
	if rows.rows == 1 {
		pivot := rows.At(0, 0)
		divide(rows.Row(0), math.Sqrt(pivot))
		return pivot > 0 && pivot <= math.MaxFloat64
	}
	half := rows.rows / 2
	return factoriseBelow(rows.Rows(0, half), 0) && factoriseBelow(rows.Cols(half, rows.cols), half)
}

// LogDeterminant returns the logarithm of A's determinant.
func (c Cholesky) LogDeterminant() (sum float64) {
	for i := range c.u.rows {
		sum += 2 * math.Log(c.u.At(i, i))
	}
	return sum
}

// Solve overwrites b with A⁻¹·b.
func (c Cholesky) Solve(b Matrix) {
	need(b.rows == c.u.rows)
	if b.rows > 0 {
		solveLower(c.u.T(), b)
		solveUpper(c.u, b)
	}
}

// Inverse returns A⁻¹.
func (c Cholesky) Inverse() Matrix {
	n := c.u.rows
	inverse, buffer := New(n, n), make([]float64, n*min(n, band))
	// From the diagonal down, a band of columns needs only the last corner of U.
	for j := 0; j < n; j += band {
		end := min(j+band, n)
		clear(buffer)
		columns := View(n-j, end-j, buffer)
		for i := range columns.cols {
			columns.Row(i)[i] = 1
		}
		Cholesky{c.u.Rows(j, n).Cols(j, n)}.Solve(columns)
		Copy(inverse.Rows(j, n).Cols(j, end), columns)
		Copy(inverse.Rows(j, end).Cols(j, n), columns.T())
	}
	return inverse
}

// solveLower overwrites b with l⁻¹·b, by forward substitution on halves.
func solveLower(l, b Matrix) {
	n, half := b.rows, b.rows/2
	if n == 1 {
		divide(b.Row(0), l.At(0, 0))
		return
	}
	top, bottom := b.Rows(0, half), b.Rows(half, n)
	solveLower(l.Rows(0, half).Cols(0, half), top)
	MulSub(bottom, l.Rows(half, n).Cols(0, half), top)
	solveLower(l.Rows(half, n).Cols(half, n), bottom)
}

// solveUpper overwrites b with u⁻¹·b, by back substitution on halves.
func solveUpper(u, b Matrix) {
	n, half := b.rows, b.rows/2
	if n == 1 {
		divide(b.Row(0), u.At(0, 0))
		return
	}
	top, bottom := b.Rows(0, half), b.Rows(half, n)
	solveUpper(u.Rows(half, n).Cols(half, n), bottom)
	MulSub(top, u.Rows(0, half).Cols(half, n), bottom)
	solveUpper(u.Rows(0, half).Cols(0, half), top)
}

func divide(x []float64, by float64) {
	scale := 1 / by
	for i := range x {
		x[i] *= scale
	}
}
