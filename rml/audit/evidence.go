package audit

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/rml-notebooks/robustml/rml/audit/internal/anomaly"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// An Oddity is an implausible number: one far beyond the rest of its column, or an
// extreme one that the rest of its row contradicts.
type Oddity struct {
	ID           int // the row
	Column       string
	Value, Usual float64
}

func (r *Report) findOddities() {
	features := r.all.Schema().Features
	for _, c := range anomaly.Find(r.all) {
		r.Oddities = append(r.Oddities,
			Oddity{r.Rows[c.Row].ID, features[c.Feature].Name, r.all.Row(c.Row)[c.Feature], c.Usual})
	}
	slices.SortStableFunc(r.Oddities, func(a, b Oddity) int { return a.ID - b.ID })
}

// A Neighbour is a labelled row near another.
type Neighbour struct {
	ID    int
	Label float64 // a number, or the index of a class
	// Distance is Euclidean, with each number scaled to a spread near 1 and each category
	// one-hot. It is 0 for a duplicate.
	Distance float64
}

// Nearest returns the k labelled rows that are most like the row with this ID, nearest
// first. They are evidence for a person to weigh. Each call reads the whole table.
func (r *Report) Nearest(id, k int) ([]Neighbour, error) {
	r = cmp.Or(r, new(Report))
	if id < 0 || id >= len(r.places) || r.places[id] < 0 {
		return nil, fmt.Errorf("audit: row %d was not audited; use the ID of one of the report's rows", id)
	}
	if k < 1 {
		return nil, fmt.Errorf("audit: cannot find the nearest %d rows; ask for 1 or more", k)
	}
	points := r.table.Points()
	skip := func(i int) bool { return r.Rows[i].Verdict == Unlabelled || r.Rows[i].ID == id }
	var nearest []Neighbour
	for _, n := range simd.Nearest(points, points.Row(r.places[id]), k, skip) {
		nearest = append(nearest, Neighbour{r.Rows[n.Row].ID, r.Rows[n.Row].Label, math.Sqrt(n.SquaredDistance)})
	}
	slices.SortFunc(nearest, func(a, b Neighbour) int { return cmp.Or(cmp.Compare(a.Distance, b.Distance), a.ID-b.ID) })
	return nearest[:min(k, len(nearest))], nil
}

// Similar returns the IDs of the three [Report.Nearest] rows, as a table's Review wants them.
func (r *Report) Similar(id int) (ids []int, err error) {
	neighbours, err := r.Nearest(id, 3)
	for _, n := range neighbours {
		ids = append(ids, n.ID)
	}
	return ids, err
}
