package cart

import "math/bits"

// A flag is a number with two values and no gaps, such as a one-hot column. A row's flags
// are the bits of one word, each set if the row has the higher value. Few are set in a
// one-hot table, so one short pass tallies them all.
const maxFlags = 64

// addFlag makes a column the next flag, if there is room.
func (t *Table) addFlag(c *column) {
	if t.flagCount == maxFlags {
		return
	}
	if t.flags == nil {
		t.flags = make([]uint64, len(c.ranks))
	}
	c.flag = 1 << t.flagCount
	t.flagCount++
	for row, rank := range c.ranks {
		t.flags[row] |= c.flag * uint64(rank)
	}
}

// A flagTally sums a node's targets for each flag, over the rows in which it is set.
type flagTally struct {
	sums   []target // by flag and output
	varies uint64   // the flags that are set in some of the rows and not in all
}

func (f *flagTally) fill(t *Table, rows []int32, targets []target, outputs int) {
	f.sums = resize(f.sums, t.flagCount*outputs)
	clear(f.sums)
	flags, sums := t.flags, f.sums
	first := flags[rows[0]]
	var varies uint64
	targets = targets[:len(rows)]
	for i, row := range rows {
		varies |= flags[row] ^ first
		for set := flags[row]; set != 0; set &= set - 1 {
			sums[bits.TrailingZeros64(set)*outputs+targets[i].output].add(&targets[i])
		}
	}
	f.varies = varies
}

// tryFlag considers the one split on a flag. Either side gives the same gain, so it scores
// the side that was tallied, which is the right.
func (s *search) tryFlag(feature int, f *flagTally) {
	c := &s.table.columns[feature]
	s.leftWeight = 0
	for k, right := range f.sums[bits.TrailingZeros64(c.flag)*s.outputs():][:s.outputs()] {
		s.left[k] = right.value
		s.leftWeight += right.weight
	}
	if s.improves() {
		missingLeft := s.weight-s.leftWeight > (0.5+Tie)*s.weight
		threshold := Threshold(c.values[0], c.values[1], 0.5)
		s.best = split{Rule{Feature: int32(feature), MissingLeft: missingLeft, Threshold: threshold}, 0, 0}
	}
}
