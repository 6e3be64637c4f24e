package simd

// A Matrix is a view of a slice. Parts and transposes share its memory.
type Matrix struct {
	rows, cols   int
	down, across int // how far apart in data are neighbours in a column, and in a row
	data         []float64
}

// New returns a matrix of zeros.
func New(rows, cols int) Matrix { return View(rows, cols, make([]float64, rows*cols)) }

// View reads the first rows·cols numbers of data as one row after another.
func View(rows, cols int, data []float64) Matrix {
	need(rows >= 0 && cols >= 0 && rows*cols <= len(data))
	return Matrix{rows, cols, cols, 1, data[:rows*cols]}
}

// Dims returns the numbers of rows and columns.
func (m Matrix) Dims() (rows, cols int) { return m.rows, m.cols }

// At returns the entry in row i and column j.
func (m Matrix) At(i, j int) float64 { return m.data[i*m.down+j*m.across] }

// Row returns row i itself, not a copy. The matrix must not be a transpose.
func (m Matrix) Row(i int) []float64 {
	need(m.across == 1 && i < m.rows)
	return m.data[i*m.down:][:m.cols:m.cols]
}

// Data returns all the rows themselves, one after another. They must lie that way,
// as they do after [View] and [Matrix.Rows].
func (m Matrix) Data() []float64 {
	need(m.across == 1 && m.down == m.cols)
	return m.data[:m.rows*m.cols]
}

// T returns the transpose.
func (m Matrix) T() Matrix { return Matrix{m.cols, m.rows, m.across, m.down, m.data} }

// Rows returns the rows from i up to, and without, end.
func (m Matrix) Rows(i, end int) Matrix {
	need(0 <= i && i <= end && end <= m.rows)
	m.rows, m.data = end-i, m.data[min(i*m.down, len(m.data)):]
	return m
}

// Cols returns the columns from j up to, and without, end.
func (m Matrix) Cols(j, end int) Matrix {
	need(0 <= j && j <= end && end <= m.cols)
	m.cols, m.data = end-j, m.data[min(j*m.across, len(m.data)):]
	return m
}

// Pick returns a copy of the given rows. The matrix must not be a transpose.
func (m Matrix) Pick(rows []int) Matrix {
	picked := New(len(rows), m.cols)
	for i, row := range rows {
		copy(picked.Row(i), m.Row(row))
	}
	return picked
}

// Clone returns a copy, stored one row after another.
func (m Matrix) Clone() Matrix {
	c := New(m.rows, m.cols)
	Copy(c, m)
	return c
}

// ByColumns returns a copy, stored one column after another.
func (m Matrix) ByColumns() Matrix { return m.T().Clone().T() }

// Copy copies src to dst, which must not be a transpose.
func Copy(dst, src Matrix) {
	need(dst.rows == src.rows && dst.cols == src.cols && dst.across == 1)
	switch {
	case src.across == 1 && src.cols >= tileCols:
		for i := range dst.rows {
			copy(dst.data[i*dst.down:][:dst.cols], src.data[i*src.down:])
		}
	case src.cols < tileCols && src.rows > 0:
		for j := range dst.cols {
			copyEvery(dst.rows, dst.data[j:], dst.down, src.data[j*src.across:], src.down)
		}
	default:
		for i := range dst.rows {
			copyEvery(dst.cols, dst.data[i*dst.down:], 1, src.data[i*src.down:], src.across)
		}
	}
}

func copyEvery(n int, dst []float64, dstStep int, src []float64, srcStep int) {
	for to, from := 0, 0; n > 0; n, to, from = n-1, to+dstStep, from+srcStep {
		dst[to] = src[from]
	}
}
