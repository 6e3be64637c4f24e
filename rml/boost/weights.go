package boost

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// weights holds each row's ω. The logarithms are what is carried from round to round,
// so no weight overflows, and one that underflows can come back.
type weights struct {
	rule    AdaBoost
	shares  []float64 // the data's own weights, scaled to a sum of 1
	logs    []float64 // ln ω
	omega   []float64
	current []float64 // share·ω, which sums to 1
	rounds  int
	factor  float64 // by which the last update multiplied every right row's weight, or 0 if they differed

	votes     float64   // A = Σα
	influence []float64 // A·ζ = Σα·ω
	charged   []float64 // the penalty so far, if it is cumulative
}

func newWeights(rule AdaBoost, copies []float64) *weights {
	n, total := len(copies), floats.Sum(copies)
	shares := make([]float64, n)
	for i, c := range copies {
		shares[i] = max(c/total, leastShare)
	}
	return &weights{
		rule: rule, shares: shares, logs: make([]float64, n),
		omega: slices.Repeat([]float64{1}, n), current: slices.Clone(shares),
		influence: make([]float64, n), charged: make([]float64, n),
	}
}

// leastShare bounds ω, which is at most 1/share, so that no power of it overflows.
const leastShare = 1e-60

// update applies Eq 51 or Eq 52, for a weak model that gave these classes.
func (w *weights) update(round Round, said, labels []int) {
	alpha := round.Alpha
	w.rounds++
	if w.rule.Softness == 0 && w.rule.Cap == 0 && w.rounds%refresh != 0 {
		w.multiply(round, said, labels)
		return
	}
	w.factor = 0
	for i := range w.logs {
		w.logs[i] += alpha * float64(2*mistake(said[i], labels[i])-1)
	}
	if w.rule.Softness > 0 {
		w.soften(alpha)
	}
	w.scale(nil, 1)
	if w.rule.Cap > 0 {
		w.limit(w.rule.Cap)
	}
	floats.MulTo(w.current, w.shares, w.omega)
}

// refresh is how often ω is taken afresh from its logarithm. In so few rounds a weight
// that underflowed cannot grow enough to matter.
const refresh = 16

// multiply is Eq 51 with no exponential for each row. There are only two factors, and the
// error tells what the new weights will sum to.
func (w *weights) multiply(round Round, said, labels []int) {
	logSum := math.Log((1-round.Error)*math.Exp(-round.Alpha) + round.Error*math.Exp(round.Alpha))
	changes := [2]float64{-round.Alpha - logSum, round.Alpha - logSum}
	factors := [2]float64{math.Exp(changes[0]), math.Exp(changes[1])}
	w.factor = factors[0]
	for i, share := range w.shares {
		wrong := mistake(said[i], labels[i])
		w.logs[i] += changes[wrong]
		w.omega[i] *= factors[wrong]
		w.current[i] = share * w.omega[i]
	}
}

func (w *weights) soften(alpha float64) {
	w.votes += alpha
	for i, omega := range w.omega {
		w.influence[i] += alpha * omega
		penalty := w.rule.Softness * w.votes * math.Pow(w.influence[i]/w.votes, w.rule.Power)
		w.logs[i] -= penalty - w.charged[i]
		if w.rule.Cumulative {
			w.charged[i] = penalty
		}
	}
}

// scale gives the rows that are not fixed a total weight of room.
func (w *weights) scale(fixed []bool, room float64) {
	top := math.Inf(-1)
	sum := 0.0
	for i, log := range w.logs {
		if log > top && (fixed == nil || !fixed[i]) {
			top = log
		}
	}
	for i, log := range w.logs {
		if fixed == nil || !fixed[i] {
			w.omega[i] = math.Exp(log - top)
			sum += w.shares[i] * w.omega[i]
		}
	}
	factor := room / sum
	shift := math.Log(factor)
	for i := range w.logs {
		if fixed == nil || !fixed[i] {
			w.omega[i] *= factor
			w.logs[i] = w.logs[i] - top + shift
		}
	}
}

// limit holds the heaviest rows at the cap and scales up the rest, until none is over it.
func (w *weights) limit(limit float64) {
	capped := make([]bool, len(w.omega))
	room := 1.0
	log := math.Log(limit)
	for floats.Max(w.omega) > limit {
		for i, omega := range w.omega {
			if omega > limit {
				capped[i], w.omega[i], w.logs[i] = true, limit, log
				room -= w.shares[i] * limit
			}
		}
		w.scale(capped, max(room, leastShare)) // room is positive, but for rounding
	}
}
