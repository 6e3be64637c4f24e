package claim_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rml-notebooks/robustml/rml/claim"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
)

var (
	yes   = claim.Check(true, "yes")
	no    = claim.Check(false, "no")
	maybe = claim.Undecided("maybe")
)

func finding(condition string, cases ...claim.Case) claim.Finding {
	return claim.Finding{Condition: condition, Evidence: []claim.Evidence{claim.Cases("cases", cases...)}}
}

func card(findings ...claim.Finding) claim.Card {
	return claim.Card{ID: "test-1", Statement: "It is so.", Findings: findings}
}

func TestVerdicts(t *testing.T) {
	repaired := card(finding("", no))
	repaired.Repairs = []claim.Finding{finding("", yes)}
	for name, c := range map[string]struct {
		claim.Card
		want claim.Verdict
	}{
		"agreement":                    {card(finding("", yes, maybe, claim.Case{})), claim.Holds},
		"a condition never needed":     {card(finding("small", yes, yes.Given(false))), claim.Holds},
		"one counterexample":           {card(finding("", yes, yes, no)), claim.Fails},
		"one outside the condition":    {card(finding("small", yes, no.Given(false))), claim.Conditional},
		"one inside the condition":     {card(finding("small", yes, no.Given(true))), claim.Fails},
		"a condition that nothing met": {card(finding("small", yes.Given(false), no.Given(false))), claim.Fails},
		"a condition not stated":       {card(finding("", yes, no.Given(false))), claim.Fails},
		"readings that differ":         {card(finding("", yes), finding("", no)), claim.Conditional},
		"readings that both fail":      {card(finding("", no), finding("", no)), claim.Fails},
		"a repair":                     {repaired, claim.Fails},
		"an excess within the margin":  {card(finding("", claim.AtMost(0, 1, 0.5), claim.AtMost(1.4, 1, 0.5))), claim.Holds},
		"an excess beyond the margin":  {card(finding("", claim.AtMost(1.6, 1, 0.5))), claim.Fails},
		"an exact bound, met":          {card(finding("", claim.AtMost(1, 1, 0), claim.Equal(math.Inf(1), math.Inf(1), 0))), claim.Holds},
		"unequal":                      {card(finding("", claim.Equal(1, 1.1, 0.01))), claim.Fails},
	} {
		if got, err := c.Verdict(); got != c.want {
			t.Errorf("%s: got %q (%v), want %q", name, got, err, c.want)
		}
	}
}

// Among 2,000 draws a few pass any margin that suits one, and they must decide nothing.
func TestChanceDecidesNoVerdict(t *testing.T) {
	noise := claim.Search(t.Context(), "noise", 2000, func(rng *rand.Rand) claim.Case { return claim.AtMost(rng.NormFloat64(), 0, 2.5) })
	fixture.Refusals{"no case decides it": fixture.Err(card(claim.Finding{Evidence: []claim.Evidence{noise}}).Verdict())}.Check(t)
}

func TestRefusals(t *testing.T) {
	toothless, unnamed := finding("", yes), card(finding("", yes))
	toothless.Control, unnamed.ID = yes, "My claim"
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	stopped := claim.Finding{Evidence: []claim.Evidence{claim.Search(ctx, "search", 5, func(*rand.Rand) claim.Case { return yes })}}
	fixture.Refusals{
		"no case decides it":    fixture.Err(card(finding("", maybe, claim.AtMost(0.9, 1, 0.5))).Verdict()),
		"unable to fail":        fixture.Err(card(toothless).Verdict()),
		"cannot be judged (NaN": fixture.Err(card(finding("", yes, claim.AtMost(math.NaN(), 1, 0))).Verdict()),
		"tolerance of -1":       fixture.Err(card(finding("", claim.Equal(1, 1, -1))).Verdict()),
		"will not do":           fixture.Err(unnamed.Verdict()),
		"at least one finding":  fixture.Err(card().Verdict()),
		"context canceled":      fixture.Err(card(stopped).Verdict()),
		"update rml":            fixture.Err(claim.ParseReport([]byte(`{"version": 99}`))),
		"is damaged":            fixture.Err(claim.ParseReport([]byte(`{"version": 1, "id": "a", "verdict": "perhaps"}`))),
	}.Check(t)
}

func TestStoredReport(t *testing.T) {
	c := card(finding("small", yes, no.On("n = %d", 9).Given(false), maybe))
	c.Repairs = []claim.Finding{finding("", yes)}
	c.Repairs[0].Control = no
	want := fixture.Must(c.Report())
	for _, data := range [][]byte{fixture.Must(os.ReadFile("testdata/report-v1.json")), fixture.Must(json.Marshal(want))} {
		if diff := cmp.Diff(want, fixture.Must(claim.ParseReport(data))); diff != "" {
			t.Error(diff)
		}
	}
	if got := fmt.Sprint(want.Frame().Records()[1]); got != "[ conditional cases 1 1 1 n = 9: no]" {
		t.Errorf("the frame's first line is %s", got)
	}
}

func Example() {
	squaring := func(rng *rand.Rand) claim.Case {
		x := float64(rng.IntN(5)) / 2
		return claim.AtMost(x, x*x, 0).On("x = %g", x).Given(x >= 1)
	}
	card := claim.Card{
		ID:        "squares-grow",
		Statement: "Squaring a number does not make it smaller.",
		Findings: []claim.Finding{{
			Condition: "it is at least 1",
			Evidence:  []claim.Evidence{claim.Search(context.Background(), "halves from 0 to 2", 100, squaring)},
		}},
	}
	report, _ := card.Report()
	fmt.Println(report.Verdict, "-", report.Findings[0].Outcome())
	fmt.Println(report.Findings[0].Total().Example)
	// Output:
	// conditional - holds if it is at least 1
	// x = 0.5: 0.5 against a bound of 0.25
}
