package cart

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
)

// A Stump gives the class Left to the rows that its rule sends left, and Right to the rest.
type Stump struct {
	Rule
	Left, Right int
}

// Class returns the class that the stump gives a row.
func (s *Stump) Class(x []float64) int {
	return s.Right + (s.Left-s.Right)*s.left(x)
}

// Stumps fits one stump after another to a table of classes, as the weights change. Each
// is the tree of depth 1, found by branch and bound.
//
// A histogram gives the gain at the ends of each bin, and the best of those is a floor
// under the best gain. It also gives a ceiling on the gain inside each bin. Only the few
// bins whose ceiling reaches the floor are searched row by row.
type Stumps struct {
	table     *Table
	histogram *histogram
	search    search

	present      []part    // the classes that have weight, with their shares
	total        float64   // of the weights
	excess, sums []float64 // by output; by class
	ordering     ordering
}

// NewStumps prepares to fit stumps to d, which comes from [rml.Dataset.Training].
func NewStumps(ctx context.Context, d *rml.Dataset) (*Stumps, error) {
	t, err := NewTable(ctx, d)
	if err != nil {
		return nil, err
	}
	return &Stumps{
		table: t, histogram: newHistogram(t, d), search: newSearch(t),
		excess: make([]float64, t.classes), sums: make([]float64, t.classes),
	}, nil
}

// Fit returns the best stump for weights that sum to 1, and sets said to the class that it
// gives each row. It is quicker if many of the weights are factor times those of the last
// call. A factor of 0 starts afresh, which also clears the rounding errors.
func (s *Stumps) Fit(weights []float64, factor float64, said []int) Stump {
	s.histogram.fill(weights, factor)
	s.start()
	floor := 0.0
	for feature := range s.table.columns {
		floor = max(floor, s.bound(feature))
	}
	floor -= 1000 * Tie // a margin for ties and rounding
	for feature := range s.table.columns {
		s.search.try(feature, s.order(feature, floor, weights))
	}
	if !s.search.found() { // no feature varies
		s.search.best = split{Rule{MissingLeft: true, Threshold: anyValue}, 0, math.MaxUint32}
	}
	return s.finish(weights, said)
}

func (s *Stumps) start() {
	s.total, s.present = floats.Sum(s.histogram.totals), s.present[:0]
	for class, w := range s.histogram.totals {
		if w > 0 {
			s.present = append(s.present, part{int32(class), w / s.total})
		}
	}
	clear(s.search.units)
	s.search.start(s.present, s.total, 0)
}

// bound sets the ceiling of each bin of a feature, and returns the best gain at their ends.
func (s *Stumps) bound(feature int) float64 {
	c, bins := &s.table.columns[feature], s.histogram.bins[feature]
	for b := range bins {
		bins[b].ceiling = 0
	}
	switch last := len(bins) - 1; {
	case c.categorical:
		best := 0.0
		for b := range bins {
			best, bins[b].ceiling = max(best, s.sweep(bins[b:b+1], nil)), math.Inf(1)
		}
		return best
	case bins[last].first == c.missing():
		bins[last].ceiling = math.Inf(1)
		return max(s.sweep(bins[:last], nil), s.sweep(bins[:last], bins[last].weights))
	default:
		return s.sweep(bins, nil)
	}
}

