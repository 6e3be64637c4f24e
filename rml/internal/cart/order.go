package cart

import "math/bits"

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
	fewRows  = 24 // or fewer are sorted by comparing every pair
	maxDigit = 11 // bits in one pass of the radix sort
)

// load reads the ranks of some rows, and reports whether they vary.
func (o *sorter) load(c *column, rows []int32) bool {
	o.ranks = resize(o.ranks, len(rows))
	all, ranks, low, high := c.ranks, o.ranks[:len(rows)], c.missing(), uint32(0)
	for i, row := range rows {
		r := all[row]
		ranks[i], low, high = r, min(low, r), max(high, r)
	}
	o.low, o.high, o.missing = low, high, c.missing()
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

// coarsen leaves two ranks for the known values: cut for those up to it, and the next
// for the rest.
func (o *sorter) coarsen(cut uint32) {
	missing := o.missing
	for i, r := range o.ranks {
		o.ranks[i] = cut + uint32(bit(r > cut)+bit(r == missing))
	}
	o.low, o.high, o.missing = cut, cut+1+uint32(bit(o.high == missing)), cut+2
}

// order returns the targets of the loaded rows in order, by whichever way is quickest.
func (o *sorter) order(targets []target, outputs int) ordering {
	n, span := len(o.ranks), int(o.high-o.low)+1
	if span*outputs <= 2*n {
		return o.tally(targets, span, outputs)
	}
	o.keys, o.spare = resize(o.keys, n), resize(o.spare, n)
	for i, r := range o.ranks {
		o.keys[i] = newKey(r, i)
	}
	if n <= fewRows {
		o.sortFew()
	} else {
		o.sortMany()
	}
	return ordering{o.keys, targets, o.missing}
}

// tally makes a histogram. Rows with the same rank and output always move together, so
// one cell with their sum can stand for them all.
func (o *sorter) tally(targets []target, span, outputs int) ordering {
	cells, low := o.clearCells(span*outputs), o.low
	targets = targets[:len(o.ranks)]
	for i, r := range o.ranks {
		cells[int(r-low)*outputs+targets[i].output].add(&targets[i])
	}
	return ordering{o.list(low, outputs, 1), cells, o.missing}
}

// A sum must wait for the last one to the same cell. So where cells are few, the rows take
// turns at copies of each.
const copies = 4

// narrow reports whether a column has so few values that tallyNarrow suits some rows.
func narrow(c *column, rows, outputs int) bool { return (len(c.values)+1)*outputs*copies*2 <= rows }

// tallyNarrow is load and tally in one pass, over the column's whole range.
func (o *sorter) tallyNarrow(c *column, rows []int32, targets []target, outputs int) ordering {
	cells := o.clearCells((len(c.values) + 1) * outputs * copies)
	ranks := c.ranks
	targets = targets[:len(rows)]
	for i, row := range rows {
		t := &targets[i]
		cells[(int(ranks[row])*outputs+t.output)*copies+i%copies].add(t)
	}
	return ordering{o.list(0, outputs, copies), cells, c.missing()}
}

func (t *target) add(other *target) {
	t.value += other.value
	t.weight += other.weight
}

func (o *sorter) clearCells(n int) []target {
	o.cells, o.keys = resize(o.cells, n), resize(o.keys, n)
	clear(o.cells)
	return o.cells
}

// list returns the keys of the cells that have rows. The first cell has the given rank.
func (o *sorter) list(rank uint32, outputs, copies int) []key {
	cells, keys, used := o.cells, o.keys, 0
	for at := 0; at < len(cells); rank++ {
		for output := range outputs {
			for range copies {
				cells[at].output, keys[used] = output, newKey(rank, at)
				used, at = used+bit(cells[at].weight > 0), at+1
			}
		}
	}
	return keys[:used]
}

// sortFew puts each key in its place by counting the smaller ones. That is more steps
// than an insertion sort takes, but none is a branch.
func (o *sorter) sortFew() {
	keys, sorted := o.keys, o.spare
	for _, k := range keys {
		place := 0
		for _, other := range keys {
			place += bit(other < k)
		}
		sorted[place] = k
	}
	o.keys, o.spare = sorted, keys
}

// sortMany is a radix sort: a stable counting sort by each digit of the rank, from the
// lowest. A digit has about as many values as there are keys.
func (o *sorter) sortMany() {
	width := bits.Len32(o.high - o.low)
	passes := (width-1)/min(bits.Len(uint(len(o.keys)))+1, maxDigit) + 1
	digit := (width-1)/passes + 1
	low, mask, counts := o.low, uint32(1)<<digit-1, o.counts[:1<<digit]
	for shift := 0; shift < width; shift += digit {
		keys, sorted := o.keys, o.spare
		clear(counts)
		for _, k := range keys {
			counts[(k.rank()-low)>>(shift&31)&mask]++
		}
		place := uint32(0)
		for d, count := range counts {
			counts[d], place = place, place+count
		}
		for _, k := range keys {
			next := &counts[(k.rank()-low)>>(shift&31)&mask]
			sorted[*next] = k
			*next++
		}
		o.keys, o.spare = sorted, keys
	}
}
