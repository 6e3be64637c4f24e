package cart

import (
	"math/bits"
	"slices"
)

// An ordering lists targets in order of one feature.
type ordering struct {
	keys    []key
	targets []target
	missing uint32 // the rank that stands for a missing value here
}

func (o ordering) varies() bool { return o.keys[0].rank() != o.keys[len(o.keys)-1].rank() }

// A key is a rank in its high half, and an index into the targets in its low half.
type key uint64

func newKey(rank uint32, index int) key { return key(rank)<<32 | key(index) }

func (k key) rank() uint32  { return uint32(k >> 32) }
func (k key) index() uint32 { return uint32(k) }

// A sorter orders the rows of a node by one feature at a time.
type sorter struct {
	ranks     []uint32 // of the node's rows
	low, high uint32   // the least and greatest of them
	missing   uint32   // over high, if no value is missing

	keys, spare []key
	cells       []target
	counts      [1 << maxDigit]uint32
}

const (
	fewRows  = 96 // or fewer are quicker to scan than their column's values are to bisect
	maxDigit = 11 // bits in one pass of the radix sort
)

// load reads the ranks of some rows, and reports whether they vary.
func (o *sorter) load(c *column, rows []int32) bool {
	o.ranks = resize(o.ranks, len(rows))
	all, ranks := c.ranks, o.ranks[:len(rows)]
	low, high := c.missing(), uint32(0)
	for i, row := range rows {
		r := all[row]
		ranks[i] = r
		low, high = min(low, r), max(high, r)
	}
	o.low, o.high = low, high
	o.missing = c.missing()
	if high != o.missing || low == high {
		return low != high
	}
	// Close the gap below the missing values, so that the range stays narrow.
	next := low
	for _, r := range ranks {
		next = max(next, (r+1)*uint32(bit(r != high)))
	}
	for i, r := range ranks {
		ranks[i] = min(r, next)
	}
	o.high, o.missing = next, next
	return true
}

// top returns the greatest rank of a known value.
func (o *sorter) top() uint32 { return min(o.high, o.missing-1) }

// rankAt returns a rank that divides the loaded rows as a threshold within their range does.
func (o *sorter) rankAt(values []float64, threshold float64) uint32 {
	if len(o.ranks) > fewRows {
		above, equal := slices.BinarySearch(values[o.low:o.top()], threshold)
		return o.low + uint32(above+bit(equal)) - 1
	}
	cut := o.low
	top := o.top()
	for _, r := range o.ranks { // unlike those of a binary search, these reads need not wait for each other
		r = min(r, top)
		cut = max(cut, r*uint32(bit(values[r] <= threshold)))
	}
	return cut
}

// coarsen leaves two ranks for the known values: cut for those up to it, and the next
// for the rest.
func (o *sorter) coarsen(cut uint32) {
	missing := o.missing
	for i, r := range o.ranks {
		o.ranks[i] = cut + uint32(bit(r > cut)+bit(r == missing))
	}
	o.low, o.high = cut, cut+1+uint32(bit(o.high == missing))
	o.missing = cut + 2
}

// order returns the targets of the loaded rows in order, by whichever way is quickest.
func (o *sorter) order(targets []target, outputs int) ordering {
	n := len(o.ranks)
	span := int(o.high-o.low) + 1
	if span*outputs <= 2*n {
		return o.tally(targets, span, outputs)
	}
	o.keys, o.spare = resize(o.keys, n), resize(o.spare, n)
	for i, r := range o.ranks {
		o.keys[i] = newKey(r, i)
	}
	o.sort()
	return ordering{o.keys, targets, o.missing}
}

// sort is a radix sort: a stable counting sort by each digit of the rank, from the
// lowest. A digit has about as many values as there are keys.
func (o *sorter) sort() {
	width := bits.Len32(o.high - o.low)
	passes := (width-1)/min(bits.Len(uint(len(o.keys)))+1, maxDigit) + 1
	digit := (width-1)/passes + 1
	low := o.low
	mask := uint32(1)<<digit - 1
	counts := o.counts[:1<<digit]
	for shift := 0; shift < width; shift += digit {
		keys, sorted := o.keys, o.spare
		clear(counts)
		for _, k := range keys {
			counts[(k.rank()-low)>>(shift&31)&mask]++
		}
		place := uint32(0)
		for d, count := range counts {
			counts[d] = place
			place += count
		}
		for _, k := range keys {
			next := &counts[(k.rank()-low)>>(shift&31)&mask]
			sorted[*next] = k
			*next++
		}
		o.keys, o.spare = sorted, keys
	}
}
