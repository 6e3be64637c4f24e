package gbdt

import (
	"math"

	"github.com/rml-notebooks/robustml/rml"
)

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

// add adds to the scores of some rows of d the values of their leaves. It takes the rows down
// together, and leaves them in another order.
func (t tree) add(scores []float64, d *rml.Dataset, rows, spare []int32) {
	t.addFrom(0, scores, d, rows, spare)
}

func (t tree) addFrom(at int32, scores []float64, d *rml.Dataset, rows, spare []int32) {
	for len(rows) > 0 && t[at].left != 0 {
		count := t[at].divide(d, rows, spare)
		t.addFrom(t[at].left, scores, d, rows[:count], spare)
		rows = rows[count:]
		at = t[at].left + 1
	}
	for _, row := range rows {
		scores[row] += t[at].value
	}
}

func (n *node) divide(d *rml.Dataset, rows, spare []int32) int {
	feature, threshold := n.feature, n.value
	switch {
	case n.levels != nil:
		return partition(rows, spare, func(row int32) int {
			if v := d.Row(int(row))[feature]; !math.IsNaN(v) && int(v) < len(n.levels) {
				return int(n.levels[int(v)])
			}
			return 0
		})
	case n.missingLeft:
		return partition(rows, spare, func(row int32) int { return 1 - bit(d.Row(int(row))[feature] > threshold) })
	}
	return partition(rows, spare, func(row int32) int { return bit(d.Row(int(row))[feature] <= threshold) })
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
