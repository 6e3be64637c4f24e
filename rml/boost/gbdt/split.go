package gbdt

import (
	"cmp"
	"math"
	"slices"

	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// A split divides the bins of a column in two.
type split struct {
	gain        float64 // in G²/(H + λ); it is 0 if there is no split
	left        pair
	bin         int  // the last on the left, in the order of the search
	missingLeft bool // for a number
}

// A search looks for the best split of one node.
type search struct {
	total   pair
	least   int32 // hessian on either side
	penalty float64
}

// leastGain is the share of a node's own score under which a gain may be rounding error.
const leastGain = 1e-12

// best returns the first of the best splits whose left side is one of lefts, and extra.
func (s search) best(lefts []pair, extra pair) split {
	at := simd.BestSplit(lefts, extra, s.total, s.least, float32(s.penalty))
	if at < 0 {
		return split{}
	}
	left := lefts[at] + extra
	own := s.score(s.total)
	gain := s.score(left) + s.score(s.total-left) - own
	if gain <= leastGain*own {
		return split{}
	}
	return split{gain: gain, left: left, bin: at}
}

func (s search) score(p pair) float64 {
	return gradientOf(p) * gradientOf(p) / (hessianOf(p) + s.penalty)
}

// of returns the best split of a column.
func (s search) of(c *column, h *histogram) split {
	if c.levels != nil {
		_, lefts := s.order(c, h)
		return s.best(lefts, 0)
	}

	best := s.best(h[:c.bins], 0)
	missing := h.in(c.bins)
	if missing == 0 { // a new row that lacks the value goes with the majority
		best.missingLeft = hessianOf(best.left) > hessianOf(s.total-best.left)
		return best
	}
	other := s.best(h[:c.bins-1], missing)
	if other.gain > best.gain {
		other.missingLeft = true
		return other
	}
	return best
}

// order sorts the bins of a category by the step that each would take alone, and returns them
// with their running sums. The best set of them is a run from one end (Fisher, 1958).
//
// Among many levels of a few rows each, some would reach the ends by chance. So the steps are
// shrunk to the node's own, and a level with under half of a leaf's weight counts as missing.
func (s search) order(c *column, h *histogram) (bins []int, lefts []pair) {
	var sums [maxBins + 1]pair
	bins = make([]int, 0, c.bins+1)
	sums[c.bins] = s.total
	for bin := range c.bins {
		p := h.in(bin)
		if 2*hessianOf(p) >= float64(s.least) {
			bins = append(bins, bin)
			sums[bin] = p
			sums[c.bins] -= p
		}
	}
	if sums[c.bins] != 0 {
		bins = append(bins, c.bins)
	}

	var steps [maxBins + 1]float64
	mean := gradientOf(s.total) / hessianOf(s.total)
	for _, bin := range bins {
		steps[bin] = (gradientOf(sums[bin]) - mean*hessianOf(sums[bin])) / (hessianOf(sums[bin]) + float64(s.least))
	}
	slices.SortFunc(bins, func(a, b int) int { return cmp.Or(cmp.Compare(steps[a], steps[b]), a-b) })

	var sum pair
	lefts = make([]pair, len(bins))
	for i, bin := range bins {
		sum += sums[bin]
		lefts[i] = sum
	}
	return bins, lefts
}

// sides has 1 for each bin that goes left, and otherwise 0.
type sides [math.MaxUint8 + 1]uint8

// divide is [partition] by the bin of each row. Inlined in its caller, the loop would be short
// of registers.
//
//go:noinline
func (s *sides) divide(rows, spare []int32, codes []uint8) int {
	return partition(rows, spare, func(row int32) int { return int(s[codes[row]]) })
}

// rule returns a split as new rows meet it and as binned rows do, and the sum of its left side.
func (s search) rule(best split, c *column, h *histogram) (_ node, goesLeft sides, left pair) {
	n := node{feature: int32(c.feature)}
	if c.levels != nil {
		// The right side takes the missing values, and the levels that count as such.
		order, _ := s.order(c, h)
		chosen, rest := order[:best.bin+1], order[best.bin+1:]
		heavier := hessianOf(best.left) > hessianOf(s.total-best.left)
		if slices.Contains(chosen, c.bins) || heavier && !slices.Contains(rest, c.bins) {
			chosen = rest
			best.left = s.total - best.left
		}
		for _, bin := range chosen {
			goesLeft[bin] = 1
			n.levels = n.levels.with(c.levels[bin])
		}
		return n, goesLeft, best.left
	}

	// The threshold lies midway through the bins that have no rows in the node.
	last := best.bin
	for last+1 < c.bins && h[last+1] == h[best.bin] {
		last++
	}
	if last+1 < c.bins {
		last = (best.bin + last) / 2
	}
	n.value = c.thresholds[last]
	n.missingLeft = best.missingLeft
	for bin := range last + 1 {
		goesLeft[bin] = 1
	}
	goesLeft[c.bins] = uint8(bit(best.missingLeft))
	return n, goesLeft, best.left
}
