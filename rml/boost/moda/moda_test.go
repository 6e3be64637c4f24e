package moda

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/learnertest"
	"github.com/rml-notebooks/robustml/rml/loss"
	"github.com/rml-notebooks/robustml/rml/synth"
)

var architectures = map[string]Oracle{
	"linear": Linear{}, "tree": Tree{}, "alternating": AlternatingTree{}, "neighbours": Neighbours{}, "program": BranchingProgram{},
}

func TestConformance(t *testing.T) {
	learners := []Learner{
		{},
		{Oracle: AdditiveTrees{Leaves: 3}, Shrinkage: 0.3, Rounds: 30},
		{Oracle: Linear{Newton: true}, Loss: loss.Arctan},
		{Oracle: Tree{Impurity}, Loss: loss.Matusita, MinLeaf: 4},
		{Loss: loss.Square, Rounds: 30, Shrinkage: 0.3, Bins: 16},
	}
	for _, o := range architectures {
		learners = append(learners, Learner{Oracle: o, Rounds: 30})
	}
	for _, l := range learners {
		at := func(rounds float64) rml.Learner {
			l := l
			l.Rounds = int(rounds)
			return l
		}
		t.Run(fmt.Sprintf("%T %v", l.Oracle, l.Loss), func(t *testing.T) {
			t.Parallel()
			learnertest.Suite{Learner: l, ClassesOnly: true, Ladders: []learnertest.Ladder{{Ladder: l.AtRounds(1, 2, 7, 20), At: at}}}.Run(t)
		})
	}
}

// After the constant, every third term starts a tree of four leaves, and the others split its leaves.
func TestAdditiveTreesReturnToTheRoot(t *testing.T) {
	d := must(synth.Moons{Spread: 0.4}.Sample(0))
	h := run(Learner{Oracle: AdditiveTrees{Leaves: 4}, Shrinkage: 0.1, Rounds: 31}, d)
	if h.Rounds() != 31 {
		t.Fatalf("it stopped after %d rounds", h.Rounds())
	}
	for round := 1; round < h.Rounds(); round++ {
		root, place := round-(round-1)%3, h.terms[round].place
		if place.everywhere() != (round == root) || round > root && place.Branches[0].Term < root {
			t.Errorf("round %d is in the region %v", round, place.Branches)
		}
	}
	fixture.Refusals{"use 2 or more": fixture.Err(Learner{Oracle: AdditiveTrees{Leaves: 1}}.Fit(t.Context(), d))}.Check(t)
}

func TestStoredModels(t *testing.T) {
	for name, o := range architectures {
		t.Run(name, func(t *testing.T) {
			learnertest.Stored(t, "testdata/"+name+".v1", Learner{Oracle: o, Rounds: 5}, new(Model))
		})
	}
	d, old := must(synth.Moons{}.Sample(0)), new(PLM)
	fresh := run(Learner{Loss: loss.Arctan, Rounds: 4}, d)
	fixture.Stored(t, "testdata/plm.v1", fresh, old)
	fixture.Near(t, "the stored PLM", 1e-9, append(scores(old, d), old.Trace().Bound(0)...), append(scores(fresh, d), fresh.Trace().Bound(0)...)...)

	fresh.terms[1].place.Branches = []branch{{Term: 3}}
	fixture.Refusals{"damaged": old.UnmarshalBinary(must(fresh.MarshalBinary()))}.Check(t)
}

