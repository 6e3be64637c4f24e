package gbdt

import "github.com/rml-notebooks/robustml/rml"

// A tree lists its nodes from the root. Sisters are side by side, and come after their parent.
type tree []node

// A node sends a row left if its feature is at most a threshold, or is one of some levels.
type node struct {
	left        int32 // 0 in a leaf
	feature     int32
	missingLeft bool
	value       float64  // the threshold, or what a leaf adds to the score
	levels      levelSet // nil for a number
}

// A levelSet has 1 at the place of each of its levels.
type levelSet []uint8

func (s levelSet) with(level int) levelSet {
	s = append(s, make(levelSet, max(0, level+1-len(s)))...)
	s[level] = 1
	return s
}

func (t tree) leaves() int { return (len(t) + 1) / 2 }

// A block holds some rows by column, so that they can go down a tree together.
type block struct {
	columns     [][]float64 // by feature and row
	rows, spare []int32     // all of them, in any order, and room to move them
}

// load makes it the rows of d from one up to another.
func (b *block) load(d *rml.Dataset, from, to int) {
	if len(b.rows) != to-from {
		*b = block{make([][]float64, len(d.Row(from))), make([]int32, to-from), make([]int32, to-from)}
		for j := range b.columns {
			b.columns[j] = make([]float64, to-from)
		}
	}
	for i := range b.rows {
		b.rows[i] = int32(i)
		for j, v := range d.Row(from + i) {
			b.columns[j][i] = v
		}
	}
}

// add adds to the score of each row the value of its leaf.
func (t tree) add(scores []float64, b *block) { t.addFrom(0, scores, b, b.rows) }

func (t tree) addFrom(at int32, scores []float64, b *block, rows []int32) {
	for len(rows) > 0 && t[at].left != 0 {
		count := t[at].divide(rows, b.spare, b.columns[t[at].feature])
		t.addFrom(t[at].left, scores, b, rows[:count])
		rows = rows[count:]
		at = t[at].left + 1
	}
	addTo(scores, rows, t[at].value)
}

func addTo(scores []float64, rows []int32, step float64) {
	for _, row := range rows {
		scores[row] += step
	}
}

// divide is [partition] by the value of each row. A comparison with a missing one is false.
func (n *node) divide(rows, spare []int32, values []float64) int {
	threshold := n.value
	switch {
	case n.levels != nil:
		return partition(rows, spare, func(row int32) int {
			level := values[row]
			if level < float64(len(n.levels)) {
				return int(n.levels[int(level)])
			}
			return 0
		})
	case n.missingLeft:
		return partition(rows, spare, func(row int32) int { return 1 - bit(values[row] > threshold) })
	}
	return partition(rows, spare, func(row int32) int { return bit(values[row] <= threshold) })
}

// partition moves to the front the rows for which goesLeft is 1 and not 0, keeps the order
// within each side, and returns how many went left.
func partition(rows, spare []int32, goesLeft func(row int32) int) (left int) {
	for i, row := range rows {
		// Write to both sides and advance one: this has no branch to mispredict.
		rows[left], spare[i-left] = row, row
		left += goesLeft(row)
	}
	copy(rows[left:], spare)
	return left
}

// bit is 1 for true. The compiler needs no branch for it.
func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
