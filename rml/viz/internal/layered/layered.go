// Package layered lays out a directed acyclic graph in rows, after Sugiyama.
package layered

import (
	"cmp"
	"math"
	"slices"
)

// An Arc leads from a node to a later one.
type Arc struct{ From, To int }

// A Point is a place in a row. Rows count down from 0.
type Point struct {
	X   float64
	Row int
}

// A Plan says where everything goes. X runs from 0 to Width.
type Plan struct {
	Nodes  []*Point   // centres
	Routes [][]*Point // for each arc, a point in every row from its start to its end
	Rows   int
	Width  float64
}

// A vertex is a node, or a dummy for an arc that passes through a row.
type vertex struct {
	Point
	width        float64
	above, below []*vertex
}

// Place lays out nodes of the given widths, at least gap apart. Each is one row below
// the lowest that leads to it. In a tree, no arcs cross.
func Place(widths []float64, arcs []Arc, gap float64) Plan {
	var (
		plan     Plan
		vertices []*vertex
	)
	for n, width := range widths {
		v := &vertex{width: width}
		for _, a := range arcs {
			if a.To == n {
				v.Row = max(v.Row, vertices[a.From].Row+1)
			}
		}
		vertices = append(vertices, v)
		plan.Nodes = append(plan.Nodes, &v.Point)
		plan.Rows = max(plan.Rows, v.Row+1)
	}
	for _, a := range arcs {
		route := []*Point{plan.Nodes[a.From]}
		for from, end := vertices[a.From], vertices[a.To]; from != end; {
			to := end
			if from.Row+1 < end.Row {
				to = &vertex{Point: Point{Row: from.Row + 1}}
				vertices = append(vertices, to)
			}
			from.below, to.above = append(from.below, to), append(to.above, from)
			route = append(route, &to.Point)
			from = to
		}
		plan.Routes = append(plan.Routes, route)
	}
	rows := make([][]*vertex, plan.Rows)
	for _, v := range vertices {
		rows[v.Row] = append(rows[v.Row], v)
	}
	arrange(rows, gap)

	left, right := math.Inf(1), math.Inf(-1)
	for _, v := range vertices {
		left, right = min(left, v.X-(v.width+gap)/2), max(right, v.X+(v.width+gap)/2)
	}
	for _, v := range vertices {
		v.X -= left
	}
	plan.Width = right - left
	return plan
}

// arrange sweeps up and down, moving each vertex to the barycentre of its neighbours.
func arrange(rows [][]*vertex, gap float64) {
	sweep := func(row []*vertex, neighbours func(*vertex) []*vertex, reorder bool) {
		for _, v := range row {
			near := neighbours(v)
			if len(near) > 0 {
				v.X = 0
				for _, u := range near {
					v.X += u.X / float64(len(near))
				}
			}
		}
		if reorder {
			slices.SortStableFunc(row, func(a, b *vertex) int { return cmp.Compare(a.X, b.X) })
		}
		spread(row, gap)
	}
	above := func(v *vertex) []*vertex { return v.above }
	below := func(v *vertex) []*vertex { return v.below }
	// A tree keeps the order in which its nodes were given.
	joins := slices.ContainsFunc(slices.Concat(rows...), func(v *vertex) bool { return len(v.above) > 1 })
	for pass := range 6 {
		for _, row := range slices.Backward(rows) {
			sweep(row, below, pass > 0 && joins)
		}
		for _, row := range rows {
			sweep(row, above, true)
		}
	}
}

// spread moves a row's vertices as little as it can, in the sense of least squares,
// so that they are in order and apart. That is isotonic regression, by pooling adjacent violators.
func spread(row []*vertex, gap float64) {
	type pool struct{ sum, count float64 }
	var pools []pool
	offsets := make([]float64, len(row))
	for n, v := range row {
		if n > 0 {
			offsets[n] = offsets[n-1] + (row[n-1].width+v.width)/2 + gap
		}
		p := pool{v.X - offsets[n], 1}
		for last := len(pools) - 1; last >= 0 && pools[last].sum/pools[last].count > p.sum/p.count; last-- {
			p = pool{p.sum + pools[last].sum, p.count + pools[last].count}
			pools = pools[:last]
		}
		pools = append(pools, p)
	}
	n := 0
	for _, p := range pools {
		for range int(p.count) {
			row[n].X = p.sum/p.count + offsets[n]
			n++
		}
	}
}