// The loss is computed afresh from the model's scores, so this also shows that the
// model predicts as it trained.
func TestEveryStepKeepsItsPromise(t *testing.T) {
	losses := append(loss.Propers(), must(loss.Square.Partials().Proper()))
	oracles := []Oracle{Linear{}, throughOrigin, optimum, Tree{}, Tree{Impurity}, AlternatingTree{}, Neighbours{K: 2}, BranchingProgram{}, AdditiveTrees{Leaves: 3}}
	fixture.Property(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 20).Draw(t, "rows")
		draw := func(name string, n int, values ...float64) []float64 {
			return rapid.SliceOfN(rapid.SampledFrom(values), n, n).Draw(t, name)
		}
		d := must(table(draw("x", 2*n, -3, -1, 0, 0.1, 1, 2, 40, math.NaN()), draw("y", n, 0, 1)).WithWeights(draw("w", n, 1, 0.3, 7)))
		options := draw("shrinkage and θ", 2, 1, 0.5, 0.2)
		for _, l := range losses {
			for _, o := range oracles {
				h := run(Learner{Loss: l, Oracle: o, Rounds: 8, Shrinkage: options[0]}, d)
				trace, theta := h.Trace(), 1-options[1]
				wrong, bounds := must(h.MarginErrors(context.Background(), d, theta)), trace.Bound(theta)
				before, weight := means(l, h.After(0), d)
				for k, s := range trace.Steps {
					after, next := means(l, h.After(k+1), d)
					promise := options[0] * l.Kappa() * s.Edge * s.Edge * s.U * weight * weight / 2
					if math.Abs(after-s.Loss)+math.Abs(weight-s.MeanWeight) > 1e-9 || before-after < max(promise, s.Promise)-1e-9 {
						t.Fatalf("%T, %v, round %d: the loss went from %g to %g, with a promise of %g: %+v", o, l, k+1, before, after, promise, s)
					}
					if least := slices.Min(wrong[:k+1]); !(least <= bounds[k]+1e-9) {
						t.Fatalf("%T, %v, round %d: the least error is %g, and its bound %g", o, l, k+1, least, bounds[k])
					}
					before, weight = after, next
				}
			}
		}
	})
}

func means(l loss.Proper, h *PLM, d *rml.Dataset) (cost, weight float64) {
	for i, z := range scores(h, d) {
		mass := d.Weight(i) / floats.Sum(d.Weights())
		cost, weight = cost+mass*l.Dual(d.Label(i), z), weight+mass*l.Weight(d.Label(i), z)
	}
	return cost, weight
}

func TestThePromiseIsExactForSquareLoss(t *testing.T) {
	d := table([]float64{1, 1, 1, -1}, []float64{1, 1, 0, 0})
	trace := run(Learner{Loss: loss.Square, Oracle: throughOrigin}, d).Trace()
	s := trace.Steps[0]
	fixture.Near(t, "fall, promise and bound", 1e-12, []float64{trace.Initial - s.Loss, s.Promise, trace.Bound(0)[0], trace.Bound(0.5)[0]}, 1.0/16, 1.0/16, 2, 4)
}

func TestAwkwardDataGivesAFiniteModel(t *testing.T) {
	six := []float64{1, 2, 3, 4, 5, 6}
	for name, c := range map[string]struct {
		d    *rml.Dataset
		want []float64 // the posteriors of any but a linear model
	}{
		"separable":       {table(six, []float64{0, 0, 0, 1, 1, 1}), []float64{0, 0, 0, 1, 1, 1}},
		"interleaved":     {table(six, []float64{1, 1, 0, 1, 0, 0}), []float64{1, 1, 0, 1, 0, 0}},
		"pure":            {table(six[:2], []float64{1, 1}), []float64{1, 1}},
		"one row":         {table(six[:1], []float64{0}), []float64{0}},
		"opposite labels": {table([]float64{1, 1, 2, 2}, []float64{0, 1, 0, 1}), []float64{0.5, 0.5, 0.5, 0.5}},
		"constant":        {table([]float64{7, 7, 7, 7}, []float64{0, 1, 1, 1}), []float64{0.75, 0.75, 0.75, 0.75}},
		"N = 1":           {must(synth.LongServedio{N: 1}.Noisy()), slices.Repeat([]float64{0.5}, 8)},
	} {
		for _, o := range []Oracle{Linear{}, Linear{Newton: true}, Tree{}, AlternatingTree{}, Neighbours{K: 1}, BranchingProgram{}} {
			for _, l := range loss.Propers() {
				learner, what := Learner{Loss: l, Oracle: o, Rounds: 5000}, fmt.Sprintf("%s, %#v, %v", name, o, l)
				h := run(learner, c.d)
				if size := floats.Norm(scores(h, c.d), 1); !(size < 1e12) || h.trace.Stop == RoundLimit {
					t.Errorf("%s: scores of size %g, and the reason %v", what, size, h.trace.Stop)
				}
				if _, linear := o.(Linear); !linear || name != "interleaved" {
					fixture.Near(t, what, 1e-5, posteriors(learner, c.d, c.d), c.want...)
				}
			}
		}
	}
}

