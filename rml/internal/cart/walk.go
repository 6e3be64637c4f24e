package cart

import (
	"math"
	"slices"

	"github.com/rml-notebooks/robustml/rml"
)

// Block is the most rows in a [Walk].
const Block = 128

// A Walk takes a block of rows down a tree together, a level at a time. So the processor
// has other rows to work on while it waits for each node.
type Walk struct {
	nodes  []node
	rows   int
	x      [Block][]float64
	at     [Block]int32
	moving [Block]uint8 // begins with the rows that are not yet in a leaf
	still  int          // their number
}

// Start puts some rows of d at the root of a tree.
func (w *Walk) Start(t *Tree, d *rml.Dataset, rows []int32) {
	w.nodes, w.rows, w.still = t.nodes, len(rows), len(rows)*bit(t.Leaves() > 1)
	for i, row := range rows {
		w.x[i], w.at[i], w.moving[i] = d.Row(int(row)), 0, uint8(i)
	}
}

// Descend takes each row down by some levels, or to its leaf if that comes first.
func (w *Walk) Descend(levels int) {
	for nodes := w.nodes; levels > 0 && w.still > 0; levels-- {
		moving, still := w.moving[:w.still], 0
		for _, i := range moving {
			n := &nodes[w.at[i]]
			w.at[i] = n.right + (w.at[i]+1-n.right)*int32(n.left(w.x[i]))
		}
		for _, i := range moving {
			moving[still] = i
			still += bit(nodes[w.at[i]].right != 0)
		}
		w.still = still
	}
}

// At returns the node that each row has reached.
func (w *Walk) At() []int32 { return w.at[:w.rows] }

// Route returns the leaf that each of some rows of d ends in.
func (t *Tree) Route(d *rml.Dataset, rows []int32) []int32 {
	var w Walk
	leaves := make([]int32, 0, len(rows))
	for block := range slices.Chunk(rows, Block) {
		w.Start(t, d, block)
		w.Descend(math.MaxInt)
		leaves = append(leaves, w.At()...)
	}
	return leaves
}

// AllRows lists every row of d.
func AllRows(d *rml.Dataset) []int32 {
	rows := make([]int32, d.Len())
	for i := range rows {
		rows[i] = int32(i)
	}
	return rows
}
