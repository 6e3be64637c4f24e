package svm_test

import (
	"context"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/biasvar"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/learnertest"
	"github.com/rml-notebooks/robustml/rml/svm"
	"github.com/rml-notebooks/robustml/rml/synth"
)

var exact = svm.Options{Tolerance: 1e-10}

func fit(l rml.Learner, d *rml.Dataset) *svm.Model {
	return fixture.Must(l.Fit(context.Background(), d)).(*svm.Model)
}

func decisions(m *svm.Model, d *rml.Dataset) []float64 {
	return fixture.Must(m.Decisions(context.Background(), d)).RawMatrix().Data
}

func moons(n int, seed uint64) *rml.Dataset { return fixture.Must(synth.Moons{Rows: n}.Sample(seed)) }

// line returns rows with one feature and the classes a and b.
func line(x, y []float64) *rml.Dataset {
	return fixture.Must(rml.New(rml.Schema{Classes: []string{"a", "b"}}, mat.NewVecDense(len(x), x), y))
}

func TestConformance(t *testing.T) {
	heldOut := svm.Options{Tolerance: 1e-10, Folds: 3}
	for name, l := range map[string]svm.Learner{
		"rbf":        {Options: exact},
		"linear":     {Kernel: svm.Linear{}, Options: exact},
		"polynomial": {Kernel: svm.Polynomial{Degree: 2}, Shift: 0.5, Options: heldOut},
	} {
		t.Run(name, learnertest.Suite{Learner: l, ClassesOnly: true, Tolerance: 1e-6, Ladders: []learnertest.Ladder{
			{Ladder: l.Costs(0.1, 3, 1), At: func(c float64) rml.Learner { l := l; l.C = c; return l }},
			{Ladder: l.Lambdas(5, 50), At: func(lambda float64) rml.Learner { l := l; l.Lambda = lambda; return l }},
		}}.Run)
	}
	l := svm.Nu{Clamp: true, Options: exact}
	t.Run("nu", learnertest.Suite{Learner: l, ClassesOnly: true, Tolerance: 1e-6, Ladders: []learnertest.Ladder{
		{Ladder: l.Nus(0.3, 0.9, 0.5), At: func(nu float64) rml.Learner { l := l; l.Nu = nu; return l }},
	}}.Run)
}

func TestStoredModel(t *testing.T) {
	learnertest.Stored(t, "testdata/model.v1", svm.Learner{Options: exact}, new(svm.Model))
}

func TestHinge(t *testing.T) {
	type hingeCase struct{ Margin, Mu, Nu, Hinge, Shifted float64 }
	for _, c := range fixture.JSON[struct{ Cases []hingeCase }](t, "testdata/hinge.json").Cases {
		fixture.Near(t, "plain and shifted", 1e-12, []float64{svm.Hinge(c.Margin, 0, c.Nu), svm.Hinge(c.Margin, c.Mu, c.Nu)}, c.Hinge, c.Shifted)
	}
}

// With rows at ±1, the objective is ½w² + 2C·max(0, ρ − w), so w = min(ρ, 2C).
func TestTwoRowsByHand(t *testing.T) {
	d := line([]float64{-1, 1}, []float64{0, 1})
	for _, c := range []struct {
		learner                       rml.Learner
		norm, margin, loss, objective float64
	}{
		{svm.Learner{Kernel: svm.Linear{}}, 1, 1, 0, 0.5},
		{svm.Learner{C: 0.25, Kernel: svm.Linear{}}, 0.5, 1, 0.5, 0.375},
		{svm.Learner{Lambda: 0.5, Kernel: svm.Linear{}}, 0.5, 1, 0.5, 0.375},
		{svm.Learner{Shift: 3, Kernel: svm.Linear{}}, 2, 4, 0.5, 6},
		{svm.Nu{Nu: 0.4, Kernel: svm.Linear{}}, 0.4, 0.4, 0, -0.08}, // ½w² − νw is least at ν
		{svm.Nu{Nu: 1, Kernel: svm.Linear{}}, 1, 1, 0, -0.5},
	} {
		m := fit(c.learner, d).Machines()[0]
		fixture.Near(t, "norm, margin, loss and objective", 1e-12, []float64{m.Norm, m.Margin, m.Loss, m.Objective}, c.norm, c.margin, c.loss, c.objective)
	}
}