// everywhere offers the whole space for ever.
type everywhere struct{}

func (everywhere) Regions(s *State) iter.Seq[Region] {
	return func(yield func(Region) bool) {
		for more := true; more; {
			more = yield(s.Everywhere())
		}
	}
}

// always is the weak learner that returns one hypothesis.
type always struct{ Hypothesis }

func (a always) Learn(*State, Region) Hypothesis { return a.Hypothesis }

func TestReasonsForStopping(t *testing.T) {
	moons, xor := must(synth.Moons{}.Sample(0)), table([]float64{0, 0, 0, 1, 1, 0, 1, 1}, []float64{0, 1, 1, 0})
	for _, c := range []struct {
		Learner
		d    *rml.Dataset
		want Stop
	}{
		{Learner{Rounds: 3}, moons, RoundLimit},
		{Learner{Loss: loss.Square, Oracle: Tree{}}, moons, WeightsVanished},
		{Learner{Oracle: Tree{}}, moons, NoRegion},
		{Learner{Oracle: Tree{}}, xor, NoEdge},
		{Learner{Oracle: everywhere{}}, xor, NoEdge},
		{Learner{Oracle: Linear{}, MinEdge: 0.2}, moons, NoEdge},
		{Learner{Validation: 0.3, Patience: 2}, moons, Stalled},
		{Learner{Patience: 2}, moons, Stalled},
	} {
		if got := run(c.Learner, c.d).Trace().Stop; got != c.want {
			t.Errorf("%+v stopped with %v, want %v", c.Learner, got, c.want)
		}
	}
}

func TestEarlyStoppingKeepsTheBestRound(t *testing.T) {
	d := must(synth.Moons{Rows: 400, Spread: 0.5}.Sample(0))
	split := must(rml.Holdout(d, 0.25, 7))
	for name, o := range architectures {
		h := run(Learner{Oracle: o, Shrinkage: 0.5, Validation: 0.25, Seed: 7}, d)
		whole := run(Learner{Oracle: o, Shrinkage: 0.5, Rounds: len(h.trace.Steps)}, split.Train)
		var want []float64
		for n := range whole.Rounds() {
			var cost float64
			for i, z := range scores(whole.After(n+1), split.Test) {
				cost += math.Pow(split.Test.Label(i)-1/(1+math.Exp(-z)), 2) / float64(split.Test.Len())
			}
			want = append(want, cost)
		}
		fixture.Near(t, name, 1e-12, h.Trace().Frame().Col("held_out").Float(), want...)
		fixture.Near(t, name, 1e-6, scores(h, d), scores(whole.After(floats.MinIdx(want)+1), d)...)
	}
}

func TestThresholdsBinsAndMissingValues(t *testing.T) {
	nan, tree := math.NaN(), Learner{Loss: loss.Square, Oracle: Tree{}}
	at := func(x ...float64) *rml.Dataset { return table(x, make([]float64, len(x))) }
	d := must(table([]float64{0, 1, 2, 100}, []float64{0, 0, 1, 0}).WithWeights([]float64{1, 1, 1, 0}))
	fixture.Near(t, "with a weightless row", 1e-9, posteriors(tree, d, at(1.49, 1.51, 100, nan)), 0, 1, 1, 0)

	next := math.Nextafter(1<<52, 1<<53) // whole numbers, which are not taken for rounding error
	d = table([]float64{1 << 52, next, math.Nextafter(next, 1<<53)}, []float64{0, 1, 0})
	fixture.Near(t, "between adjacent floats", 1e-9, posteriors(tree, d, d), 0, 1, 0)

	tree.Rounds = 2
	for _, y := range [][]float64{{1, 0, 0, 1}, {1, 0, 0, 0}, {0, 0, 0, 1}} {
		d = table([]float64{1, 2, 3, nan}, y)
		fixture.Near(t, "one split with a missing value", 1e-9, posteriors(tree, d, d), y...)
	}
	d = table([]float64{1, 2, 3, 4, 5, 6}, []float64{1, 0, 0, 0, 0, 0})
	tree.Bins = 2
	fixture.Near(t, "with two bins", 1e-9, posteriors(tree, d, at(3.49, 3.51)), 1.0/3, 0)
	tree.Bins, tree.MinLeaf = 0, 2
	fixture.Near(t, "with MinLeaf", 1e-9, posteriors(tree, d, at(2.49, 2.51)), 0.5, 0)
}

