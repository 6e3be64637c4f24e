package svm

import (
	"context"
	"slices"

	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// A gram is the kernel matrix of some points. It works out columns as they are asked
// for, and keeps those used most recently.
type gram struct {
	kernel
	n         int
	x         simd.Matrix
	rows      []int       // of x, which are the points
	byColumns simd.Matrix // a copy of the points
	diagonal  []float64
	cache     *cache
}

// newGram returns the matrix of some rows of x.
func newGram(k kernel, x simd.Matrix, rows []int, c *cache) *gram {
	_, width := x.Dims()
	columns, diagonal := make([]float64, width*len(rows)), make([]float64, len(rows))
	for i, row := range rows {
		for j, v := range x.Row(row) {
			columns[j*len(rows)+i] = v
		}
		diagonal[i] = k.self(x.Row(row))
	}
	return &gram{k, len(rows), x, rows, simd.View(width, len(rows), columns).T(), diagonal, c}
}

func (g *gram) point(i int) []float64 { return g.x.Row(g.rows[i]) }

// subset returns the matrix of some of the points. It shares g's cache.
func (g *gram) subset(rows []int) *gram {
	return newGram(g.kernel, g.x, ints.Pick(g.rows, rows), g.cache)
}

// at returns column i, which stays valid until two more have been asked for.
func (g *gram) at(i int) []float64 {
	column, filled := g.cache.fetch(g, i)
	if !filled {
		g.fill(simd.View(1, g.n, column), g.x.Rows(g.rows[i], g.rows[i]+1), g.byColumns)
	}
	return column
}

// apply takes K·change from the gradient. It works out the columns that it needs a
// few at a time, which is quicker than one by one, and does not keep them.
func (g *gram) apply(ctx context.Context, gradient, change []float64) error {
	const together = 8
	_, width := g.x.Dims()
	var rows []int
	for i, c := range change {
		if c != 0 {
			rows = append(rows, i)
		}
	}
	points, columns := simd.New(together, width), simd.New(together, g.n)
	for some := range slices.Chunk(rows, together) {
		if err := ctx.Err(); err != nil {
			return err
		}
		for at, i := range some {
			copy(points.Row(at), g.point(i))
		}
		g.fill(columns.Rows(0, len(some)), points.Rows(0, len(some)), g.byColumns)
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
	slotOf              []int  // by column; 0 if it is absent
	slots               []slot // a ring in order of use, through the empty slot 0
}

type slot struct{ column, older, newer int }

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
		c.slotOf = make([]int, g.n)
		c.slots = append(c.slots[:0], slot{})
	}
	s, perPage := c.slotOf[column], c.pageSize/g.n
	filled = s != 0
	switch {
	case filled:
		c.unlink(s)
	case len(c.slots) <= perPage*c.mostPages:
		s = len(c.slots)
		c.slots = append(c.slots, slot{})
	default:
		s = c.slots[0].newer // the oldest
		c.slotOf[c.slots[s].column] = 0
		c.unlink(s)
	}
	newest := c.slots[0].older
	c.slots[s] = slot{column: column, older: newest}
	c.slotOf[column] = s
	c.slots[newest].newer, c.slots[0].older = s, s
	page := (s - 1) / perPage
	if page == len(c.pages) {
		c.pages = append(c.pages, make([]float64, c.pageSize))
	}
	return c.pages[page][(s-1)%perPage*g.n:][:g.n], filled
}

func (c *cache) unlink(s int) {
	older, newer := c.slots[s].older, c.slots[s].newer
	c.slots[older].newer, c.slots[newer].older = newer, older
}
