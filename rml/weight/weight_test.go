package weight_test

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/weight"
)

func ofLosses(s weight.Scheme, losses ...float64) []float64 {
	return fixture.Must(weight.FromLosses(s, series.Floats(losses))).Float()
}

// The values were worked out to 50 digits.
func TestExactValues(t *testing.T) {
	type exact struct{ P, Gamma, Threshold, Weight float64 }
	all := fixture.JSON[map[string][]exact](t, "testdata/exact.json")
	forms := map[string]weight.Form{"eq56": weight.Eq56, "eq57": weight.Eq57, "aligned": weight.Aligned}
	if len(all) != 4 {
		t.Fatalf("got %d formulas", len(all))
	}
	for name, cases := range all {
		for _, c := range cases {
			got := weight.Focal{Gamma: c.Gamma, Cap: c.Threshold}.At(c.P)
			if form, ok := forms[name]; ok {
				got = weight.Unified{Gamma: weight.Constant(c.Gamma), Threshold: c.Threshold, Form: form}.At(c.P, 0)
			}
			fixture.Near(t, fmt.Sprint(name, c), 1e-12, []float64{got}, c.Weight)
		}
	}
	fixture.Near(t, "Eq 37", 1e-15, fixture.Must(weight.Theoretical([]float64{0, 1, 4}, 0.5)), 0, 0.5, 1)
}

func TestUnifiedTendsToSelfPacedAndToCappedFocal(t *testing.T) {
	losses := floats.Span(make([]float64, 40), 0.01, 4)
	for form, c := range map[weight.Form]struct{ lambda, nu float64 }{
		weight.Aligned: {-math.Log(0.3), 0.7}, weight.Eq56: {-math.Log(0.7), math.Sqrt(0.3)}, weight.Eq57: {-math.Log(0.7), 0.7},
	} {
		at := func(gamma float64) []float64 {
			return ofLosses(weight.Unified{Gamma: weight.Constant(gamma), Threshold: 0.3, Form: form}, losses...)
		}
		paced, last := ofLosses(weight.SelfPaced{Threshold: weight.Constant(c.lambda)}, losses...), math.Inf(1)
		for _, gamma := range []float64{-1, -10, -100, -1e5} {
			gap := floats.Distance(at(gamma), paced, 1)
			if gap >= last {
				t.Errorf("form %d is no nearer self-paced learning at γ = %g", form, gamma)
			}
			last = gap
		}
		fixture.Near(t, "γ → −∞", 1e-12, []float64{last}, 0)
		fixture.Near(t, "γ = 2", 1e-12, at(2), ofLosses(weight.Focal{Gamma: 2, Cap: c.nu}, losses...)...)
	}
	fixture.Near(t, "schedules", 1e-15, []float64{weight.CaseI(4).At(0.25), weight.CaseII(4).At(0.25), weight.CaseIII(-4, 2).At(0.5)}, -3, 1, -1)
}

func TestSelfPaced(t *testing.T) {
	fixture.Near(t, "a tie with λ", 0, ofLosses(weight.SelfPaced{Threshold: weight.Constant(0.5)}, 0, 0.25, 0.5, 1), 1, 1, 0, 0)
	fixture.Near(t, "0.7 of 10", 0, ofLosses(weight.SelfPaced{Quantile: weight.Constant(0.7)}, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0), 0, 0, 0, 1, 1, 1, 1, 1, 1, 1)
	fixture.Near(t, "tied losses", 0, ofLosses(weight.SelfPaced{}, 1, 1, 1, 2), 1, 1, 1, 0)
	fixture.Near(t, "product", 1e-15, ofLosses(weight.Product{weight.SelfPaced{}, weight.Focal{Gamma: 1}}, math.Ln2, 2), 0.5, 0)

	var rows []weight.Row
	for i, label := range []float64{0, 0, 1, 1} {
		rows = append(rows, weight.Row{Label: label, Classes: 2, Copies: 1, Loss: float64(i)})
	}
	fixture.Near(t, "by class", 0, fixture.Must(fixture.Must(weight.SelfPaced{ByClass: true}.Start(4)).Weigh(rows)), 1, 0, 1, 0)
	rows[0].Copies = 3
	fixture.Near(t, "copies", 0, fixture.Must(fixture.Must(weight.SelfPaced{}.Start(4)).Weigh(rows)), 1, 0, 0, 0)
}

func TestRefusals(t *testing.T) {
	try := func(s weight.Scheme) error { return fixture.Err(weight.FromLosses(s, series.Floats([]float64{1, 2}))) }
	fixture.Refusals{
		"set Cap":              try(weight.Focal{Gamma: -1}),
		"Gamma is NaN":         try(weight.Focal{Gamma: math.NaN()}),
		"in one way":           try(weight.SelfPaced{Threshold: weight.Constant(1), Quantile: weight.Constant(1)}),
		"runs from 0.5 to 0":   try(weight.SelfPaced{Quantile: weight.Ramp{From: 0.5}}),
		"rows with classes":    try(weight.SelfPaced{ByClass: true}),
		"Threshold is 1":       try(weight.Unified{Threshold: 1}),
		"both ends finite":     try(weight.Unified{Gamma: weight.CaseI(math.Inf(1))}),
		"the weight -1":        try(weight.Func(func(weight.Row) float64 { return -1 })),
		"function is nil":      try(weight.Stateful(nil)),
		"scheme is nil":        try(nil),
		"row 1 is 1.5":         fixture.Err(weight.FromProbabilities(weight.Focal{}, series.Floats([]float64{1, 1.5}))),
		"row 0 is NaN":         fixture.Err(weight.FromLosses(weight.Focal{}, series.Floats([]float64{math.NaN()}))),
		"column of numbers":    fixture.Err(weight.FromLosses(weight.Focal{}, series.Strings([]string{"a"}))),
		"reading the column":   fixture.Err(weight.FromLosses(weight.Focal{}, dataframe.New(series.Ints(1)).Col("absent"))),
		"floor":                fixture.Err(weight.Theoretical([]float64{0, 1}, -1)),
		"no row has any error": fixture.Err(weight.Theoretical([]float64{0}, 1)),
	}.Check(t)
	if err := try(weight.SelfPaced{Threshold: weight.Constant(0.1)}); !errors.Is(err, weight.ErrVanished) {
		t.Errorf("an empty pace gave %v", err)
	}
}

func ExampleFromProbabilities() {
	df := dataframe.New(series.New([]float64{0.9, 0.5, 0}, series.Float, "p"))
	weights, _ := weight.FromProbabilities(weight.Focal{Gamma: 2, Cap: 0.8}, df.Col("p"))
	fmt.Println(df.Mutate(weights).Records())
	// Output: [[p weight] [0.900000 0.010000] [0.500000 0.250000] [0.000000 0.640000]]
}