func TestUncoveredRowsGetTheClassShares(t *testing.T) {
	d, l := table([]float64{0, 0, 0, 5}, []float64{1, 1, 1, 0}), Learner{Oracle: Neighbours{K: 1}, Rounds: 1}
	if got := must(run(l, d).Covered(t.Context(), d)); !slices.Equal(got, []bool{true, true, true, false}) {
		t.Errorf("covered: %v", got)
	}
	fixture.Near(t, "posteriors", delta, posteriors(l, d, d), 1, 1, 1, 0.75)
}

func TestCoefficientsAreInTheFeaturesUnits(t *testing.T) {
	d := must(synth.Moons{}.Sample(0))
	h := run(Learner{Oracle: Linear{}}, d)
	theta, intercept, _ := h.Coefficients()
	for i, z := range scores(h, d) {
		fixture.Near(t, "score", 1e-9, []float64{floats.Dot(theta, d.Row(i)) + intercept}, z)
	}
}

// Following the drawn graph by hand, from its labels alone, gives the model's scores.
func TestWalkDescribesTheModel(t *testing.T) {
	d := must(synth.Moons{}.Sample(0))
	for _, o := range []Oracle{Tree{}, AlternatingTree{}, BranchingProgram{}} {
		h := run(Learner{Oracle: o, Rounds: 12, Shrinkage: 0.5}, d)
		var labels []string
		arcs := map[int]map[int]string{}
		if err := h.Walk(func(label string, _ bool) {
			arcs[len(labels)], labels = map[int]string{}, append(labels, strings.ReplaceAll(label, "−", "-"))
		}, func(from, to int, label string) { arcs[from][to] = label }); err != nil {
			t.Fatal(err)
		}
		var follow func(node int, x []float64) float64
		follow = func(node int, x []float64) float64 {
			var round, feature int
			var threshold float64
			sum, err := strconv.ParseFloat(labels[node], 64)
			answer := ""
			if err != nil {
				must(fmt.Sscanf(labels[node], "%d: x%d ≤ %g", &round, &feature, &threshold))
				answer = map[bool]string{true: "yes", false: "no"}[x[feature-1] <= threshold]
			}
			for to, label := range arcs[node] {
				if label == answer {
					sum += follow(to, x)
				}
			}
			return sum
		}
		for i, z := range scores(h, d) {
			fixture.Near(t, fmt.Sprintf("%T", o), 0.02, []float64{follow(0, d.Row(i))}, z)
		}
	}
}

func TestTheNumberOfCoresChangesNothing(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	d := must(synth.Gaussians{Rows: 8000, Classes: 3, Features: 5}.Sample(0))
	on := func(cores int) []byte {
		runtime.GOMAXPROCS(cores)
		return must(must(Learner{Rounds: 30, Shrinkage: 0.1}.Fit(t.Context(), d)).(*Model).MarshalBinary())
	}
	if !slices.Equal(on(1), on(4)) {
		t.Error("the models differ")
	}
}