// sweep moves the bins one by one to a left side that starts with some weight in each
// class. It raises their ceilings, and returns the best gain at their ends.
//
// Within a bin, an output's excess S − w·μ can rise no further than by taking just the rows
// of its class, and fall no further than by taking just the others. And w·(W − w) is least
// at one end.
func (s *Stumps) sweep(bins []bin, start []float64) (best float64) {
	outputs, total := s.present[:s.search.outputs()], s.total
	excess, w, square := s.excess[:len(outputs)], floats.Sum(start), 0.0
	clear(excess)
	for k, p := range outputs {
		if start != nil {
			excess[k] = start[p.output] - w*p.value
			square += excess[k] * excess[k]
		}
	}
	// Tie keeps the gain finite at the ends, and is within the floor's margin.
	factor := total / (w*(total-w) + Tie)
	for b := range bins {
		bin, before, weight := &bins[b], square*factor, 0.0
		for _, cell := range bin.weights {
			weight += cell
		}
		farthest := 0.0
		square = 0
		for k, p := range outputs {
			own := bin.weights[p.output]
			rise, fall := own*(1-p.value), (weight-own)*p.value
			reach := math.Abs(excess[k]+(rise-fall)/2) + (rise+fall)/2
			excess[k] += rise - fall
			farthest, square = farthest+reach*reach, square+excess[k]*excess[k]
		}
		w += weight
		next := total / (math.Abs(w*(total-w)) + Tie)
		after := square * next
		ceiling := larger(before, after)
		if bin.first != bin.last {
			ceiling = farthest * larger(factor, next)
		}
		bin.ceiling, best, factor = larger(bin.ceiling, ceiling), larger(best, after), next
	}
	return best
}

// larger is max for numbers that are not negative. Their bits are in the same order, and
// comparing those skips the built-in's care for NaN.
func larger(a, b float64) float64 {
	return math.Float64frombits(max(math.Float64bits(a), math.Float64bits(b)))
}

// order lists the targets in order of a feature. A bin that reaches the floor is given in
// full, and each run of the others as its sums.
func (s *Stumps) order(feature int, floor float64, weights []float64) ordering {
	c, bins, o := &s.table.columns[feature], s.histogram.bins[feature], &s.ordering
	*o = ordering{o.keys[:0], o.targets[:0], c.missing()}
	clear(s.sums)
	for b := range bins {
		bin := &bins[b]
		if bin.ceiling >= floor && bin.first != bin.last {
			keys, targets, labels := o.keys, o.targets, s.table.labels
			for _, row := range bin.rows {
				keys = append(keys, newKey(c.ranks[row], len(keys)))
				targets = append(targets, s.search.ofClass(int(labels[row]), weights[row]))
			}
			o.keys, o.targets = keys, targets
			continue
		}
		for class, w := range bin.weights {
			s.sums[class] += w
		}
		if bin.ceiling >= floor || b+1 == len(bins) || bins[b+1].ceiling >= floor {
			for class, w := range s.sums {
				o.keys, o.targets = append(o.keys, newKey(bin.first, len(o.keys))), append(o.targets, s.search.ofClass(class, w))
			}
			clear(s.sums)
		}
	}
	return *o
}

// finish gives each side of the best split its heaviest class.
func (s *Stumps) finish(weights []float64, said []int) Stump {
	best, bins := s.search.best, s.histogram.bins[s.search.best.Feature]
	ranks, missing := s.table.columns[best.Feature].ranks, s.table.columns[best.Feature].missing()
	var classes [2]int // right, left
	for side := range classes {
		clear(s.sums)
		for b := range bins {
			switch first, last := best.takes(bins[b].first, missing), best.takes(bins[b].last, missing); {
			case first != last:
				for _, row := range bins[b].rows {
					s.sums[int(s.table.labels[row])] += weights[row] * float64(bit(best.takes(ranks[row], missing) == side))
				}
			case first == side:
				floats.Add(s.sums, bins[b].weights)
			}
		}
		classes[side] = Heaviest(s.sums)
	}
	for row, rank := range ranks {
		said[row] = classes[best.takes(rank, missing)]
	}
	return Stump{best.Rule, classes[1], classes[0]}
}

// Heaviest returns the class with the most weight; of those that tie, the first. A class
// with no weight wins only if none has any.
func Heaviest(weights []float64) int {
	top := floats.Max(weights)
	return slices.IndexFunc(weights, func(w float64) bool { return w >= top-Tie*math.Abs(top) })
}
