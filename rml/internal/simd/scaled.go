package simd

// ScaledDistances sets dst[i] to the squared distance from x to row rows[i] of a, with
// the gap in each column multiplied by its scale. The width must be a multiple of four.
func ScaledDistances(dst []float64, a Matrix, rows []int, x, scales []float64) {
	need(len(dst) == len(rows) && len(x) == a.cols && len(scales) == a.cols)
	need(a.cols > 0 && a.cols%4 == 0 && a.across == 1)
	for _, row := range rows {
		need(uint(row) < uint(a.rows))
	}
	if useAVX2 {
		scaledDistancesAVX2(dst, a.data, a.down, rows, x, scales)
		return
	}
	for i, row := range rows {
		sum := 0.0
		for j, v := range a.Row(row) {
			gap := (v - x[j]) * scales[j]
			sum += gap * gap
		}
		dst[i] = sum
	}
}
