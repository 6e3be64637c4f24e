package paper

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml/biasvar"
	"github.com/rml-notebooks/robustml/rml/claim"
	"github.com/rml-notebooks/robustml/rml/nb"
	"github.com/rml-notebooks/robustml/rml/viz"
)

// A Trial tests a claim about balance points under both of their meanings.
type Trial struct {
	// Random tests the claim on the set d, drawing whatever else it needs.
	Random func(m biasvar.Meaning, d Set, rng *rand.Rand) claim.Case
	// Example, if set, tests it on an instance built by hand.
	Example func(m biasvar.Meaning) claim.Case
	// Control, if set, is an instance built to make the check fail.
	Control func(m biasvar.Meaning) claim.Case
	// Repair, if set, heads each reading with how it differs from the paper's claim.
	Repair string
}

// A Table is a sweep of real data.
type Table struct {
	Name string
	Set  Set
}

// Run tries the claim on random smooth sets, on random rough ones and on the tables. It
// returns a finding for the minimum and one for the crossing, each with the condition
// that [Regular] checks.
func (t Trial) Run(ctx context.Context, tables ...Table) []claim.Finding {
	findings := []claim.Finding{
		biasvar.Minimum:  {Reading: "Where error is least", Condition: "each error curve falls and then rises"},
		biasvar.Crossing: {Reading: "Where bias equals variance", Condition: "each curve's bias less variance only falls"},
	}
	for i := range findings {
		f, m := &findings[i], biasvar.Meaning(i)
		search := func(source string, n int, draw func(*rand.Rand) Set) {
			f.Evidence = append(f.Evidence, claim.Search(ctx, source, n, func(rng *rand.Rand) claim.Case { return t.Random(m, draw(rng), rng) }))
		}
		if t.Example != nil {
			f.Evidence = append(f.Evidence, claim.Cases("built by hand", t.Example(m)))
		}
		search("random smooth sets", 500, SmoothSet)
		search("random rough sets", 2000, RoughSet)
		for _, table := range tables {
			search(table.Name, 40, func(*rand.Rand) Set { return table.Set })
		}
		if t.Control != nil {
			f.Control = t.Control(m)
		}
		if t.Repair != "" {
			f.Reading = t.Repair + " " + f.Reading
		}
	}
	return findings
}

// Move says how the balance point of to differs from that of from.
func Move(m biasvar.Meaning, from, to Set) biasvar.Direction {
	return biasvar.Move(from.Curve().Point(m), to.Curve().Point(m))
}

// Moves tests that the balance point goes the wanted way. A move within sampling
// error, or of less than the ladder can show, is undecided.
func Moves(want biasvar.Direction, m biasvar.Meaning, from, to Set) claim.Case {
	a, b := from.Curve().Point(m), to.Curve().Point(m)
	move := biasvar.Move(a, b)
	if move == biasvar.Unclear {
		return claim.Undecided("%s", describe(from, a, b))
	}
	return claim.Check(move == want, "%s", describe(from, a, b))
}

// Stays tests that the balance point does not move at all. Sets with no crossing either
// before or after say nothing.
func Stays(m biasvar.Meaning, from, to Set) claim.Case {
	a, b := from.Curve().Point(m), to.Curve().Point(m)
	same := math.Abs(a.Position-b.Position) < 1e-9
	if !same && biasvar.Move(a, b) == biasvar.Unclear {
		return claim.Undecided("%s", describe(from, a, b))
	}
	return claim.Check(same, "%s", describe(from, a, b))
}

func describe(d Set, from, to biasvar.Point) string {
	value := func(p biasvar.Point) string {
		if !p.Found() {
			return "beyond the ladder"
		}
		return fmt.Sprintf("%.3g", p.Value)
	}
	s := fmt.Sprintf("%s: %s → %s", d.Axis().Name, value(from), value(to))
	return s + map[biasvar.Direction]string{biasvar.Larger: ", more complex", biasvar.Smaller: ", simpler"}[biasvar.Move(from, to)]
}

// Regular reports whether the sets' curves have the shape that the paper's proofs take
// for granted. For the minimum, error falls and then rises. For the crossing, bias less
// variance only falls, as it must under Assumption 2.
func Regular(m biasvar.Meaning, sets ...Set) bool {
	for _, d := range sets {
		c := d.Curve()
		falling, rising := floats.SubTo(c.Bias, c.Bias, c.Variance), []float64(nil)
		if m == biasvar.Minimum {
			least := floats.MinIdx(c.Error)
			falling, rising = slices.Clone(c.Error[:least+1]), c.Error[least:]
		}
		if slices.Reverse(falling); !slices.IsSorted(falling) || !slices.IsSorted(rising) {
			return false
		}
	}
	return true
}

// EachRow returns each row of d as a set of its own.
func EachRow(d Set) []Set {
	rows := make([]Set, d.Data().Len())
	for i := range rows {
		rows[i] = nb.Must(d.Subset(i))
	}
	return rows
}

// Coincide tests that the minimum and the crossing are within a step of each other.
func Coincide(d Set) claim.Case {
	b := d.Curve().Balance()
	m, x := b.Minimum, b.Crossing
	apart, together := max(m.Low-x.High, x.Low-m.High) > 1, max(m.High-x.Low, x.High-m.Low) <= 1
	if !apart && !together {
		return claim.Undecided("%v", b)
	}
	return claim.Check(together, "%v", b)
}

// Monotone tests that at each step bias does not rise and variance does not fall.
func Monotone(d Set) claim.Case {
	c, sure := d.Curve(), true
	for step := 1; step < len(c.Error); step++ {
		before, after := c.Jackknife[step-1], c.Jackknife[step]
		for _, term := range []struct {
			fault     string
			wrong, se float64
		}{
			{"bias rises", c.Bias[step] - c.Bias[step-1], floats.Distance(before.Bias, after.Bias, 2)},
			{"variance falls", c.Variance[step-1] - c.Variance[step], floats.Distance(before.Variance, after.Variance, 2)},
		} {
			wrong := term.wrong - 1e-9*c.Error[step]
			if wrong > biasvar.Decisive*term.se {
				return claim.Check(false, "%s by %.3g at %s = %.3g", term.fault, term.wrong, c.Axis.Name, c.Axis.Values[step])
			}
			sure = sure && wrong <= -biasvar.Decisive*term.se
		}
	}
	if !sure {
		return claim.Undecided("some step is within sampling error")
	}
	return claim.Check(true, "monotone over %d steps", len(c.Error))
}

// Compare draws two sets side by side, under their titles.
func Compare(leftTitle string, left viz.Decomposition, rightTitle string, right viz.Decomposition) *viz.Figure {
	return viz.Panels(2, viz.Tradeoff(left).Title(leftTitle), viz.Tradeoff(right).Title(rightTitle)).ShareY()
}