func TestProgressEndsAtItsTotalAndCancellingStopsARun(t *testing.T) {
	d := must(synth.Gaussians{Classes: 3}.Sample(0))
	var last rml.Progress
	must(Learner{Oracle: Tree{}}.Fit(rml.WithProgress(t.Context(), func(p rml.Progress) { last = p }), d))
	if last.Done != 300 || last.Total != 300 {
		t.Errorf("the last report was %+v", last)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := (Learner{}).Fit(rml.WithProgress(ctx, func(rml.Progress) { cancel() }), d); !errors.Is(err, context.Canceled) {
		t.Errorf("got error %v", err)
	}
}

func TestRefusals(t *testing.T) {
	d, ctx := must(synth.Moons{}.Sample(0)), t.Context()
	fit := func(l Learner) error { return fixture.Err(l.Fit(ctx, d)) }
	store := func(l Learner) error { return fixture.Err(must(l.Fit(ctx, d)).(*Model).MarshalBinary()) }
	_, _, notLinear := run(Learner{}, d).Coefficients()
	other := must(rml.New(rml.Schema{Classes: []string{"a", "b"}}, mat.NewDense(1, 2, nil), []float64{0}))
	fixture.Refusals{
		"Rounds is -1":                fit(Learner{Rounds: -1}),
		"MinEdge is 2":                fit(Learner{MinEdge: 2}),
		"Shrinkage is NaN":            fit(Learner{Shrinkage: math.NaN()}),
		"MinLeaf is -1":               fit(Learner{MinLeaf: -1}),
		"Bins is 1":                   fit(Learner{Bins: 1}),
		"K is -1":                     fit(Learner{Oracle: Neighbours{K: -1}}),
		"unknown Criterion":           fit(Learner{Oracle: Tree{7}}),
		"between 0 and 1":             fit(Learner{Validation: 1}),
		"set Validation too":          fit(Learner{Seed: 5}),
		"moda.Linear does not use":    fit(Learner{Oracle: Linear{}, MinLeaf: 5}),
		"for its own weak learner":    fit(Learner{Oracle: optimum, Weak: Stumps{}}),
		"leave them or Weak unset":    fit(Learner{Oracle: &Linear{Newton: true}, Weak: Stumps{}}),
		"lower Rounds or Bins":        fit(Learner{Rounds: maxRounds}),
		"is +Inf at row 0":            fit(Learner{Weak: always{Func(func([]float64) float64 { return math.Inf(1) })}}),
		"rescale the features":        fit(Learner{Weak: always{Func(func(x []float64) float64 { return 1e-300 * x[0] })}}),
		"Run needs two classes":       fixture.Err(Learner{}.Run(ctx, must(synth.Gaussians{Classes: 3}.Sample(0)))),
		"has no steps":                fixture.Err(Learner{}.AtRounds().Fit(ctx, d)),
		"a step at 0 rounds":          fixture.Err(Learner{}.AtRounds(0, 1).Fit(ctx, d)),
		"sets the rounds itself":      fixture.Err(Learner{Validation: 0.2}.AtRounds(1).Fit(ctx, d)),
		"a loss of your own":          store(Learner{Loss: must(loss.Square.Partials().Proper()), Rounds: 2}),
		"a region of your own":        store(Learner{Oracle: script{{0: 1}}}),
		"weak hypothesis of your own": store(Learner{Weak: always{Split(func(x []float64) bool { return x[0] < 0 })}}),
		"the model is empty":          fixture.Err(new(Model).MarshalBinary()),
		"empty; fit one":              fixture.Err(new(Model).Predict(ctx, d)),
		"is empty; fit":               fixture.Err(new(PLM).Scores(ctx, d)),
		"fit one first":               (*PLM)(nil).Walk(nil, nil),
		"only a linear model":         notLinear,
		"made of splits":              run(Learner{Oracle: Linear{}}, d).Walk(func(string, bool) {}, nil),
		`no class "1"`:                fixture.Err(run(Learner{}, d).MarginErrors(ctx, other, 0)),
	}.Check(t)
}

func TestEarlyStoppingConformance(t *testing.T) {
	learnertest.Suite{Learner: Learner{Rounds: 20, Validation: 0.2}, ClassesOnly: true, Seeded: true}.RunHazards(t)
}
