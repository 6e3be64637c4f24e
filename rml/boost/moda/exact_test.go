package moda

import (
	"context"
	"fmt"
	"iter"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/loss"
	"github.com/rml-notebooks/robustml/rml/synth"
)

func must[T any](v T, err error) T { return fixture.Must(v, err) }

// table returns a data set of two classes, with x row by row.
func table(x, y []float64) *rml.Dataset {
	return must(rml.New(rml.Schema{Classes: []string{"no", "yes"}}, mat.NewDense(len(y), len(x)/len(y), x), y))
}

func run(l Learner, d *rml.Dataset) *PLM { return must(l.Run(context.Background(), d)) }

func scores(h *PLM, d *rml.Dataset) []float64 { return must(h.Scores(context.Background(), d)) }

func posteriors(l Learner, train, test *rml.Dataset) []float64 {
	ctx := context.Background()
	return mat.Col(nil, 1, must(must(l.Fit(ctx, train)).Predict(ctx, test)).Values)
}

// accuracy is the share of rows with y*·H > 0.
func accuracy(h *PLM, d *rml.Dataset) float64 {
	return 1 - must(h.MarginErrors(context.Background(), d, 0))[h.Rounds()]
}

type exact struct {
	Alphas []struct {
		Case           string
		Score, Weak, Y []float64
		Alpha          map[loss.Proper]float64
	}
	Linear []struct {
		Loss     loss.Proper
		N        int
		K, Gamma float64
		Steps    []struct {
			Alpha, Phi, CleanAccuracy, SignedEdge float64
			Theta                                 []float64
		}
		ThetaNoisy, PosteriorsLargeMarginPenalizerPuller []float64
		PhiAtThetaNoisy, CleanAccuracyOfThetaNoisy       float64
	}
	Thresholds []struct {
		Loss                                                    loss.Proper
		N                                                       int
		K, OptimumIs50pctBelowGamma, TwoStepsAre50pctBelowGamma float64
	}
	FirstStep []struct {
		Loss                  loss.Proper
		N                     int
		Alpha, Posterior, Phi float64
	}
	TreeData []struct {
		X                []float64
		CountY1, CountY0 float64
	}
	Tree map[loss.Proper]struct {
		RootAlpha, PhiAfterRoot float64
		Splits                  []struct{ JLeaf, U, Feature, Threshold, Edge, AlphaLeft, AlphaRight, Phi float64 }
		FinalHPerDataRow        []float64
	}
	LastIterate struct{ Epsilon, MinEdge, UT, RequiredU, LastAlpha, ErrorOfHT, SmallestErrorOverT float64 }
}

func exactValues(t *testing.T) exact {
	e := fixture.JSON[exact](t, "testdata/exact.json")
	if slices.Contains([]int{len(e.Alphas), len(e.Linear), len(e.Thresholds), len(e.FirstStep), len(e.Tree)}, 0) {
		t.Fatal("some exact values were not read")
	}
	return e
}

func TestRoots(t *testing.T) {
	for _, c := range exactValues(t).Alphas {
		for l, want := range c.Alpha {
			s := newState(t.Context(), newSample(rml.Split{Train: table(c.Weak, c.Y)}), Learner{Loss: l}, 1, nil)
			for i, z := range c.Score {
				s.setScore(i, z)
			}
			alpha, capped := s.root(side{s.all, c.Weak})
			fixture.Near(t, fmt.Sprint(c.Case, ", ", l), 1e-9, []float64{alpha}, want)
			if capped != (!slices.Contains(c.Y, 0) && math.IsInf(l.Link(1), 1)) {
				t.Errorf("%s, %v: capped is %v", c.Case, l, capped)
			}
		}
	}
}

var throughOrigin, optimum = Linear{NoIntercept: true}, Linear{NoIntercept: true, Newton: true}

func TestLinearModelsOnLongServedio(t *testing.T) {
	for _, c := range exactValues(t).Linear {
		g := synth.LongServedio{N: c.N, K: c.K, Gamma: c.Gamma}
		noisy, clean, what := must(g.Noisy()), must(g.Clean()), fmt.Sprintf("%v, %+v", c.Loss, g)
		check := func(h *PLM, want ...float64) {
			t.Helper()
			theta, _, _ := h.Coefficients()
			fixture.Near(t, what, 1e-9, append(theta, h.trace.Steps[h.Rounds()-1].Loss, accuracy(h, clean)), want...)
		}
		h := run(Learner{Loss: c.Loss, Oracle: throughOrigin, Rounds: len(c.Steps)}, noisy)
		for n, want := range c.Steps {
			check(h.After(n+1), append(want.Theta, want.Phi, want.CleanAccuracy)...)
			step := h.trace.Steps[n]
			fixture.Near(t, what, 1e-9, []float64{step.Alpha[0], step.Edge, step.U}, want.Alpha, math.Abs(want.SignedEdge), 1)
		}
		best := Learner{Loss: c.Loss, Oracle: optimum}
		if h = run(best, noisy); h.trace.Stop != NoEdge || h.Rounds() > 10 {
			t.Errorf("%s: Newton stopped after %d rounds with %v", what, h.Rounds(), h.trace.Stop)
		}
		check(h, append(c.ThetaNoisy, c.PhiAtThetaNoisy, c.CleanAccuracyOfThetaNoisy)...)
		fixture.Near(t, what, 1e-9, posteriors(best, noisy, clean)[1:], c.PosteriorsLargeMarginPenalizerPuller[1], c.PosteriorsLargeMarginPenalizerPuller[1], c.PosteriorsLargeMarginPenalizerPuller[2])
	}
}

