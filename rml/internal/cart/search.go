package cart

import "math"

// Tie is how close two gains or weights must be, as a share of the node's own, to count
// as equal. The first then wins, whatever the rounding.
const Tie = 1e-12

// anyValue is the threshold that sets the known values against the missing.
const anyValue = math.MaxFloat64

// A search finds the best split of one node at a time.
//
// Let the node have weight W and mean target μ. Let the left side have weight w, and
// weighted targets that sum to S. Then the split lowers the squared error by
//
//	gain = ‖S − w·μ‖² · W / (w·(W − w)).
//
// A class is a one-hot target, which makes this the fall in Gini impurity. Only the
// classes in the node get an output, and two classes need just one.
type search struct {
	table *Table

	targets         []target  // of the node's rows
	mean            []float64 // μ
	units           []target  // of a weight of 1 in each class
	scale           float64   // of the weights
	weight, minLeaf float64
	impurity        float64 // the node's squared error, which no gain exceeds
	tolerance       float64

	left       []float64 // S
	leftWeight float64   // w

	best split
	bar  float64 // the gain that a split must exceed to replace it; negative at first
}

// A target is what a row adds to one output of S, and to w.
type target struct {
	value, weight float64
	output        int
}

func newSearch(t *Table) search {
	outputs := max(1, t.classes)
	return search{table: t, mean: make([]float64, outputs), left: make([]float64, outputs), units: make([]target, outputs)}
}

func (s *search) outputs() int { return len(s.mean) }
func (s *search) found() bool  { return s.bar >= 0 }

// perfect reports whether the best split leaves no error, so that none can replace it.
func (s *search) perfect() bool { return s.bar >= s.impurity }

// start turns to a new node, which has this prediction and this weight.
func (s *search) start(prediction []part, weight, minLeaf float64) {
	// Bring the weight near 1, so that no product underflows. A power of two does it exactly.
	_, exponent := math.Frexp(weight)
	s.scale = math.Ldexp(1, min(-exponent, 1000))
	s.weight, s.minLeaf, s.bar = weight*s.scale, minLeaf*s.scale, -1

	outputs := len(prediction)
	s.impurity, s.tolerance = 0, Tie*s.weight
	for _, p := range prediction {
		s.impurity += s.weight * p.value * (1 - p.value)
	}
	if outputs == 2 { // one output has half the gain of two
		outputs, s.impurity, s.tolerance = 1, s.impurity/2, s.tolerance/2
	}
	s.mean, s.left = s.mean[:outputs], s.left[:outputs]
	for k, p := range prediction {
		if k < outputs {
			s.mean[k], s.units[p.output] = p.value, target{s.scale, s.scale, k}
		} else {
			s.units[p.output] = target{0, s.scale, 0}
		}
	}
}

// ofClass returns the target of some weight in a class.
func (s *search) ofClass(class int, weight float64) target {
	unit := &s.units[class]
	return target{unit.value * weight, unit.weight * weight, unit.output}
}

// load sets the targets to those of the node's rows.
func (s *search) load(rows []int32) {
	s.targets = resize(s.targets, len(rows))
	targets, labels, weights := s.targets, s.table.labels, s.table.weights
	if s.table.classes > 0 {
		for i, row := range rows {
			targets[i] = s.ofClass(int(labels[row]), weights[row])
		}
		return
	}
	// Centre the labels, or a large mean would swamp the gains.
	var sum, squares float64
	for i, row := range rows {
		w, y := weights[row]*s.scale, labels[row]-s.mean[0]
		targets[i] = target{w * y, w, 0}
		sum, squares = sum+w*y, squares+w*y*y
	}
	s.mean[0], s.impurity, s.tolerance = sum/s.weight, squares, Tie*squares
}

// try considers every split on a feature.
func (s *search) try(feature int, o ordering) {
	if !o.varies() {
		return
	}
	n := len(o.keys)
	for o.keys[n-1].rank() == o.missing {
		n--
	}
	known, missing := o.keys[:n], o.keys[n:]
	if s.table.columns[feature].categorical {
		s.tryLevels(feature, known, o.targets)
	} else {
		s.gather(nil, nil)
		s.tryThresholds(feature, known, o.targets, len(missing) == 0, false)
		if len(missing) > 0 {
			s.gather(missing, o.targets)
			s.tryThresholds(feature, known, o.targets, false, true)
		}
	}
	if len(missing) > 0 {
		if s.gather(known, o.targets); s.improves() {
			s.best = split{Rule{Feature: int32(feature), Threshold: anyValue}, 0, s.table.columns[feature].missing() - 1}
		}
	}
}

