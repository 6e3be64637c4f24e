package biasvar

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml/internal/random"
)

// reruns is how many other seeds a rater imitates.
const reruns = 20

// A rater holds what every rating of one sweep shares.
type rater struct {
	meaning                      Meaning
	tolerance, margin, threshold float64
	best, lastAcceptable         int // steps of the table's curve

	// Adding a curve's deviations with random signs imitates another seed. The same
	// signs serve every row and the table, so their errors go together as they should.
	// The first set of signs is all zeros, and stands for the sweep as it was.
	signs [][]float64
	table [1 + reruns]float64 // the table's balance point under each set of signs
}

func newSigns(groups int) [][]float64 {
	rng := random.New(0, "reruns", 0)
	signs := [][]float64{make([]float64, groups)}
	for range reruns / 2 {
		s := make([]float64, groups)
		for g := range s {
			s[g] = math.Sqrt2 * float64(2*rng.IntN(2)-1) // two seeds differ by √2 standard errors
		}
		signs = append(signs, s, floats.ScaleTo(make([]float64, groups), -1, s))
	}
	return signs
}

// positions returns the balance point under each set of signs. Scratch has room for a
// curve for each.
func (rt *rater) positions(p profile, scratch []float64) (positions [1 + reruns]float64) {
	for step := range p.steps {
		t, d := p.termsAt(step), split(p.deviationsAt(step))
		for i, signs := range rt.signs {
			if rt.meaning == Minimum {
				scratch[i*p.steps+step] = t[errorTerm] + floats.Dot(signs, d.Error)
			} else {
				scratch[i*p.steps+step] = t[biasTerm] - t[varianceTerm] + floats.Dot(signs, d.Bias) - floats.Dot(signs, d.Variance)
			}
		}
	}
	for i := range positions {
		gaps := scratch[i*p.steps:][:p.steps]
		if rt.meaning == Minimum {
			least := floats.Min(gaps)
			floats.AddConst(-least-rt.tolerance*p.omega-rounding*math.Abs(least), gaps)
		}
		positions[i] = firstZero(gaps)
	}
	return positions
}

func (rt *rater) rate(p profile, scratch []float64) Rating {
	const slack = 1e-6 // of a step, so that rounding cannot break a tie
	positions := rt.positions(p, scratch)
	level := func(i int) Level {
		switch metric := positions[i] - rt.table[i]; {
		case metric < -rt.margin-slack:
			return Easy
		case metric > rt.margin+slack:
			return Hard
		}
		return Medium
	}
	quiteHard := func(i int) bool { return positions[i] > float64(rt.lastAcceptable)+slack }
	r := Rating{
		Position: positions[0], Metric: positions[0] - rt.table[0], Level: level(0), QuiteHard: quiteHard(0),
		LeastError: math.Inf(1), LossMean: p.termsAt(rt.best)[errorTerm], LossVariance: p.lossVariance[rt.best],
	}
	for step := range p.steps {
		r.LeastError = min(r.LeastError, p.termsAt(step)[errorTerm])
	}
	r.OverThreshold = r.LeastError > rt.threshold+rounding*math.Abs(rt.threshold)

	var squares, sameLevel, sameFlag float64
	for i := 1; i <= reruns; i++ {
		moved := min(positions[i], float64(p.steps)) - min(positions[0], float64(p.steps))
		squares += moved * moved
		if level(i) == r.Level {
			sameLevel++
		}
		if quiteHard(i) == r.QuiteHard {
			sameFlag++
		}
	}
	r.PositionSE, r.LevelStability, r.QuiteHardStability = math.Sqrt(squares/(2*reruns)), sameLevel/reruns, sameFlag/reruns
	return r
}
