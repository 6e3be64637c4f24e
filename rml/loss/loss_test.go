package loss_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/diff/fd"

	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/loss"
)

type exact struct {
	Losses map[string]struct {
		C, Kappa         float64
		LinkMin, LinkMax *float64
		ByProbability    []struct{ U, PartialLossPos, PartialLossNeg, BayesRisk, Link float64 }
		ByScore          []struct{ Z, InverseLink, Phi, LossY1, LossY0, WeightY1, WeightY0 float64 }
	}
	MatusitaTails []struct{ Z, InverseLink, F float64 }
}

// Each loss is checked as it is built in, and as it is derived from its partial losses.
func TestExactValues(t *testing.T) {
	all := fixture.JSON[exact](t, "testdata/exact.json")
	for _, builtIn := range loss.Propers() {
		want := all.Losses[builtIn.String()]
		if len(want.ByScore) == 0 {
			t.Fatalf("no values for %v", builtIn)
		}
		for how, l := range map[string]loss.Proper{"built in": builtIn, "derived": fixture.Must(builtIn.Partials().Proper())} {
			what := fmt.Sprint(l, ", ", how)
			fixture.Near(t, what+": C", 1e-12, []float64{l.Floor()}, want.C)
			if fixture.Near(t, what+": κ", 2e-4, []float64{l.Kappa()}, want.Kappa); l.Kappa() > want.Kappa {
				t.Errorf("%s: κ = %g is too large", what, l.Kappa())
			}
			if ends := []float64{l.Link(0), l.Link(1)}; want.LinkMin != nil {
				fixture.Near(t, what+": range", 1e-12, ends, *want.LinkMin, *want.LinkMax)
			} else if !math.IsInf(ends[0], -1) || !math.IsInf(ends[1], 1) {
				t.Errorf("%s: the link has the range %v", what, ends)
			}
			for _, c := range want.ByProbability {
				p := l.Partials()
				_, least := p.Best(c.U)
				fixture.Near(t, fmt.Sprint(what, " at u = ", c.U), 1e-12, []float64{p.Pos(c.U), p.Neg(c.U), l.BayesRisk(c.U), least, l.Link(c.U)},
					c.PartialLossPos, c.PartialLossNeg, c.BayesRisk, c.BayesRisk, c.Link)
			}
			for _, c := range want.ByScore {
				got := []float64{l.InverseLink(c.Z), l.Surrogate(c.Z), l.Dual(1, c.Z), l.Dual(0, c.Z), l.Weight(1, c.Z), l.Weight(0, c.Z)}
				fixture.Near(t, fmt.Sprint(what, " at z = ", c.Z), 1e-11, got, c.InverseLink, c.Phi, c.LossY1, c.LossY0, c.WeightY1, c.WeightY0)
			}
		}
	}
	for _, c := range all.MatusitaTails {
		l := loss.Matusita
		got := []float64{l.InverseLink(c.Z) / c.InverseLink, l.Weight(1, -c.Z) / c.InverseLink, l.Dual(0, c.Z) / c.F, l.Dual(1, -c.Z) / c.F}
		fixture.Near(t, "Matusita's tails", 1e-9, got, 1, 1, 1, 1)
	}
}

// spherical is proper, and not built in.
var spherical = loss.Partials{
	Name: "spherical",
	Pos:  func(u float64) float64 { return -u / math.Hypot(u, 1-u) },
	Neg:  func(u float64) float64 { return (u - 1) / math.Hypot(u, 1-u) },
}

func TestWeightIsTheSlopeOfTheDualAndBothAreStable(t *testing.T) {
	for _, l := range append(loss.Propers(), fixture.Must(spherical.Proper())) {
		for _, y := range []float64{0, 1} {
			for z := -7.03; z < 7; z += 0.25 {
				slope := fd.Derivative(func(z float64) float64 { return l.Dual(y, z) }, z, &fd.Settings{Formula: fd.Central})
				fixture.Near(t, fmt.Sprint(l, " at ", z), 1e-7, []float64{slope}, (1-2*y)*l.Weight(y, z))
			}
			for _, size := range []float64{1e5, 1e100, 1e300} {
				right := (2*y - 1) * size
				got := []float64{l.Weight(y, right), l.Weight(y, -right), l.Dual(y, right), l.Dual(y, -right) / size}
				fixture.Near(t, fmt.Sprint(l, " at ±", size), 1e-4, got, 0, 1, l.Floor(), 1)
			}
		}
	}
}

func symmetric(pos func(u float64) float64) loss.Partials {
	return loss.Partials{Pos: pos, Neg: func(u float64) float64 { return pos(1 - u) }}
}