func TestWhereLinearModelsFail(t *testing.T) {
	for _, c := range exactValues(t).Thresholds {
		for l, gamma := range map[Learner]float64{
			{Loss: c.Loss, Oracle: optimum}:                  c.OptimumIs50pctBelowGamma,
			{Loss: c.Loss, Oracle: throughOrigin, Rounds: 2}: c.TwoStepsAre50pctBelowGamma,
		} {
			at := func(gamma float64) float64 {
				g := synth.LongServedio{N: c.N, K: c.K, Gamma: gamma}
				return accuracy(run(l, must(g.Noisy())), must(g.Clean()))
			}
			fixture.Near(t, fmt.Sprintf("%+v, N = %d", l, c.N), 0, []float64{at(gamma - 1e-7), at(gamma + 1e-7)}, 0.5, 1)
		}
	}
}

func TestBayesOptimalInOneRound(t *testing.T) {
	for _, c := range exactValues(t).FirstStep {
		g := synth.LongServedio{N: c.N}
		for _, o := range []Oracle{Tree{}, AlternatingTree{}, BranchingProgram{}, Neighbours{K: 2}, Linear{}} {
			l := Learner{Loss: c.Loss, Oracle: o}
			steps := run(l, must(g.Noisy())).trace.Steps
			got := append(posteriors(l, must(g.Noisy()), must(g.Clean())), steps[0].Alpha[0], steps[0].Loss, float64(len(steps)))
			fixture.Near(t, fmt.Sprintf("%T, %v", o, c.Loss), 1e-9, got, c.Posterior, c.Posterior, c.Posterior, c.Posterior, c.Alpha, c.Phi, 1)
		}
	}
}

func TestTreeTrace(t *testing.T) {
	e := exactValues(t)
	var x, y, w []float64
	for _, c := range e.TreeData {
		x, y, w = slices.Concat(x, c.X, c.X), append(y, 1, 0), append(w, c.CountY1, c.CountY0)
	}
	d := must(table(x, y).WithWeights(w))
	for l, want := range e.Tree {
		h := run(Learner{Loss: l, Oracle: Tree{}, Rounds: 4}, d)
		steps := h.trace.Steps
		fixture.Near(t, "the root", 1e-9, []float64{steps[0].Alpha[0], steps[0].Loss}, want.RootAlpha, want.PhiAfterRoot)
		for n, c := range want.Splits {
			s, rule := steps[n+1], h.terms[n+1].h.(*stump)
			fixture.Near(t, fmt.Sprint(l, ", split ", n), 1e-9, []float64{s.J, s.U, float64(rule.Feature), rule.Threshold, s.Edge, s.Alpha[0], s.Alpha[1], s.Loss},
				c.JLeaf, c.U, c.Feature, c.Threshold, c.Edge, c.AlphaLeft, c.AlphaRight, c.Phi)
		}
		fixture.Near(t, "scores", 1e-9, scores(h, must(d.Subset([]int{0, 2, 4, 6, 8, 10}))), want.FinalHPerDataRow...)
	}
}

// A script is an oracle and a weak learner that play given rounds. Each maps the rows
// of its region, whose one feature is their index, to the hypothesis.
type script []map[int]float64

func (p script) Regions(s *State) iter.Seq[Region] {
	return func(yield func(Region) bool) {
		for _, h := range p {
			if !yield(s.Where(func(x []float64) bool { return h[int(x[0])] != 0 })) {
				return
			}
		}
	}
}

func (p script) Learn(s *State, _ Region) Hypothesis {
	h := p[s.Round()]
	return Func(func(x []float64) float64 { return h[int(x[0])] })
}

func TestTheBoundIsOnTheBestModelAndNotTheLast(t *testing.T) {
	round := func(first float64, from, to int, rest float64) map[int]float64 {
		h := map[int]float64{0: first}
		for i := from; i <= to; i++ {
			h[i] = rest
		}
		return h
	}
	var p script
	for k := range 250 {
		p = append(p, round(-1, 4*k+1, 4*k+4, 1))
	}
	p = append(p, round(0, 1, 1000, 1), round(1, 1, 1, -1), round(0, 1, 1, 1), round(1, 1, 200, -1.0/110))
	var x []float64
	for i := range 1001 {
		x = append(x, float64(i))
	}
	trace := run(Learner{Loss: loss.Square, Oracle: p, Weak: p, Rounds: 1000}, table(x, slices.Repeat([]float64{1}, 1001))).Trace()
	edge, u, least := 1.0, 0.0, 1.0
	for _, s := range trace.Steps {
		edge, u, least = min(edge, s.Edge), u+s.U, min(least, s.Error)
	}
	want, last := exactValues(t).LastIterate, trace.Steps[253]
	fixture.Near(t, "the run", 1e-6, []float64{edge, u, last.Alpha[0], last.Error, least}, want.MinEdge, want.UT, want.LastAlpha, want.ErrorOfHT, want.SmallestErrorOverT)
	if bound := trace.Bound(0)[253]; !(least < bound && bound < last.Error) || trace.Stop != NoRegion {
		t.Errorf("the bound is %g, and the run ended with %v", bound, trace.Stop)
	}
}
