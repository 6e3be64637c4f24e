package svm

import (
	"context"
	"slices"

	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// A gram is the kernel matrix of some points. It works out columns as they are asked
// for, and keeps those used most recently.
type gram struct {
	kernel
	n         int
	points    simd.Matrix
	byColumns simd.Matrix // a copy of the points
	diagonal  []float64
	cache     *cache
}

func newGram(k kernel, points simd.Matrix, c *cache) *gram {
	n, _ := points.Dims()
	diagonal := make([]float64, n)
	for i := range diagonal {
		diagonal[i] = k.self(points.Row(i))
	}
	return &gram{k, n, points, points.ByColumns(), diagonal, c}
}

// subset returns the matrix of some of the points. It shares g's cache.
func (g *gram) subset(rows []int) *gram { return newGram(g.kernel, g.points.Pick(rows), g.cache) }

// at returns column i, which stays valid until two more have been asked for.
func (g *gram) at(i int) []float64 {
	column, filled := g.cache.fetch(g, i)
	if !filled {
		g.fill(simd.View(1, g.n, column), g.points.Rows(i, i+1), g.byColumns)
	}
	return column
}

// apply takes K·change from the gradient. It works out the columns that it needs a
// few at a time, which is quicker than one by one, and does not keep them.
func (g *gram) apply(ctx context.Context, gradient, change []float64) error {
	const together = 8
	var rows []int
	for i, c := range change {
		if c != 0 {
			rows = append(rows, i)
		}
	}
	columns := simd.New(together, g.n)
	for some := range slices.Chunk(rows, together) {
		if err := ctx.Err(); err != nil {
			return err
		}
		g.fill(columns.Rows(0, len(some)), g.points.Pick(some), g.byColumns)
		for at, i := range some {
			simd.Axpy(-change[i], columns.Row(at), gradient)
		}
	}
	return nil
}

// A cache holds columns of one matrix at a time. Its memory comes in pages, which are
// allocated when first needed and then serve every matrix.
type cache struct {
	pages               [][]float64
	pageSize, mostPages int
	owner               *gram
	slotOf              map[int]int // by column
	columns, used       []int       // by slot: the column that it holds, and when that was last asked for
	clock               int
}

// newCache returns a cache for matrices of up to n points.
func newCache(n, megabytes int) *cache {
	columns := max(2, megabytes<<20/8/max(n, 1))
	perPage := min(columns, 16)
	return &cache{pageSize: perPage * n, mostPages: columns / perPage}
}

// fetch returns the place for a column of g, and whether the column is already there.
func (c *cache) fetch(g *gram, column int) (place []float64, filled bool) {
	if c.owner != g {
		c.owner = g
		c.slotOf = map[int]int{}
		c.columns, c.used = nil, nil
	}
	perPage := c.pageSize / g.n
	slot, filled := c.slotOf[column]
	switch {
	case filled:
	case len(c.used) < perPage*c.mostPages:
		slot = len(c.used)
		c.columns, c.used = append(c.columns, 0), append(c.used, 0)
	default:
		slot = slices.Index(c.used, slices.Min(c.used))
		delete(c.slotOf, c.columns[slot])
	}
	c.clock++
	c.slotOf[column] = slot
	c.columns[slot] = column
	c.used[slot] = c.clock
	page := slot / perPage
	if page == len(c.pages) {
		c.pages = append(c.pages, make([]float64, c.pageSize))
	}
	return c.pages[page][slot%perPage*g.n:][:g.n], filled
}
