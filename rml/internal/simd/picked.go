package simd

// The products in this file read chosen rows of a table where they lie. A sweep takes
// another half of the same table for each replicate, and copying would double its work.

// pickedCols is the width of a tile on three AVX2 registers.
const pickedCols = 12

// Padded returns the least width, of cols or more, that suits [MulRows] and [Gram].
func Padded(cols int) int { return (cols + pickedCols - 1) / pickedCols * pickedCols }

// A pick tells the assembly what to work on. Its steps are in bytes.
type pick struct {
	c, a, b             *float64
	rows                []int
	depth               int
	cDown, aDown, bDown int
}

// MulRows sets row i of c to the product of row rows[i] of a with b, whose width is
// [Padded]. As with [Mul], a row's result does not depend on the others.
func MulRows(c, a Matrix, rows []int, b Matrix) {
	need(c.rows == len(rows) && a.cols == b.rows && b.rows > 0 && b.cols == c.cols && c.cols%pickedCols == 0)
	need(c.across == 1 && b.across == 1 && a.has(rows))
	if !useAVX2 {
		Mul(c, a.gather(rows), b)
		return
	}
	whole := len(rows) &^ (tileRows - 1)
	for j := 0; j < c.cols && len(rows) > 0; {
		cols, job := tileWidth(c.cols-j), pick{&c.data[j], &a.data[0], &b.data[j], rows[:whole], a.cols, 8 * c.down, 8 * a.down, 8 * b.down}
		job.mul(cols)
		for i := whole; i < len(rows); i++ { // with no step down, a tile is one row four times over
			job.c, job.cDown, job.rows = &c.data[i*c.down+j], 0, []int{rows[i], rows[i], rows[i], rows[i]}
			job.mul(cols)
		}
		j += cols
	}
}

func (p *pick) mul(cols int) {
	if cols == pickedCols {
		mulRowsAVX2(p)
	} else {
		mulRowsAVX512(p)
	}
}

// tileWidth returns the width of the next tile, when so many columns are left.
func tileWidth(left int) int {
	if useAVX512 && left >= 2*pickedCols {
		return 2 * pickedCols
	}
	return pickedCols
}

// Gram returns XᵀX, where X is some rows of a. Those must have room to be [Padded], as
// they do if a is the first columns of a padded matrix.
func Gram(a Matrix, rows []int) Matrix {
	const block = 128 // rows that stay in the first cache
	side := Padded(a.cols)
	need(a.has(rows) && side <= a.down && a.rows*a.down <= len(a.data))
	c := New(side, side)
	for ; len(rows) > 0; rows = rows[min(block, len(rows)):] {
		some := rows[:min(block, len(rows))]
		if !useAVX2 {
			x := Matrix{a.rows, side, a.down, 1, a.data}.gather(some)
			MulAdd(c, x.T(), x)
			continue
		}
		for i := 0; i < a.cols; i += tileRows {
			for j := i - i%pickedCols; j < side; j += tileWidth(side - j) { // the upper half is enough
				job := pick{c: &c.data[i*side+j], a: &a.data[i], b: &a.data[j], rows: some, cDown: 8 * side, aDown: 8 * a.down}
				if tileWidth(side-j) == pickedCols {
					gramAVX2(&job)
				} else {
					gramAVX512(&job)
				}
			}
		}
	}
	for i := range a.cols {
		for j := range i {
			c.data[i*side+j] = c.data[j*side+i]
		}
	}
	return c.Rows(0, a.cols).Cols(0, a.cols)
}

// ScaledDistances sets dst[i] to the squared distance from x to row rows[i] of a, with
// the gap in each column multiplied by its scale. The width must be a multiple of four.
func ScaledDistances(dst []float64, a Matrix, rows []int, x, scales []float64) {
	need(len(dst) == len(rows) && len(x) == a.cols && len(scales) == a.cols && a.rows > 0 && a.cols > 0 && a.cols%4 == 0 && a.has(rows))
	if useAVX2 {
		job := pick{a: &a.data[0], b: &x[0], depth: a.cols, aDown: 8 * a.down}
		whole := len(rows) &^ 3
		if whole > 0 {
			job.c, job.rows = &dst[0], rows[:whole]
			scaledAVX2(&job, &scales[0])
		}
		if whole < len(rows) { // the same kernel, so that equal rows give equal results
			var (
				tail [4]int
				out  [4]float64
			)
			copy(tail[:], rows[whole:])
			job.c, job.rows = &out[0], tail[:]
			scaledAVX2(&job, &scales[0])
			copy(dst[whole:], out[:])
		}
		return
	}
	for i, row := range rows {
		var even, odd float64
		for j, y := 0, a.Row(row); j < len(y); j += 2 {
			first, second := (y[j]-x[j])*scales[j], (y[j+1]-x[j+1])*scales[j+1]
			even, odd = even+first*first, odd+second*second
		}
		dst[i] = even + odd
	}
}

// has reports whether m has all these rows, and each is contiguous.
func (m Matrix) has(rows []int) bool {
	for _, row := range rows {
		if uint(row) >= uint(m.rows) {
			return false
		}
	}
	return m.across == 1
}

func (m Matrix) gather(rows []int) Matrix {
	some := New(len(rows), m.cols)
	for i, row := range rows {
		copy(some.Row(i), m.Row(row))
	}
	return some
}
