package simd

import "sync"

// Mul sets c to the product a·b. Either factor may be a transpose. The result c may
// not, nor may it overlap them.
//
// Each entry takes its terms in order, wherever it lies. So a row's result does not
// depend on the rows that it is computed with, and equal rows give equal results.
func Mul(c, a, b Matrix) { sum{plusProduct, true}.run(c, a, b) }

// MulAdd adds the product a·b to c, in the manner of [Mul].
func MulAdd(c, a, b Matrix) { sum{plusProduct, false}.run(c, a, b) }

// MulSub subtracts the product a·b from c, in the manner of [Mul].
func MulSub(c, a, b Matrix) { sum{minusProduct, false}.run(c, a, b) }

// SquaredDistances sets dst[i][j] to the squared distance from row i of a to row j
// of b. It sums squared differences, so nothing cancels and equal rows give zero.
//
// It reads b by columns. For many calls with few rows in a, use [Matrix.ByColumns].
func SquaredDistances(dst, a, b Matrix) { sum{plusSquaredGap, true}.run(dst, a, b.T()) }

// A term is what a[i][k] and b[k][j] contribute to c[i][j].
type term int

const (
	plusProduct term = iota
	minusProduct
	plusSquaredGap
)

// A sum adds Σₖ term(a[i][k], b[k][j]) to each c[i][j].
type sum struct {
	term  term
	fresh bool // start from zero, and not from c
}

const (
	tileRows, tileCols = 4, 8 // a tile of c stays in registers
	blockSide          = 256  // a block of a in the second cache
	panelSize          = 4096 // and a panel of b in the first
)

var panels = sync.Pool{New: func() any { return new([panelSize]float64) }}

// run takes a one block at a time.
func (s sum) run(c, a, b Matrix) {
	need(c.rows == a.rows && a.cols == b.rows && b.cols == c.cols && c.across == 1)
	if a.cols == 0 && s.fresh {
		Copy(c, New(c.rows, c.cols))
	}
	buffer := panels.Get().(*[panelSize]float64)
	defer panels.Put(buffer)
	for k := 0; k < a.cols; k += blockSide {
		kEnd := min(k+blockSide, a.cols)
		for i := 0; i < a.rows; i += blockSide {
			iEnd := min(i+blockSide, a.rows)
			s.block(c.Rows(i, iEnd), a.Rows(i, iEnd).Cols(k, kEnd), b.Rows(k, kEnd), buffer[:])
		}
		s.fresh = false
	}
}

// block takes b one panel of columns at a time. A panel is copied to the buffer if it
// is transposed, or if it is scattered and will be read often.
func (s sum) block(c, a, b Matrix, buffer []float64) {
	whole := c.cols &^ (tileCols - 1)
	width := (len(buffer) / b.rows) &^ (tileCols - 1)
	if a.rows == 1 && b.across == 1 {
		width = whole // nothing is read twice
	}
	for j := 0; j < whole; j += width {
		end := min(j+width, whole)
		panel := b.Cols(j, end)
		if b.across != 1 || b.down > 4*width && a.rows > 4*tileRows {
			panel = View(b.rows, end-j, buffer)
			Copy(panel, b.Cols(j, end))
		}
		s.tiles(c.Cols(j, end), a, panel)
	}
	if whole < c.cols {
		s.edge(c.Cols(whole, c.cols), a, b, buffer)
	}
}

// edge does the last few columns, as the end of a whole tile in the buffer.
func (s sum) edge(c, a, b Matrix, buffer []float64) {
	padded := View(c.rows, tileCols, buffer)
	first := tileCols - c.cols
	panel := b.Cols(max(0, b.cols-tileCols), b.cols)
	if b.across != 1 || b.cols < tileCols {
		panel = View(b.rows, tileCols, buffer[c.rows*tileCols:])
		clear(panel.data)
		Copy(panel.Cols(first, tileCols), b.Cols(b.cols-c.cols, b.cols))
	}
	if !s.fresh {
		clear(padded.data)
		Copy(padded.Cols(first, tileCols), c)
	}
	s.tiles(padded, a, panel)
	Copy(c, padded.Cols(first, tileCols))
}

// A strip tells the assembly how to do four rows of c. Its steps are in bytes.
type strip struct {
	term                         term
	fresh                        bool
	depth                        int
	cDown, aDown, aAcross, bDown int
}

// tiles does the arithmetic, for a whole number of tiles across.
func (s sum) tiles(c, a, b Matrix) {
	if !useAVX2 {
		s.tilesGo(c, a, b)
		return
	}
	job := strip{s.term, s.fresh, b.rows, 8 * c.down, 8 * a.down, 8 * a.across, 8 * b.down}
	i := 0
	for ; i+tileRows <= c.rows; i += tileRows {
		stripAVX2(&job, &c.data[i*c.down], &a.data[i*a.down], &b.data[0], c.cols)
	}
	// A single row goes as a strip with no step down, which is the same row four times over.
	job.cDown, job.aDown = 0, 0
	for ; i < c.rows; i++ {
		stripAVX2(&job, &c.data[i*c.down], &a.data[i*a.down], &b.data[0], c.cols)
	}
}

// tilesGo takes one row of a tile at a time.
func (s sum) tilesGo(c, a, b Matrix) {
	var buffer [blockSide]float64
	x := buffer[:a.cols]
	for i := range c.rows {
		for k := range x {
			x[k] = a.At(i, k)
			if s.term == minusProduct {
				x[k] = -x[k]
			}
		}
		row := c.Row(i)
		if s.fresh {
			clear(row)
		}
		for j := 0; j < len(row); j += tileCols {
			out := (*[tileCols]float64)(row[j:])
			if s.term == plusSquaredGap {
				addGaps(out, x, b.data[j:], b.down)
			} else {
				addProducts(out, x, b.data[j:], b.down)
			}
		}
	}
}

// addProducts keeps eight sums going, since each must wait for its last addition.
func addProducts(out *[tileCols]float64, x, b []float64, down int) {
	s0, s1, s2, s3, s4, s5, s6, s7 := out[0], out[1], out[2], out[3], out[4], out[5], out[6], out[7]
	for k, v := range x {
		y := b[k*down : k*down+tileCols]
		s0, s1, s2, s3 = s0+v*y[0], s1+v*y[1], s2+v*y[2], s3+v*y[3]
		s4, s5, s6, s7 = s4+v*y[4], s5+v*y[5], s6+v*y[6], s7+v*y[7]
	}
	*out = [...]float64{s0, s1, s2, s3, s4, s5, s6, s7}
}

// addGaps needs more registers for each sum, so it takes four at a time.
func addGaps(out *[tileCols]float64, x, b []float64, down int) {
	for j := 0; j < tileCols; j += 4 {
		s0, s1, s2, s3 := out[j], out[j+1], out[j+2], out[j+3]
		for k, v := range x {
			y := b[k*down+j : k*down+j+4]
			d0, d1, d2, d3 := y[0]-v, y[1]-v, y[2]-v, y[3]-v
			s0, s1, s2, s3 = s0+d0*d0, s1+d1*d1, s2+d2*d2, s3+d3*d3
		}
		out[j], out[j+1], out[j+2], out[j+3] = s0, s1, s2, s3
	}
}
