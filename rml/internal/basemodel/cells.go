package basemodel

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/random"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// A cell is a set of nearby rows, with and without labels.
type cell struct{ labelled, others []int }

// A cut sends a point to the first cells if its place along a direction is under a threshold.
type cut struct {
	direction []float64
	threshold float64
}

// route returns the cell of a point, given the cuts in the order in which they were made.
func route(cuts []cut, point []float64) (cell int) {
	for len(cuts) > 0 {
		first := (len(cuts) + 1) / 2 // cells on the first side
		if simd.Dot(cuts[0].direction, point) < cuts[0].threshold {
			cuts = cuts[1:first]
		} else {
			cuts = cuts[first:]
			cell += first
		}
	}
	return cell
}

// cells cuts the table into cells of at most size labelled rows, and nearly equal
// numbers of them. Each cut is across a direction in which the rows spread widely.
func (t *Table) cells(scales []float64, size int, rng *rand.Rand) (cells []cell, cuts []cut) {
	var whole cell
	for row := range t.data.Len() {
		if t.labelled(row) {
			whole.labelled = append(whole.labelled, row)
		} else {
			whole.others = append(whole.others, row)
		}
	}
	place := make([]float64, t.data.Len())
	// Rows in one place are parted by lot. In a table sorted by label, their order would
	// fill each cell with one class.
	lots := random.New(0, "cells", 0).Perm(t.data.Len())
	var divide func(c cell, pieces int)
	divide = func(c cell, pieces int) {
		if pieces == 1 {
			cells = append(cells, c)
			return
		}
		direction := principalDirection(t.points(ints.Spread(c.labelled, 100), scales), rng)
		if scales != nil {
			floats.Mul(direction, scales)
		}
		for _, rows := range [][]int{c.labelled, c.others} {
			for _, row := range rows {
				place[row] = simd.Dot(direction, t.clipped.Row(row))
			}
			slices.SortFunc(rows, func(a, b int) int {
				return cmp.Or(cmp.Compare(place[a], place[b]), lots[a]-lots[b])
			})
		}
		i := len(c.labelled) * (pieces / 2) / pieces
		j, _ := slices.BinarySearchFunc(c.others, place[c.labelled[i]], func(row int, at float64) int {
			return cmp.Compare(place[row], at)
		})
		cuts = append(cuts, cut{direction, place[c.labelled[i]]})
		divide(cell{c.labelled[:i], c.others[:j]}, pieces/2)
		divide(cell{c.labelled[i:], c.others[j:]}, pieces-pieces/2)
	}
	divide(whole, (len(whole.labelled)+size-1)/size)
	return cells, cuts
}

// principalDirection returns a direction of large variance in the rows of x, which it centres. It
// stops the power method early, so that another start gives other cuts.
func principalDirection(x simd.Matrix, rng *rand.Rand) []float64 {
	n, width := x.Dims()
	centre(x, slices.Repeat([]float64{1}, n))
	direction := make([]float64, width)
	for i := range n {
		simd.Axpy(rng.NormFloat64(), x.Row(i), direction)
	}
	for range 2 {
		next := make([]float64, width)
		for i := range n {
			simd.Axpy(simd.Dot(x.Row(i), direction), x.Row(i), next)
		}
		direction = next
	}
	return direction
}
