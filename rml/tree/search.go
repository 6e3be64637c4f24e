package tree

import (
	"math"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/batch"
)

// A search finds the best split of one node at a time.
//
// Predicting the mean of some rows, whose weighted targets sum to S and whose
// weights sum to W, leaves a squared error of Σw‖y‖² − ‖S‖²/W. The first term is
// the same for every split, so the best has the largest sum of ‖S‖²/W over its two
// sides. A class is a one-hot target.
type search struct {
	data    *rml.Dataset
	schema  rml.Schema
	minLeaf float64

	targets    []target // by row
	node, side sums     // the node's rows, and those now on the left
	tolerance  float64  // scores this close are a tie

	found bool
	best  rule
	score float64
}

// A target is what one row adds to the sums.
type target struct {
	output        int
	value, weight float64
}

type sums struct {
	targets []float64
	weight  float64
}

func (s *sums) reset() {
	clear(s.targets)
	s.weight = 0
}

func (s *sums) add(t target) {
	s.targets[t.output] += t.value
	s.weight += t.weight
}

func newSearch(d *rml.Dataset, minLeaf float64) search {
	s := search{data: d, schema: d.Schema(), minLeaf: minLeaf, targets: make([]target, d.Len())}
	s.node.targets = make([]float64, s.schema.Outputs())
	s.side.targets = make([]float64, s.schema.Outputs())
	return s
}

// start turns to a new node, which has these rows and this prediction.
func (s *search) start(rows []entry, mean []float64) {
	s.node.reset()
	s.found, s.score, s.tolerance = false, math.Inf(-1), 0
	task := s.schema.Task()
	for _, e := range rows {
		w := s.data.Weight(int(e.row))
		k, v := batch.Target(task, s.data.Label(int(e.row)))
		if task == rml.Regression {
			v -= mean[0] // or a large mean would swamp the differences between splits
		}
		s.targets[e.row] = target{k, w * v, w}
		s.node.add(s.targets[e.row])
		s.tolerance += 1e-12 * w * v * v
	}
}

// try considers every split on a feature, given the node's rows in its order.
func (s *search) try(feature int, rows []entry) {
	if rows[0].rank == rows[len(rows)-1].rank {
		return
	}
	known := len(rows)
	for rows[known-1].rank == missingRank {
		known--
	}
	rows, missing := rows[:known], rows[known:]

	if s.schema.Features[feature].Categorical() {
		s.tryLevels(feature, rows)
	} else {
		s.tryThresholds(feature, rows, missing, false)
		if len(missing) > 0 {
			s.tryThresholds(feature, rows, missing, true)
		}
	}
	if len(missing) > 0 { // set the known values against the missing
		s.gather(rows)
		if s.improves() {
			s.best = rule{Feature: feature, Threshold: math.MaxFloat64}
		}
	}
}

func (s *search) tryThresholds(feature int, rows, missing []entry, missingLeft bool) {
	s.side.reset()
	if missingLeft {
		s.gather(missing)
	}
	for i, e := range rows[:len(rows)-1] {
		s.side.add(s.targets[e.row])
		next := rows[i+1]
		if e.rank == next.rank || !s.improves() {
			continue
		}
		s.best = rule{Feature: feature, Threshold: between(s.value(e, feature), s.value(next, feature)), MissingLeft: missingLeft}
		if len(missing) == 0 { // with nothing to learn from, follow the majority
			s.best.MissingLeft = 2*s.side.weight > s.node.weight
		}
	}
}

func (s *search) tryLevels(feature int, rows []entry) {
	for len(rows) > 0 {
		n := 1
		for n < len(rows) && rows[n].rank == rows[0].rank {
			n++
		}
		s.gather(rows[:n])
		if s.improves() {
			s.best = rule{Feature: feature, Threshold: s.value(rows[0], feature), Level: true}
		}
		rows = rows[n:]
	}
}

// gather puts just these rows on the left.
func (s *search) gather(rows []entry) {
	s.side.reset()
	for _, e := range rows {
		s.side.add(s.targets[e.row])
	}
}

// improves reports whether the present split is the best so far, and if so notes
// its score. The caller notes its rule.
func (s *search) improves() bool {
	left, right := s.side.weight, s.node.weight-s.side.weight
	if right <= 0 || min(left, right) < s.minLeaf {
		return false
	}
	var leftSquares, rightSquares float64
	for k, sum := range s.side.targets {
		rest := s.node.targets[k] - sum
		leftSquares += sum * sum
		rightSquares += rest * rest
	}
	score := leftSquares/left + rightSquares/right
	if score <= s.score+s.tolerance {
		return false
	}
	s.found, s.score = true, score
	return true
}

func (s *search) value(e entry, feature int) float64 { return s.data.Row(int(e.row))[feature] }

// between returns a threshold t with low ≤ t < high: their midpoint, if there is one.
func between(low, high float64) float64 {
	if middle := low + (high-low)/2; middle < high {
		return middle
	}
	return low
}
