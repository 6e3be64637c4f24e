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

// tally fills the histograms of up to [abreast] columns, from some rows and their pairs.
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
	for j, c := range columns {
		var sum pair
		h := histograms[j][:c.bins+1]
		for bin, p := range h {
			sum += p
			h[bin] = sum
		}
	}
}

func tallyAbreast(h *[abreast]histogram, columns []*column, rows []int32, pairs []pair) {
	a := columns[0].codes
	b, c, d := columns[1].codes[:len(a)], columns[2].codes[:len(a)], columns[3].codes[:len(a)]
	pairs = pairs[:len(rows)]
	for i, row := range rows {
		p := pairs[i]
		h[0][a[row]] += p
		h[1][b[row]] += p
		h[2][c[row]] += p
		h[3][d[row]] += p
	}
}

func tallyOne(h *histogram, codes []uint8, rows []int32, pairs []pair) {
	pairs = pairs[:len(rows)]
	for i, row := range rows {
		h[codes[row]] += pairs[i]
	}
}

// subtract leaves the rows that are not in part.
func (h *histogram) subtract(part *histogram, bins int) {
	for bin, p := range part[:bins+1] {
		h[bin] -= p
	}
}
