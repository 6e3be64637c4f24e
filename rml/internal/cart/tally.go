package cart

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
func narrow(c *column, rows, outputs int) bool {
	return c.binary && outputs == 1 || (len(c.values)+1)*outputs*copies*2 <= rows
}

// tallyNarrow is load and tally in one pass, over the column's whole range.
func (o *sorter) tallyNarrow(c *column, rows []int32, targets []target, outputs int) ordering {
	if c.binary && outputs == 1 {
		return o.tallyBinary(c, rows, targets)
	}
	cells := o.clearCells((len(c.values) + 1) * outputs * copies)
	ranks := c.ranks
	targets = targets[:len(rows)]
	for i, row := range rows {
		t := &targets[i]
		cells[(int(ranks[row])*outputs+t.output)*copies+i%copies].add(t)
	}
	return ordering{o.list(0, outputs, copies), cells, c.missing()}
}

// tallyBinary is tallyNarrow for just two cells, which fit in the processor's registers.
func (o *sorter) tallyBinary(c *column, rows []int32, targets []target) ordering {
	var low, high target
	ranks := c.ranks
	targets = targets[:len(rows)]
	for i, row := range rows {
		t, rank := &targets[i], float64(ranks[row])
		value, weight := t.value*rank, t.weight*rank
		high.value, high.weight = high.value+value, high.weight+weight
		low.value, low.weight = low.value+(t.value-value), low.weight+(t.weight-weight)
	}
	cells := o.clearCells(2)
	cells[0], cells[1] = low, high
	return ordering{o.list(0, 1, 1), cells, c.missing()}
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
