package review

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// The ends are where the binomial tail is 2.5%.
func TestIntervalIsClopperPearson(t *testing.T) {
	for _, c := range [][4]float64{{0, 100, 0, 0.03621669}, {10, 100, 0.04900469, 0.1762226}, {20, 20, 0.8315665, 1}} {
		if low, high := Interval(c[0]/c[1], c[1], 0); math.Abs(low-c[2])+math.Abs(high-c[3]) > 1e-6 {
			t.Errorf("%v of %v: %v to %v", c[0], c[1], low, high)
		}
	}
}

// A checker says which rows of a table, in the random order, get checked.
type checker func(wrong []bool, suspicions []float64, rng *rand.Rand) []int

func suspectsFirst(suspects, sampled int) checker {
	return func(_ []bool, suspicions []float64, _ *rand.Rand) []int {
		order := ints.UpTo(len(suspicions))
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(suspicions[b], suspicions[a]) })
		return append(order[:suspects], ints.UpTo(sampled)...)
	}
}

func TestIntervalCoversTheTruthAtItsRate(t *testing.T) {
	const rows, trials = 600, 200
	checkers := map[string]checker{
		"a sample":                suspectsFirst(0, 100),
		"most of the table":       suspectsFirst(0, 450),
		"suspects, then a sample": suspectsFirst(150, 100),
		"suspects, then a few":    suspectsFirst(250, 20),
		"skipping the wrong rows": func(wrong []bool, _ []float64, rng *rand.Rand) []int {
			return slices.DeleteFunc(ints.UpTo(100), func(i int) bool { return wrong[i] && rng.IntN(3) == 0 })
		},
		"stopping at the eighth error": func(wrong []bool, _ []float64, _ *rand.Rand) []int {
			n := 0
			for found := 0; n < rows && (found < 8 || n < MinSample); n++ {
				if wrong[n] {
					found++
				}
			}
			return ints.UpTo(n)
		},
	}
	// Each table has errors that are suspected, errors that are not, and false alarms.
	for _, shares := range [][3]float64{{0.1, 0, 0}, {0.1, 0.03, 0}, {0, 0.15, 0.1}, {0.01, 0.01, 0.05}, {0.3, 0.15, 0.1}} {
		seen, hidden, alarms := int(shares[0]*rows), int(shares[1]*rows), int(shares[2]*rows)
		truth := float64(seen+hidden) / rows
		for name, check := range checkers {
			rng := rand.New(rand.NewPCG(1, 2))
			misses := 0
			for range trials {
				wrong, suspicions := make([]bool, rows), make([]float64, rows)
				for i, row := range rng.Perm(rows) {
					wrong[i], suspicions[i] = row < seen+hidden, 0.02*rng.Float64()
					if row < seen || row >= rows-alarms {
						suspicions[i] += 0.9
					}
				}
				outcomes := make([]Outcome, rows)
				for _, i := range check(wrong, suspicions, rng) {
					outcomes[i] = Right
					if wrong[i] {
						outcomes[i] = Wrong
					}
				}
				if s, found := Measure(outcomes, suspicions); !found || truth < s.Low || truth > s.High {
					misses++
				}
			}
			if float64(misses) > (1-Confidence)*trials+1 {
				t.Errorf("%v, %s: %d of %d intervals miss", shares, name, misses, trials)
			}
		}
	}
}

func TestTheSampleEndsWhereTheCheckingDoes(t *testing.T) {
	for name, c := range map[string]struct {
		checked       []int
		rows, skipped int
	}{
		"too few":         {ints.UpTo(MinSample - 1), 0, 0},
		"chosen rows":     {append(ints.UpTo(50), 53, 70, 71), 50, 0},
		"an early skip":   {slices.Delete(ints.UpTo(100), 2, 4), 100, 2},
		"the wrong end":   {ints.UpTo(500)[300:], 0, 0},
		"the whole table": {ints.UpTo(500), 500, 0},
	} {
		outcomes := make([]Outcome, 500)
		for _, i := range c.checked {
			outcomes[i] = Right
		}
		s, _ := Measure(outcomes, make([]float64, 500))
		if s.Rows != c.rows || s.Skipped != c.skipped || s.Rows == 500 && s.High != 0 {
			t.Errorf("%s: %+v", name, s)
		}
	}
}

func TestChecksRevealARuleAndLeaveSoundSuspicionsAlone(t *testing.T) {
	const rows, checked = 600, 100
	for _, rule := range []bool{true, false} {
		rng := rand.New(rand.NewPCG(1, 2))
		points, cases := simd.New(rows, 4), make([]Case, rows)
		wrong, outcomes := make([]bool, rows), make([]Outcome, rows)
		for i := range rows {
			for j := range 4 {
				points.Row(i)[j] = rng.NormFloat64()
			}
			s := math.Pow(rng.Float64(), 6)
			cases[i], wrong[i] = Case{s, 1 - s, i % 2, 1 - i%2}, rng.Float64() < s
			if rule {
				wrong[i] = i%2 == 0 && points.At(i, 2) > 0.5
			}
			if i < checked {
				outcomes[i] = map[bool]Outcome{false: Right, true: Wrong}[wrong[i]]
			}
		}
		chances := fixture.Must(Learn(t.Context(), cases, points, outcomes))[checked:]
		var moves []float64
		for i, chance := range chances {
			moves = append(moves, math.Abs(chance-cases[checked+i].Suspicion))
		}
		precision := fixture.Must(rml.PrecisionRecall(chances, wrong[checked:])).Average
		if moved := stat.Mean(moves, nil); rule && precision < 0.85 || !rule && moved > 0.06 {
			t.Errorf("rule %v: precision %.2f, and suspicions moved by %.3f", rule, precision, moved)
		}
	}
}