func TestProperties(t *testing.T) {
	square := loss.Square.Partials()
	mistake := func(u float64) float64 { return (1 - math.Copysign(1, u-0.5)) / 2 }
	for _, c := range []struct {
		loss.Partials
		want    string // symmetric, differentiable, bounded below, proper, strictly
		refusal string
	}{
		{square, "SDBPT", ""},
		{loss.Log.Partials(), "SDBPT", ""},
		{loss.Matusita.Partials(), "SDBPT", ""},
		{loss.Arctan.Partials(), "-DBPT", ""},
		{spherical, "SDBPT", ""},
		{symmetric(func(u float64) float64 { return 1e-6 * square.Pos(u) }), "SDBPT", ""},
		{symmetric(func(u float64) float64 { return 1 - u }), "SDB--", "is not proper: when the truth is"},
		{symmetric(func(u float64) float64 { return -(1 - u) * (1 - u) * math.Log(u) }), "SDB--", "is not proper"},
		{symmetric(func(u float64) float64 { return math.Log(1 - u) }), "SD---", "is not proper"},
		{symmetric(func(float64) float64 { return 1 }), "SDBP-", "is not strictly proper"},
		{loss.Partials{Pos: mistake, Neg: func(u float64) float64 { return 1 - mistake(u) }}, "--BP-", "is not strictly proper"},
		{loss.Partials{ // square loss, with twice the curvature above 0.3
			Pos: func(u float64) float64 { return square.Pos(u) + square.Pos(max(u, 0.3)) },
			Neg: func(u float64) float64 { return square.Neg(u) + square.Neg(max(u, 0.3)) },
		}, "--BPT", "is not differentiable near 0.3"},
	} {
		p, got := fixture.Must(c.Properties()), []byte("SDBPT")
		for i, has := range []bool{p.Symmetric, p.Differentiable, p.LowerBounded, p.Proper, p.StrictlyProper} {
			if !has {
				got[i] = '-'
			}
		}
		if string(got) != c.want {
			t.Errorf("got %s (%s), want %s", got, p.Flaw, c.want)
		}
		if _, err := c.Proper(); c.refusal != "" {
			fixture.Refusals{c.refusal: err}.Check(t)
		} else if err != nil {
			t.Error(err)
		}
	}
}

func TestNamesAndRefusals(t *testing.T) {
	var back loss.Proper
	if back != loss.Log {
		t.Errorf("the zero value is %v", back)
	}
	for _, l := range loss.Propers() {
		if err := back.UnmarshalText(fixture.Must(l.MarshalText())); err != nil || back != l {
			t.Errorf("%v came back as %v: %v", l, back, err)
		}
	}
	fixture.Refusals{
		"set both":         fixture.Err(loss.Partials{Pos: math.Sqrt}.Proper()),
		"make both finite": fixture.Err(symmetric(func(u float64) float64 { return math.Log(u - 0.5) }).Proper()),
		"cannot be stored": fixture.Err(fixture.Must(spherical.Proper()).MarshalText()),
		`called "hinge"`:   back.UnmarshalText([]byte("hinge")),
	}.Check(t)
}

func ExamplePartials_Proper() {
	// Written from its partial losses, log loss finds its own link.
	own, _ := loss.Partials{
		Pos: func(u float64) float64 { return -math.Log(u) },
		Neg: func(u float64) float64 { return -math.Log(1 - u) },
	}.Proper()
	fmt.Printf("%.4f %.4f\n", own.InverseLink(2), 1/(1+math.Exp(-2)))

	_, err := loss.Partials{
		Name: "absolute",
		Pos:  func(u float64) float64 { return 1 - u },
		Neg:  func(u float64) float64 { return u },
	}.Proper()
	fmt.Println(err != nil)
	// Output:
	// 0.8808 0.8808
	// true
}

func ExamplePartials_Best() {
	absolute := loss.Partials{Pos: func(u float64) float64 { return 1 - u }, Neg: func(u float64) float64 { return u }}
	for _, p := range []loss.Partials{loss.Square.Partials(), absolute} {
		u, risk := p.Best(0.7)
		fmt.Printf("guess %.2f, at a risk of %.2f\n", u, risk)
	}
	// Output:
	// guess 0.70, at a risk of 0.21
	// guess 1.00, at a risk of 0.30
}

// The battery of tests runs over Propers, so it must have every loss that is declared.
func TestPropersHasEveryDeclaredLoss(t *testing.T) {
	var declared, listed []string
	for _, name := range fixture.Must(filepath.Glob("*.go")) {
		file := fixture.Must(parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution))
		for _, declaration := range file.Decls {
			if group, ok := declaration.(*ast.GenDecl); ok && group.Tok == token.VAR && file.Name.Name == "loss" {
				for _, spec := range group.Specs {
					if variable := spec.(*ast.ValueSpec).Names[0]; variable.IsExported() {
						declared = append(declared, strings.ToLower(variable.Name))
					}
				}
			}
		}
	}
	for _, l := range loss.Propers() {
		listed = append(listed, strings.ToLower(l.String()))
	}
	if !slices.Equal(listed, declared) {
		t.Errorf("the package declares %q, and Propers has %q", declared, listed)
	}
	if zero := (loss.Proper{}); zero != loss.Log || zero.String() != "log" {
		t.Errorf("the zero value is %v", zero)
	}
}