func TestTheFormsAreOneFamily(t *testing.T) {
	d, test := moons(150, 1), moons(40, 2)
	same := func(what string, a, b rml.Learner) {
		t.Helper()
		fixture.Near(t, what, 1e-6, decisions(fit(a, d), test), decisions(fit(b, d), test)...)
	}
	same("λ = C·N", svm.Learner{Lambda: 300, Options: exact}, svm.Learner{C: 2, Options: exact})
	same("a shift divides the cost", svm.Learner{C: 3, Shift: 0.5, Options: exact}, svm.Learner{C: 2, Options: exact})
	same("the default γ", svm.Learner{}, svm.Learner{C: 1, Kernel: svm.RBF{Gamma: 0.5}})
	nu := svm.Nu{Nu: 0.4, Options: exact}
	rho := fit(nu, d).Machines()[0].Margin
	same("Eq 33 at the best μ", nu, svm.Learner{Lambda: 1, Shift: rho - 1, Options: exact})
}

// The conditions for an optimum are checked on decisions worked out afresh, with a
// problem large enough to be shrunk and to overflow the cache.
func TestOptimalWhateverTheCache(t *testing.T) {
	d := moons(2000, 3)
	for _, learner := range []func(svm.Options) rml.Learner{
		func(o svm.Options) rml.Learner { return svm.Learner{C: 100, Options: o} },
		func(o svm.Options) rml.Learner { return svm.Nu{Nu: 0.2, Kernel: svm.RBF{Gamma: 1}, Options: o} },
	} {
		m := fit(learner(svm.Options{}), d)
		machine, f := m.Machines()[0], decisions(m, d)
		if !slices.Equal(f, decisions(fit(learner(svm.Options{CacheMB: 1}), d), d)) {
			t.Error("the size of the cache changed the fit")
		}
		if machine.Stop != svm.Converged || machine.Steps < 1000 {
			t.Fatalf("got %+v, want a long run that converges", machine)
		}
		inside := 0
		for i, v := range f {
			margin, supports := (2*d.Label(i)-1)*v, slices.Contains(m.Support(), i)
			if supports && margin > 1.001 || !supports && margin < 0.999 {
				t.Errorf("row %d has the margin %g, and is a support vector: %v", i, margin, supports)
			}
			if margin < 0.999 {
				inside++
			}
		}
		if want := machine.Nu * float64(d.Len()); want > 0 && (float64(inside) > want || float64(machine.Support) < want) {
			t.Errorf("ν·N = %g is not between %d rows inside the margin and %d support vectors", want, inside, machine.Support)
		}
	}
}

func TestWeightsMoveTheBoundary(t *testing.T) {
	d := moons(200, 4)
	weights := d.Weights()
	for i := range weights {
		weights[i] += 9 * d.Label(i)
	}
	for _, l := range []rml.Learner{svm.Learner{}, svm.Nu{Nu: 0.15, Kernel: svm.RBF{Gamma: 3}}} {
		positives := func(train *rml.Dataset) float64 {
			return floats.Sum(fixture.Must(fit(l, train).Predict(t.Context(), moons(1000, 5))).Labels())
		}
		if plain, heavy := positives(d), positives(fixture.Must(d.WithWeights(weights))); heavy < plain+50 {
			t.Errorf("%T: weights of 10 to 1 took the heavy class from %g rows to only %g", l, plain, heavy)
		}
	}
}

func TestInfeasibleNu(t *testing.T) {
	d := line([]float64{0, 1, 2, 3, 4, 5, 6, 7, 8, 12}, []float64{0, 0, 0, 0, 0, 0, 0, 0, 0, 1})
	fixture.Refusals{"at most 0.2,": fixture.Err(svm.Nu{}.Fit(t.Context(), d))}.Check(t)
	fixture.Near(t, "clamped against the bound", 0, decisions(fit(svm.Nu{Clamp: true}, d), d), decisions(fit(svm.Nu{Nu: 0.2}, d), d)...)
	fixture.Near(t, "the ν used", 1e-12, []float64{fit(svm.Nu{Clamp: true}, d).Machines()[0].Nu}, 0.2)

	// This ν suits the table, but not those halves of it with too few of the rarer class.
	d = fixture.Must(d.WithLabels([]float64{0, 0, 0, 0, 0, 0, 0, 1, 1, 1}))
	fit(svm.Nu{}, d)
	fixture.Refusals{"at most 0.4, or set Clamp": fixture.Err(biasvar.Sweep(t.Context(), d, svm.Nu{}.Nus(0.5), biasvar.Options{}))}.Check(t)
	if _, err := biasvar.Sweep(t.Context(), d, svm.Nu{Clamp: true}.Nus(0.5, 0.2), biasvar.Options{}); err != nil {
		t.Error(err)
	}
}