// tryLevels sets each level of a category against the rest.
func (s *search) tryLevels(feature int, keys []key, targets []target) {
	for len(keys) > 0 {
		rank, n := keys[0].rank(), 1
		for n < len(keys) && keys[n].rank() == rank {
			n++
		}
		if s.gather(keys[:n], targets); s.improves() {
			rule := Rule{Feature: int32(feature), Level: true, Threshold: s.table.columns[feature].values[rank]}
			s.best = split{rule, rank, rank}
		}
		keys = keys[n:]
	}
}

// tryThresholds moves the targets to the left one by one, and tries a threshold
// wherever the rank changes.
func (s *search) tryThresholds(feature int, keys []key, targets []target, complete, missingLeft bool) {
	scan := (*search).scanMany
	if s.outputs() == 1 {
		scan = (*search).scanOne
	}
	at, weight := scan(s, keys, targets)
	if at < 0 {
		return
	}
	if complete { // with nothing to learn from, a missing value follows the majority
		missingLeft = weight > (0.5+Tie)*s.weight
	}
	values, last := s.table.columns[feature].values, keys[at].rank()
	threshold := Threshold(values[last], values[keys[at+1].rank()], 0.5)
	s.best = split{Rule{Feature: int32(feature), MissingLeft: missingLeft, Threshold: threshold}, 0, last}
}

// scanOne returns the last key on the left of the best threshold, and the weight on that
// side. It returns −1 if none clears the bar. It is for a single output.
func (s *search) scanOne(keys []key, targets []target) (best int, weight float64) {
	best = -1
	sum, w, mean, total, bar := s.left[0], s.leftWeight, s.mean[0], s.weight, s.bar
	for at, k := range keys[:len(keys)-1] {
		t := &targets[k.index()]
		sum, w = sum+t.value, w+t.weight
		excess := sum - w*mean
		// This is gain > bar, without the division.
		square, balance := excess*excess*total, w*(total-w)
		if square > bar*balance && k.rank() != keys[at+1].rank() && s.allows(w) {
			best, weight, bar = at, w, square/balance+s.tolerance
		}
	}
	s.bar = bar
	return best, weight
}

// scanMany is scanOne for several outputs. A target changes just one of them, so
//
//	‖S − w·μ‖² = S·S − 2w·S·μ + w²·μ·μ
//
// is kept up in a few steps, however many classes there are. That form rounds badly, so
// it only picks the thresholds that are worth scoring in full.
func (s *search) scanMany(keys []key, targets []target) (best int, weight float64) {
	best = -1
	left, mean, w, total := s.left, s.mean[:len(s.left)], s.leftWeight, s.weight
	ss, sm, mm := 0.0, 0.0, 1e-9 // a margin for the rounding
	for k, sum := range left {
		ss, sm, mm = ss+sum*sum, sm+sum*mean[k], mm+mean[k]*mean[k]
	}
	for at, k := range keys[:len(keys)-1] {
		t := &targets[k.index()]
		before := left[t.output]
		after := before + t.value
		left[t.output] = after
		ss, sm, w = ss+t.value*(before+after), sm+t.value*mean[t.output], w+t.weight
		if (ss+w*(w*mm-2*sm))*total > s.bar*w*(total-w) && k.rank() != keys[at+1].rank() {
			s.leftWeight = w
			if s.improves() {
				best, weight = at, w
			}
		}
	}
	return best, weight
}

// gather puts just these targets on the left.
func (s *search) gather(keys []key, targets []target) {
	clear(s.left)
	s.leftWeight = 0
	for _, k := range keys {
		t := &targets[k.index()]
		s.left[t.output] += t.value
		s.leftWeight += t.weight
	}
}

// allows reports whether a left side of weight w leaves enough on both sides.
func (s *search) allows(w float64) bool {
	rest := s.weight - w
	return w*rest > 0 && w >= s.minLeaf && rest >= s.minLeaf
}

// improves reports whether the present left side is the best so far, and if so raises
// the bar. The caller notes the split.
func (s *search) improves() bool {
	w, square := s.leftWeight, 0.0
	for k, sum := range s.left {
		excess := sum - w*s.mean[k]
		square += excess * excess
	}
	square *= s.weight
	balance := w * (s.weight - w)
	if square <= s.bar*balance || !s.allows(w) {
		return false
	}
	s.bar = square/balance + s.tolerance
	return true
}
