package simd

import "sync"

// MulAdd adds the product a·b to c. Either factor may be a transpose. The result c
// may not, nor may it overlap them.
//
// Each entry takes its terms in order, wherever it lies. So a row's result does not
// depend on the rows that it is computed with, and equal rows give equal results.
func MulAdd(c, a, b Matrix) { accumulate(plusProduct, c, a, b) }

// MulSub subtracts the product a·b from c, in the manner of [MulAdd].
func MulSub(c, a, b Matrix) { accumulate(minusProduct, c, a, b) }

// SquaredDistances sets dst[i][j] to the squared distance from row i of a to row j
// of b. It sums squared differences, so nothing cancels and equal rows give zero.
//
// It reads b by columns. For many calls with few rows in a, store b that way, as
// b.T().Clone().T().
func SquaredDistances(dst, a, b Matrix) {
	for i := range dst.rows {
		clear(dst.Row(i))
	}
	accumulate(plusSquaredGap, dst, a, b.T())
}

// A term is what a[i][k] and b[k][j] contribute to c[i][j].
type term int

const (
	plusProduct term = iota
	minusProduct
	plusSquaredGap
)

const (
	tileRows, tileCols = 4, 8 // a tile of c fills half of the vector registers
	blockSide          = 256  // a block of a stays in the second cache
	panelSize          = 4096 // and a panel of b in the first
)

var panels = sync.Pool{New: func() any { return new([panelSize]float64) }}

// accumulate adds Σₖ t(a[i][k], b[k][j]) to each c[i][j], a block at a time.
func accumulate(t term, c, a, b Matrix) {
	need(c.rows == a.rows && a.cols == b.rows && b.cols == c.cols && c.across == 1)
	buffer := panels.Get().(*[panelSize]float64)
	defer panels.Put(buffer)
	for k := 0; k < a.cols; k += blockSide {
		kEnd := min(k+blockSide, a.cols)
		for i := 0; i < a.rows; i += blockSide {
			iEnd := min(i+blockSide, a.rows)
			block(t, c.Rows(i, iEnd), a.Rows(i, iEnd).Cols(k, kEnd), b.Rows(k, kEnd), buffer[:])
		}
	}
}

// block takes b a panel of columns at a time. A panel is copied to the buffer if it
// is transposed, or if it is scattered and will be read often.
func block(t term, c, a, b Matrix, buffer []float64) {
	whole, width := c.cols/tileCols*tileCols, len(buffer)/b.rows/tileCols*tileCols
	for j := 0; j < whole; j += width {
		end := min(j+width, whole)
		panel := b.Cols(j, end)
		if b.across != 1 || b.down > width && a.rows > 4*tileRows {
			panel = View(b.rows, end-j, buffer)
			Copy(panel, b.Cols(j, end))
		}
		tiles(t, c.Cols(j, end), a, panel)
	}
	if whole == c.cols {
		return
	}
	// The last few columns are padded to the width of a tile.
	edge, spare := c.Cols(whole, c.cols), c.cols-whole
	clear(buffer[:(b.rows+c.rows)*tileCols])
	panel, padded := View(b.rows, tileCols, buffer), View(c.rows, tileCols, buffer[b.rows*tileCols:])
	Copy(panel.Cols(0, spare), b.Cols(whole, b.cols))
	Copy(padded.Cols(0, spare), edge)
	tiles(t, padded, a, panel)
	Copy(edge, padded.Cols(0, spare))
}

// tiles does the arithmetic, for a whole number of tiles across.
func tiles(t term, c, a, b Matrix) {
	if !useAVX2 {
		tilesGo(t, c, a, b)
		return
	}
	i := 0
	for ; i+tileRows <= c.rows; i += tileRows {
		stripAVX2(t, &c.data[i*c.down], &a.data[i*a.down], &b.data[0], c.down, a.down, a.across, b.down, b.rows, b.cols)
	}
	for ; i < c.rows; i++ { // with no step down, a strip is one row four times over
		stripAVX2(t, &c.data[i*c.down], &a.data[i*a.down], &b.data[0], 0, 0, a.across, b.down, b.rows, b.cols)
	}
}

// tilesGo keeps four sums going, since each must wait for its last addition.
func tilesGo(t term, c, a, b Matrix) {
	for i := range c.rows {
		for j := 0; j < c.cols; j += 4 {
			out := c.Row(i)[j : j+4]
			s0, s1, s2, s3 := out[0], out[1], out[2], out[3]
			for k := range b.rows {
				x, y := a.data[i*a.down+k*a.across], b.data[k*b.down+j:][:4]
				switch t {
				case plusProduct:
					s0, s1, s2, s3 = s0+x*y[0], s1+x*y[1], s2+x*y[2], s3+x*y[3]
				case minusProduct:
					s0, s1, s2, s3 = s0-x*y[0], s1-x*y[1], s2-x*y[2], s3-x*y[3]
				case plusSquaredGap:
					d0, d1, d2, d3 := x-y[0], x-y[1], x-y[2], x-y[3]
					s0, s1, s2, s3 = s0+d0*d0, s1+d1*d1, s2+d2*d2, s3+d3*d3
				}
			}
			out[0], out[1], out[2], out[3] = s0, s1, s2, s3
		}
	}
}
