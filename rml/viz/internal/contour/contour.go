// Package contour divides the unit square into the regions of a classifier.
//
// It classifies a coarse grid, then bisects each edge whose ends differ. That
// gives smooth borders, as vectors, for a small share of the predictions that
// a picture of the same sharpness would take.
package contour

// Point is a place in the unit square.
type Point struct{ X, Y float64 }

// Classifier returns the class of each point.
type Classifier func([]Point) ([]int, error)

// Map is a division of the unit square.
type Map struct {
	Regions map[int][][]Point // by class: anticlockwise polygons that tile its region
	Borders [][]Point         // lines between regions
}

const bisections = 5

// An edge joins two neighbouring nodes of the grid, the lesser first.
type edge [2]int

// Grid returns the corners of n by n cells, by row from the bottom.
func Grid(n int) []Point {
	side := n + 1
	nodes := make([]Point, side*side)
	for i := range nodes {
		nodes[i] = Point{float64(i%side) / float64(n), float64(i/side) / float64(n)}
	}
	return nodes
}

// Trace maps the regions of classify on a grid of n by n cells.
func Trace(n int, classify Classifier) (*Map, error) {
	side := n + 1
	nodes := Grid(n)
	class, err := classify(nodes)
	if err != nil {
		return nil, err
	}
	cuts, err := findCuts(side, nodes, class, classify)
	if err != nil {
		return nil, err
	}
	m := &Map{Regions: make(map[int][][]Point)}
	for row := range n {
		for a, end := row*side, row*side+n; a < end; {
			b := a
			k := class[a]
			for b < end && class[b+side] == k && class[b+1] == k && class[b+1+side] == k {
				b++
			}
			if b > a {
				m.Regions[k] = append(m.Regions[k], []Point{nodes[a], nodes[b], nodes[b+side], nodes[a+side]})
				a = b
				continue
			}
			m.split([4]int{a, a + 1, a + 1 + side, a + side}, nodes, class, cuts)
			a++
		}
	}
	return m, nil
}

// findCuts returns where the class changes along each edge whose ends differ.
func findCuts(side int, nodes []Point, class []int, classify Classifier) (map[edge]Point, error) {
	var (
		edges             []edge
		from, to, middles []Point
	)
	for a := range nodes {
		for _, b := range []int{a + 1, a + side} {
			if b < len(nodes) && (b == a+side || b%side != 0) && class[a] != class[b] {
				edges = append(edges, edge{a, b})
				from, to = append(from, nodes[a]), append(to, nodes[b])
				middles = append(middles, mean(nodes[a], nodes[b]))
			}
		}
	}
	cuts := make(map[edge]Point, len(edges))
	for round := 0; round < bisections && len(edges) > 0; round++ {
		found, err := classify(middles)
		if err != nil {
			return nil, err
		}
		for i, e := range edges {
			if found[i] == class[e[0]] {
				from[i] = middles[i]
			} else {
				to[i] = middles[i]
			}
			middles[i] = mean(from[i], to[i])
			cuts[e] = middles[i]
		}
	}
	return cuts, nil
}

// split shares out a cell whose corners differ. Borders run from each cut to
// the mean of the cuts.
func (m *Map) split(corners [4]int, nodes []Point, class []int, cuts map[edge]Point) {
	var (
		points []Point // the cuts, anticlockwise
		after  []int   // the corner that follows each
	)
	for i, a := range corners {
		b := corners[(i+1)%4]
		if cut, ok := cuts[edge{min(a, b), max(a, b)}]; ok {
			points = append(points, cut)
			after = append(after, (i+1)%4)
		}
	}
	centroid := mean(points...)
	for i, cut := range points {
		next := (i + 1) % len(points)
		polygon := []Point{centroid, cut}
		for c := after[i]; c != after[next]; c = (c + 1) % 4 {
			polygon = append(polygon, nodes[corners[c]])
		}
		k := class[corners[after[i]]]
		m.Regions[k] = append(m.Regions[k], append(polygon, points[next]))
		if len(points) > 2 {
			m.Borders = append(m.Borders, []Point{cut, centroid})
		}
	}
	if len(points) == 2 {
		m.Borders = append(m.Borders, points)
	}
}

func mean(points ...Point) Point {
	var sum Point
	for _, p := range points {
		sum.X += p.X
		sum.Y += p.Y
	}
	return Point{sum.X / float64(len(points)), sum.Y / float64(len(points))}
}