func TestNamedStops(t *testing.T) {
	d := moons(101, 6)
	if m := fit(svm.Learner{Options: svm.Options{MaxSteps: 5}}, d).Machines()[0]; m.Stop != svm.StepLimit || m.Steps != 5 {
		t.Errorf("got %+v, want a stop after 5 steps", m)
	}
	m := fit(svm.Nu{Nu: 0.05, Kernel: svm.Linear{}}, d)
	if got := m.Machines()[0]; got.Stop != svm.NoMargin || m.Complexity() != 0 {
		t.Errorf("got %+v, want no margin", got)
	}
	share := floats.Sum(d.Labels()) / 101
	fixture.Near(t, "the class's share", 0.01, fixture.Must(m.Predict(t.Context(), d)).Values.RawRowView(0), 1-share, share)

	twins := line([]float64{3, 3, 3}, []float64{0, 1, 1})
	for _, l := range []rml.Learner{svm.Learner{}, svm.Learner{Kernel: svm.Linear{}}, svm.Nu{}, svm.Nu{Kernel: svm.Linear{}}} {
		fixture.Near(t, "equal rows get the majority", 0, fixture.Must(fit(l, twins).Predict(t.Context(), twins)).Labels(), 1, 1, 1)
	}
}

func TestProbabilities(t *testing.T) {
	// For these clouds the true log odds are linear, so a linear machine can match them.
	for _, classes := range []int{2, 3} {
		world := synth.Gaussians{Classes: classes, Rows: 900}
		test := fixture.Must(world.Sample(2))
		p := fixture.Must(fit(svm.Learner{Kernel: svm.Linear{}}, fixture.Must(world.Sample(1))).Predict(t.Context(), test))
		got, want := p.Values.RawMatrix().Data, fixture.Must(world.Truth(test)).Mean.RawMatrix().Data
		if miss := floats.Distance(got, want, 1) / float64(len(got)); miss > 0.025 {
			t.Errorf("with %d classes the probabilities miss by %.3f on average", classes, miss)
		}
	}
	loss := func(folds int) float64 {
		overfitted := svm.Learner{C: 1e3, Kernel: svm.RBF{Gamma: 10}, Options: svm.Options{Folds: folds}}
		return fixture.Must(rml.Score(t.Context(), fit(overfitted, moons(200, 1)), moons(1000, 2), rml.LogLoss))
	}
	if own, heldOut := loss(0), loss(5); heldOut > min(0.7*own, math.Ln2) {
		t.Errorf("the log loss is %.3f when calibrated on held-out rows, and %.3f otherwise", heldOut, own)
	}
}

func TestBadOptions(t *testing.T) {
	d := line([]float64{0, 1e40}, []float64{0, 1})
	refusals := fixture.Refusals{"two steps": fixture.Err(svm.Learner{}.Costs(1, 1).Fit(t.Context(), d))}
	for words, l := range map[string]rml.Learner{
		"nil *svm.RBF":       svm.Learner{Kernel: (*svm.RBF)(nil)},
		"nil *svm.Linear":    svm.Nu{Kernel: (*svm.Linear)(nil)},
		"C is -1":            svm.Learner{C: -1},
		"λ is NaN":           svm.Learner{Lambda: math.NaN()},
		"set only one":       svm.Learner{C: 1, Lambda: 1},
		"Shift is -1":        svm.Learner{Shift: -1},
		"ν is 1.5":           svm.Nu{Nu: 1.5},
		"Gamma is +Inf":      svm.Nu{Kernel: svm.RBF{Gamma: math.Inf(1)}},
		"Degree is 21":       svm.Learner{Kernel: svm.Polynomial{Degree: 21}},
		"Folds is 1":         svm.Learner{Options: svm.Options{Folds: 1}},
		"Tolerance is 2":     svm.Learner{Options: svm.Options{Tolerance: 2}},
		"MaxSteps is -1":     svm.Learner{Options: svm.Options{MaxSteps: -1}},
		"CacheMB is -1":      svm.Learner{Options: svm.Options{CacheMB: -1}},
		"the kernel reaches": svm.Learner{Kernel: svm.Polynomial{Gamma: 1}, Options: svm.Options{Unscaled: true}},
	} {
		refusals[words] = fixture.Err(l.Fit(t.Context(), d))
	}
	steep := fit(svm.Learner{Kernel: svm.Polynomial{Degree: 20}}, line([]float64{0, 1}, []float64{0, 1}))
	refusals["overflows on a row"] = fixture.Err(steep.Predict(t.Context(), d))
	refusals["is empty; fit"] = fixture.Err(new(svm.Model).Predict(t.Context(), d))
	refusals["fit one first"] = fixture.Err(new(svm.Model).Decisions(t.Context(), d))
	refusals["the model is empty"] = fixture.Err(new(svm.Model).MarshalBinary())
	refusals["a lower Degree"] = fixture.Err(steep.Decisions(t.Context(), d))
	refusals.Check(t)
}
