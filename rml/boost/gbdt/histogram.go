package gbdt

import "math"

// A pair is a gradient and a hessian as whole numbers, in the high and the low half of a word.
// So one addition sums both.
type pair = int64

func pack(gradient, hessian int64) pair { return gradient<<32 + hessian }
func gradientOf(p pair) float64         { return float64(p >> 32) }
func hessianOf(p pair) float64          { return float64(int32(p)) }

// scaleFor returns the power of two that takes a total to just under 2³⁰. That leaves a bit
// for the sign, and one for rounding.
func scaleFor(total float64) float64 {
	const leastTotal = 1e-100 // so that the scale's square is finite
	_, exponent := math.Frexp(max(total, leastTotal))
	return math.Ldexp(1, 30-exponent)
}

// A histogram has the pairs of a node's rows, for one column. Each entry is the sum over its
// bin and all those below, which is the left side of a split there. It has a cache line to
// spare, so that the first bins of all the columns do not compete for one set of the cache.
type histogram [maxBins + 1 + 8]pair

// in returns the sum in one bin alone.
func (h *histogram) in(bin int) pair {
	if bin == 0 {
		return h[0]
	}
	return h[bin] - h[bin-1]
}

// abreast is how many columns are tallied in one pass over the rows. Their histograms stay in
// the first cache, and additions to one need not wait for those to another.
const abreast = 4

// tally sums the pairs of some rows in each bin, for up to [abreast] columns.
func tally(histograms []histogram, columns []*column, rows []int32, pairs []pair) {
	for j, c := range columns {
		clear(histograms[j][:c.bins+1])
	}
	if len(columns) == abreast {
		tallyAbreast((*[abreast]histogram)(histograms), columns, rows, pairs)
	} else {
		for j, c := range columns {
			tallyOne(&histograms[j], c.codes, rows, pairs)
		}
	}
}

func tallyAbreast(h *[abreast]histogram, columns []*column, rows []int32, pairs []pair) {
	a := columns[0].codes
	b, c, d := columns[1].codes[:len(a)], columns[2].codes[:len(a)], columns[3].codes[:len(a)]
	pairs = pairs[:len(rows)]
	for i, row := range rows {
		p := pairs[i]
		bin0, bin1, bin2, bin3 := a[row], b[row], c[row], d[row] // read before any write can delay them
		h[0][bin0] += p
		h[1][bin1] += p
		h[2][bin2] += p
		h[3][bin3] += p
	}
}

func tallyOne(h *histogram, codes []uint8, rows []int32, pairs []pair) {
	pairs = pairs[:len(rows)]
	for i, row := range rows {
		h[codes[row]] += pairs[i]
	}
}

// accumulate turns the sums in each bin, as [tally] leaves them, into running sums.
func (h *histogram) accumulate(bins int) {
	var sum pair
	for bin, p := range h[:bins+1] {
		sum += p
		h[bin] = sum
	}
}

// accumulateFrom also takes them away from the parent's, which leaves the sister's.
func (h *histogram) accumulateFrom(parent *histogram, bins int) {
	var sum pair
	own, rest := h[:bins+1], parent[:bins+1]
	for bin, p := range own {
		sum += p
		own[bin] = sum
		rest[bin] -= sum
	}
}
