package svm

// A gram is the kernel matrix of some points. It works out columns as they are asked
// for, and keeps those used most recently.
type gram struct {
	kernel
	points
	diagonal []float64
	cache    *cache
	x        []float64 // one point
}

func newGram(k kernel, p points, c *cache) *gram {
	g := &gram{k, p, make([]float64, p.n), c, make([]float64, p.width)}
	for i := range g.diagonal {
		g.diagonal[i] = k.self(p.row(g.x, i))
	}
	return g
}

// subset returns the matrix of some of the points. It shares g's cache.
func (g *gram) subset(rows []int) *gram {
	return newGram(g.kernel, gather(len(rows), g.width, func(i int) []float64 { return g.row(g.x, rows[i]) }), g.cache)
}

// at returns column i, which stays valid until two more have been asked for.
func (g *gram) at(i int) []float64 {
	column, filled := g.cache.fetch(g, i)
	if !filled {
		g.column(column, g.points, g.row(g.x, i))
	}
	return column[:g.n]
}

// A cache holds columns of one matrix at a time, in memory that is allocated once.
type cache struct {
	memory []float64
	owner  *gram
	slotOf []int  // by column; 0 if it is absent
	slots  []slot // a ring in order of use, through the empty slot 0
}

type slot struct{ column, older, newer int }

// newCache returns a cache for matrices of up to n points.
func newCache(n, megabytes int) *cache {
	n += 3 // columns are padded
	return &cache{memory: make([]float64, max(2*n, min(n*n, megabytes<<20/8)))}
}

// fetch returns the place for a column of g, and whether the column is already there.
func (c *cache) fetch(g *gram, column int) (place []float64, filled bool) {
	if c.owner != g {
		c.owner, c.slotOf, c.slots = g, make([]int, g.n), append(c.slots[:0], slot{})
	}
	s, length := c.slotOf[column], g.padded()
	switch filled = s != 0; {
	case filled:
		c.unlink(s)
	case len(c.slots)*length <= len(c.memory):
		s, c.slots = len(c.slots), append(c.slots, slot{})
	default:
		s = c.slots[0].newer // the oldest
		c.slotOf[c.slots[s].column] = 0
		c.unlink(s)
	}
	newest := c.slots[0].older
	c.slots[s], c.slotOf[column] = slot{column: column, older: newest}, s
	c.slots[newest].newer, c.slots[0].older = s, s
	return c.memory[(s-1)*length : s*length], filled
}

func (c *cache) unlink(s int) {
	older, newer := c.slots[s].older, c.slots[s].newer
	c.slots[older].newer, c.slots[newer].older = newer, older
}
