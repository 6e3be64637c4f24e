package boost

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
)

// A stump gives a row the class Left if its feature is at most Threshold or, for a
// level of a category, equal to it. Otherwise it gives the class Right.
type stump struct {
	Feature     int
	Threshold   float64
	Level       bool `json:",omitzero"`
	MissingLeft bool `json:",omitzero"`
	Left, Right int
}

func (s stump) left(x []float64) bool {
	switch v := x[s.Feature]; {
	case math.IsNaN(v):
		return s.MissingLeft
	case s.Level:
		return v == s.Threshold
	default:
		return v <= s.Threshold
	}
}

// A scan is a sequence of rows, some of whose prefixes are the left side of a stump.
type scan struct {
	stump         // lacks the classes, and any threshold that depends on the prefix
	rows  []int32 // in order of the feature
	cut   []bool  // whether a prefix may end at each row
	// ordered says that the threshold lies between the prefix and the next row, and
	// complete that the feature is never missing.
	ordered, complete bool
}

// A stumpSearch finds the stump with the least Gini impurity. The rows are sorted once
// for the whole run, so a round is one pass over each feature.
//
// Let a side have weight W, of a total of 1, and let Cₖ be its weight in class k less W
// times that class's share of all the rows. The split lowers the impurity by
// ΣCₖ²/(W·(1 − W)).
type stumpSearch struct {
	data    *rml.Dataset
	labels  []int
	scans   []scan
	totals  []float64 // by class
	side    []float64
	centred [][2]float64 // for two classes, what each row adds to W and C₁
}

// tie is how close two gains must be to count as equal, in which case the first wins.
// It also stands in for the rounding error of 1 − W.
const tie = 1e-12

func newStumpSearch(d *rml.Dataset, labels []int) *stumpSearch {
	schema := d.Schema()
	s := &stumpSearch{data: d, labels: labels, totals: make([]float64, len(schema.Classes)), side: make([]float64, len(schema.Classes))}
	if len(schema.Classes) == 2 {
		s.centred = make([][2]float64, d.Len())
	}
	for feature, f := range schema.Features {
		s.addScans(feature, f.Categorical())
	}
	return s
}

// addScans lists every split on a feature, in the order in which package tree tries them.
func (s *stumpSearch) addScans(feature int, categorical bool) {
	values, known := s.data.Column(feature), 0
	rows, cut := make([]int32, len(values)), make([]bool, len(values))
	for at, row := range s.data.Order(feature) {
		if rows[at] = int32(row); !math.IsNaN(values[row]) {
			known++
		}
	}
	for at := range known - 1 {
		cut[at] = values[rows[at]] != values[rows[at+1]]
	}
	whole := func(rule stump, rows []int32) {
		if len(rows) > 0 && len(rows) < len(values) {
			s.scans = append(s.scans, scan{stump: rule, rows: rows, cut: append(make([]bool, len(rows)-1), true)})
		}
	}
	missing := rows[known:]
	if categorical {
		for from, at := 0, 0; at < known; at++ {
			if cut[at] || at == known-1 {
				whole(stump{Feature: feature, Threshold: values[rows[at]], Level: true}, rows[from:at+1])
				from = at + 1
			}
		}
	} else {
		s.scans = append(s.scans, scan{stump{Feature: feature}, rows[:known], cut, true, len(missing) == 0})
		if len(missing) > 0 {
			rows, cut := slices.Concat(missing, rows[:known]), slices.Concat(cut[known:], cut[:known])
			s.scans = append(s.scans, scan{stump{Feature: feature, MissingLeft: true}, rows, cut, true, false})
		}
	}
	whole(stump{Feature: feature, Threshold: math.MaxFloat64}, rows[:known])
}

// best returns the best stump for weights that sum to 1.
func (s *stumpSearch) best(weights []float64) stump {
	clear(s.totals)
	for i, w := range weights {
		s.totals[s.labels[i]] += w
	}
	for i := range s.centred {
		s.centred[i] = [2]float64{weights[i], weights[i] * (float64(s.labels[i]) - s.totals[1])}
	}
	var best *scan
	end, bar := 0, math.Inf(-1)
	for at := range s.scans {
		found := 0
		if s.centred != nil {
			found, bar = s.scanTwo(&s.scans[at], bar)
		} else {
			found, bar = s.scanMany(&s.scans[at], weights, bar)
		}
		if found > 0 {
			best, end = &s.scans[at], found
		}
	}
	if best == nil { // no feature varies
		return stump{Left: heaviest(s.totals), Right: heaviest(s.totals)}
	}
	return s.stumpAt(best, end, weights)
}

// scanTwo returns the length of the best prefix whose gain is over the bar, or 0, and
// the new bar. With two classes C₀ = −C₁, so one sum serves.
func (s *stumpSearch) scanTwo(c *scan, bar float64) (end int, raised float64) {
	var w, sum float64
	centred := s.centred
	for at, row := range c.rows {
		w, sum = w+centred[row][0], sum+centred[row][1]
		if square, balance := sum*sum, w*(1-w)+tie; square > bar*balance && c.cut[at] {
			end, bar = at+1, square/balance+tie/2
		}
	}
	return end, bar
}

// scanMany is scanTwo for any number of classes.
func (s *stumpSearch) scanMany(c *scan, weights []float64, bar float64) (end int, raised float64) {
	clear(s.side)
	w := 0.0
	for at, row := range c.rows {
		w += weights[row]
		if s.side[s.labels[row]] += weights[row]; !c.cut[at] {
			continue
		}
		square := 0.0
		for k, total := range s.totals {
			excess := s.side[k] - w*total
			square += excess * excess
		}
		if balance := w*(1-w) + tie; square > bar*balance {
			end, bar = at+1, square/balance+tie
		}
	}
	return end, bar
}

// stumpAt returns the stump whose left side is a prefix of a scan.
func (s *stumpSearch) stumpAt(c *scan, end int, weights []float64) stump {
	clear(s.side)
	for _, row := range c.rows[:end] {
		s.side[s.labels[row]] += weights[row]
	}
	best := c.stump
	if c.ordered {
		low, high := s.data.Row(int(c.rows[end-1]))[c.Feature], s.data.Row(int(c.rows[end]))[c.Feature]
		if best.Threshold = low + (high-low)/2; best.Threshold >= high {
			best.Threshold = low
		}
	}
	if c.complete { // with nothing to learn from, a missing value follows the majority
		best.MissingLeft = floats.Sum(s.side) > 0.5+tie
	}
	best.Left = heaviest(s.side)
	best.Right = heaviest(floats.SubTo(s.side, s.totals, s.side))
	return best
}

// heaviest returns the class with the most weight; of those that tie, the first. A class
// with no weight wins only if none has any.
func heaviest(weights []float64) int {
	top := floats.Max(weights)
	return slices.IndexFunc(weights, func(w float64) bool { return w >= top-tie*math.Abs(top) })
}
