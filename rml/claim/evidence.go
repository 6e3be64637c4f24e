package claim

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/rml-notebooks/robustml/rml/internal/random"
)

type outcome int

const (
	skipped outcome = iota
	agrees
	contradicts
	undecided
	broken
)

// A Case is one test of a statement. The zero value is an instance to which the
// statement does not apply, and is not counted.
type Case struct {
	outcome outcome
	outside bool // of the finding's condition
	detail  string
	// clearance is the difference in margins, for a case that has a margin.
	clearance float64
}

// Check returns the case that agrees if ok is true, and otherwise contradicts. The
// rest of the arguments say what was seen, as for [fmt.Sprintf]. Use it for exact
// facts, and [AtMost] or [Undecided] where there is sampling error.
func Check(ok bool, format string, args ...any) Case {
	c := Case{outcome: contradicts, detail: fmt.Sprintf(format, args...)}
	if ok {
		c.outcome = agrees
	}
	return c
}

// Undecided returns a case that is too close to call, as within sampling error. It is counted, but never
// decides a verdict.
func Undecided(format string, args ...any) Case {
	return Case{outcome: undecided, detail: fmt.Sprintf(format, args...)}
}

// AtMost tests that value ≤ bound, where their difference may be out by margin,
// such as four standard errors. A difference within the margin is undecided. Chance
// gets more tries among many cases, so evidence of n widens the margin by 1 + ¼ ln n,
// which keeps the rate of four standard errors for the whole. A NaN, or a negative margin,
// makes the card an error.
func AtMost(value, bound, margin float64) Case {
	v, b := apart(value, bound)
	return Check(value <= bound, "%s against a bound of %s", v, b).within(value, bound, margin)
}

// Rises tests that a quantity is greater after than before. What names it, as in "the
// variance". The margin is as for [AtMost], and a tie is undecided.
func Rises(what string, before, after, margin float64) Case {
	return changes(after > before, what, before, after, margin)
}

// Falls is like [Rises], for a quantity that should be less after than before.
func Falls(what string, before, after, margin float64) Case {
	return changes(after < before, what, before, after, margin)
}

func changes(ok bool, what string, before, after, margin float64) Case {
	from, to := apart(before, after)
	c := Check(ok, "%s rises from %s to %s", what, from, to)
	switch {
	case after < before:
		c = Check(ok, "%s falls from %s to %s", what, from, to)
	case after == before:
		c = Undecided("%s stays at %s", what, from)
	}
	return c.within(before, after, margin)
}

// within leaves a comparison of a and b undecided if they differ by less than the margin.
func (c Case) within(a, b, margin float64) Case {
	switch {
	case math.IsNaN(a) || math.IsNaN(b) || !(margin >= 0):
		c.outcome = broken
		c.detail = fmt.Sprintf("%s with a margin of %g", c.detail, margin)
	case math.Abs(a-b) < margin:
		c.outcome = undecided
	case margin > 0:
		c.clearance = math.Abs(a-b) / margin
	}
	return c
}

// apart writes two numbers with four digits, or as many more as it takes to tell them apart.
func apart(a, b float64) (string, string) {
	const fewest, most = 4, 17
	for digits := fewest; ; digits++ {
		x, y := fmt.Sprintf("%.*g", digits, a), fmt.Sprintf("%.*g", digits, b)
		if x != y || a == b || digits == most {
			return x, y
		}
	}
}

// Equal tests that got is within tolerance of want. The tolerance is for rounding:
// no amount of sampling can show that two things are equal. A NaN makes the card an
// error.
func Equal(got, want, tolerance float64) Case {
	c := Check(true, "both are %.4g", want)
	if got != want && !(math.Abs(got-want) <= tolerance) {
		g, w := apart(got, want)
		c = Check(false, "%s where %s was expected", g, w)
	}
	if math.IsNaN(got) || math.IsNaN(want) || !(tolerance >= 0) {
		c.outcome = broken
		c.detail = fmt.Sprintf("%s with a tolerance of %g", c.detail, tolerance)
	}
	return c
}

// Given says whether the instance meets the finding's condition. Without it, a case
// is taken to.
func (c Case) Given(met bool) Case {
	c.outside = c.outside || !met && c.outcome != skipped
	return c
}

// Agrees reports whether the case agrees with the statement.
func (c Case) Agrees() bool { return c.outcome == agrees }

// On names the instance, in front of what was seen.
func (c Case) On(format string, args ...any) Case {
	if c.outcome != skipped {
		c.detail = fmt.Sprintf(format, args...) + ": " + c.detail
	}
	return c
}

// String says how the case came out.
func (c Case) String() string {
	if c.outcome == skipped {
		return "does not apply"
	}
	words := [...]string{agrees: "agrees", contradicts: "contradicts", undecided: "undecided", broken: "not a number"}
	return words[c.outcome] + " (" + c.detail + ")"
}

// Evidence is a count of the cases from one source.
type Evidence struct {
	tally Tally
	err   error
}

// Cases gathers the given cases. The source says where they come from.
func Cases(source string, cases ...Case) Evidence {
	e := Evidence{tally: Tally{Source: source}}
	for _, c := range cases {
		e.add(c, len(cases))
	}
	return e
}

// Search gathers n random cases. Each has a stream of random numbers that depends
// only on the source and on its place in the search, so there is no seed to pick.
func Search(ctx context.Context, source string, n int, try func(rng *rand.Rand) Case) Evidence {
	var seed uint64
	for _, b := range []byte(source) {
		seed = 257*seed + uint64(b)
	}
	e := Cases(source)
	if try == nil {
		e.err = errors.New("the search has no function to try; pass one")
	}
	for i := 0; i < n && e.err == nil; i++ {
		e.err = ctx.Err()
		if e.err == nil {
			e.add(try(random.New(seed, "claim", i)), n)
		}
	}
	return e
}

// add counts one of n cases. The tally's example is its first contradiction, or failing
// that its first agreement, or failing that its first case.
func (e *Evidence) add(c Case, n int) {
	if c.clearance > 0 && c.clearance < 1+math.Log(float64(n))/4 {
		c.outcome = undecided
	}
	t := &e.tally
	within := 1
	if c.outside {
		within = 0
	}
	switch c.outcome {
	case agrees:
		if t.Agree+t.Contradict == 0 {
			t.Example = c.detail
		}
		t.Agree++
		t.AgreeWithin += within
	case contradicts:
		if t.Contradict == 0 {
			t.Example = c.detail
		}
		t.Contradict++
		t.ContradictWithin += within
	case undecided:
		if t.Agree+t.Contradict+t.Undecided == 0 {
			t.Example = c.detail
		}
		t.Undecided++
	case broken:
		e.err = fmt.Errorf("a case cannot be judged (%s); check how it is computed", c.detail)
	}
}
