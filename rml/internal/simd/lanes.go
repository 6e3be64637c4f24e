package simd

// The functions in this file work on bundles. A bundle is a row of a matrix that holds
// several short vectors side by side, one in each lane: first the lanes' first entries,
// then their second, and so on. In a sweep, a lane is a step of the ladder.

// A bundles tells the assembly what to work on. It does four lanes at a time, and
// leaves the rest. Its steps and widths are in bytes.
type bundles struct {
	x, y, z             *float64
	rows                *int
	count               int
	xDown, yDown, zDown int
	lanes, whole, width int // all the lanes, those in fours, and a bundle of x
	share, gain         float64
}

// newBundles describes the bundles of x, and returns the first lane that is left.
func newBundles(x Matrix, lanes int) (b bundles, left int) {
	need(lanes > 0 && x.cols > 0 && x.cols%lanes == 0 && x.across == 1)
	if !useAVX2 || x.rows == 0 {
		return b, 0
	}
	left = lanes &^ 3
	return bundles{x: &x.data[0], count: x.rows, xDown: 8 * x.down, lanes: 8 * lanes, whole: 8 * left, width: 8 * x.cols}, left
}

// Tally takes bundle i of x into bundle rows[i] of moments. There, each lane has the mean
// of some vectors, and then the sum of their squared distances from it.
//
// For a vector at δ from the mean, the mean moves by share·δ and the sum grows by
// gain·‖δ‖². After n vectors, Welford's update has share = 1/(n+1) and gain = n·share.
func Tally(moments Matrix, rows []int, x Matrix, share, gain float64) {
	lanes := moments.cols - x.cols
	b, left := newBundles(x, lanes)
	need(len(rows) == x.rows && moments.has(rows))
	if left > 0 {
		b.y, b.yDown, b.rows, b.share, b.gain = &moments.data[0], 8*moments.down, &rows[0], share, gain
		tallyAVX2(&b)
	}
	for i := 0; left < lanes && i < len(rows); i++ {
		m, v := moments.Row(rows[i]), x.Row(i)
		for lane := left; lane < lanes; lane++ {
			at, distance := lane, 0.0
			for ; at < len(v); at += lanes {
				delta := v[at] - m[at]
				m[at] += share * delta
				distance += delta * delta
			}
			m[at] += gain * distance
		}
	}
}

// Miss takes row rows[i] of targets from each vector in bundle i of x, and sets row i of
// squares to the squared lengths of what is left.
func Miss(squares, x, targets Matrix, rows []int) {
	lanes := squares.cols
	b, left := newBundles(x, lanes)
	need(len(rows) == x.rows && squares.rows == x.rows && squares.across == 1 && targets.cols*lanes == x.cols && targets.has(rows))
	if left > 0 {
		b.y, b.yDown, b.z, b.zDown, b.rows = &targets.data[0], 8*targets.down, &squares.data[0], 8*squares.down, &rows[0]
		missAVX2(&b)
	}
	for i := 0; left < lanes && i < len(rows); i++ {
		v, target, out := x.Row(i), targets.Row(rows[i]), squares.Row(i)
		for lane := left; lane < lanes; lane++ {
			sum := 0.0
			for k, t := range target {
				miss := v[k*lanes+lane] - t
				v[k*lanes+lane], sum = miss, sum+miss*miss
			}
			out[lane] = sum
		}
	}
}

// Project replaces each vector in the bundles of x by the nearest probabilities. That
// lowers its entries by one amount and cuts them off at zero, so it keeps their order.
//
// The amount is found as by Michelot (1986): share the excess over 1 among the entries
// that are left, drop those that this takes below zero, and repeat.
func Project(x Matrix, lanes int) {
	b, left := newBundles(x, lanes)
	if left > 0 {
		projectAVX2(&b)
	}
	for i := 0; left < lanes && i < x.rows; i++ {
		for lane := left; lane < lanes; lane++ {
			project(x.Row(i)[lane:], lanes)
		}
	}
}

// project does the vector whose entries are so far apart in v.
func project(v []float64, apart int) {
	top := v[0] // taken from each, so that huge entries do not absorb the 1
	for at := apart; at < len(v); at += apart {
		top = max(top, v[at])
	}
	shift := -1.0
	for {
		sum, left := 0.0, 0
		for at := 0; at < len(v); at += apart {
			kept := 0 // as a factor, since a branch here is hard to predict
			if v[at]-top > shift {
				kept = 1
			}
			sum, left = sum+float64(kept)*(v[at]-top), left+kept
		}
		next := (sum - 1) / float64(left)
		if !(next > shift) {
			break
		}
		shift = next
	}
	for at := 0; at < len(v); at += apart {
		v[at] = max(0, v[at]-top-shift)
	}
}
